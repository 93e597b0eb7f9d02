// The browser's part in "a press happens once". The server's is campaigns/presses.py.
const DOUBLE_TAP_MS = 500;
const FINGER_PX = 30;
const RETRY_MS = 60_000;

// A press keeps its key until its result is on the screen, so sending it again before then is a repeat.
const unsettled = new Map();

function whatIsAsked({ path, formData }) {
  const fields = [...formData].filter(([name]) => name !== "press_key" && name !== "csrfmiddlewaretoken");
  return JSON.stringify([path, fields]);
}

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const isPress = ({ verb, formData }) => verb !== "get" && !formData.has("preview");

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!isPress(detail)) return;
  const asked = whatIsAsked(detail);
  const key = unsettled.get(asked)?.key ?? newKey();
  unsettled.set(asked, { key, source: detail.elt });
  detail.formData.set("press_key", key);
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (!isPress(requestConfig)) return;
  xhr.addEventListener("load", async () => {
    if (xhr.status >= 500 || (xhr.status === 204 && xhr.getResponseHeader("HX-Redirect"))) return;
    await refreshAfterWrite;
    unsettled.delete(whatIsAsked(requestConfig));
  });
});

// Once the page has shown for a while what became of an unanswered press, the same press is a new one.
document.addEventListener("refreshed", () => {
  for (const [asked, press] of unsettled) {
    if (press.source.isConnected) continue;
    setTimeout(() => {
      if (unsettled.get(asked) !== press) return;
      unsettled.delete(asked);
      withdrawWarning(UNANSWERED);
    }, RETRY_MS);
  }
});

// Whoever has seen what a lone button did, and goes back to press it again, wants another: a random character, say.
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") sessionStorage.removeItem("loneKey");

addEventListener("submit", ({ target }) => {
  if ([...new FormData(target).keys()].join() !== "press_key,csrfmiddlewaretoken") return;
  target.elements.press_key.value = sessionStorage.loneKey ??= newKey();
});

// htmx would queue a second press behind the first, and send it as a new one.
document.addEventListener("htmx:confirm", (event) => {
  const { verb, elt } = event.detail;
  if (verb !== "get" && elt.matches(".htmx-request:not([data-preview])")) event.preventDefault();
});

// The second tap of a double tap lands on whatever the first has put under the finger, even on another page.
let latestTap = null;

function tapOf({ detail: clicks, clientX, clientY, target }) {
  const byKeyboard = clicks === 0;
  const { x, y } = byKeyboard ? target.getBoundingClientRect() : { x: clientX, y: clientY };
  return { x, y, time: Date.now() };
}

function follows(tap, earlier) {
  if (!earlier || Math.abs(tap.time - earlier.time) > DOUBLE_TAP_MS) return false;
  return Math.hypot(tap.x - earlier.x, tap.y - earlier.y) < FINGER_PX;
}

addEventListener("click", (event) => {
  const tap = tapOf(event);
  const afterPress = follows(tap, JSON.parse(sessionStorage.getItem("pressed")));
  const afterOpening = event.detail > 1 && latestTap?.opensDialog;
  if (afterPress || afterOpening) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    latestTap = { ...tap, opensDialog: Boolean(event.target.closest("a[hx-get]")) };
    sessionStorage.removeItem("pressed");
  }
}, { capture: true });

function notePress() {
  sessionStorage.setItem("pressed", JSON.stringify(latestTap));
}

addEventListener("submit", ({ target }) => target.getAttribute("method") === "post" && notePress(), { capture: true });
document.addEventListener("htmx:beforeSend", ({ detail }) => isPress(detail.requestConfig) && notePress());

// Typing between two presses shows that both are meant.
document.addEventListener("input", () => {
  latestTap = null;
  sessionStorage.removeItem("pressed");
});
