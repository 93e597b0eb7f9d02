// Keeps open pages current, and runs the dialog. Every page also works without this file.
const POLL_MS = 3000;
const dialog = document.getElementById("dialog");
const notices = document.getElementById("notices");
let latestRefresh = 0;
let refreshAfterWrite;

function warn(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  const body = [...document.querySelectorAll("dialog[open] .dialog-body")].pop();
  const shown = (body || notices).querySelector(":scope > [data-warning]");
  // Each failed poll says it again, which must not hide a failed press, scroll the dialog or be read out anew.
  if (shown?.textContent === text || (shown && text === LOST)) return;
  notice.dataset.warning = "";
  if (!body) return notices.replaceChildren(notice);
  shown?.remove();
  notice.role = "alert";
  body.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function withdrawWarning(text) {
  for (const notice of document.querySelectorAll("[data-warning]")) if (notice.textContent === text) notice.remove();
}

const LOST = "The connection is lost. Your typing is kept. Check the Wi-Fi, and that the server is running.";
const UNANSWERED = "That press got no answer, and your typing is kept. Check the connection, and press again: it counts only once.";
const FAILURES = {
  401: "You have been signed out. Your typing is kept, and your next press will ask you to sign in.",
  403: "You may not do that, or this page is too old. Reload it and try again.",
  404: "That is no longer there. Reload the page to see how things stand.",
  413: "That is more than can be sent at once.",
  429: "Too many wrong passwords. Wait ten minutes, or ask a site admin for a reset link.",
};

// A region that holds unsaved typing is left alone; the live regions around it are still replaced.
// Typing does not hold up a region that has come to be `data-for` something else, such as another's turn.
function replaceRegion(region, fresh) {
  for (const inner of region.querySelectorAll("[data-for]")) {
    if (inner.dataset.for !== fresh.querySelector(`#${CSS.escape(inner.id)}`)?.dataset.for) forgetTyping(inner);
  }
  if (region.querySelector("[data-typed]")) {
    for (const inner of region.querySelectorAll("[data-live]")) {
      const other = fresh.querySelector(`#${CSS.escape(inner.id)}`);
      if (other && inner.isConnected) replaceRegion(inner, other);
    }
    return;
  }
  const twin = (element) => fresh.querySelector(`#${CSS.escape(element.id)}`);
  const scrolled = [...region.querySelectorAll(".scroll[id]")].map((old) => [twin(old), old.scrollLeft, old.scrollTop]);
  for (const old of region.querySelectorAll("details[id]")) twin(old)?.toggleAttribute("open", old.open);
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  region.replaceWith(fresh);
  htmx.process(fresh);
  for (const [element, left, top] of scrolled) element?.scrollTo(left, top);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// What was last tapped stays under the finger, though the page above it grows or shrinks.
let tappedId;
document.addEventListener("click", ({ target }) => (tappedId = target.closest("[data-live] [id]")?.id));

function keepingTappedStill(change) {
  const boxOf = () => document.getElementById(tappedId)?.getBoundingClientRect();
  const before = boxOf();
  change();
  const after = boxOf();
  if (before?.bottom > 0 && before.top < innerHeight && after?.height) scrollBy(0, after.top - before.top);
}

async function refresh() {
  const turn = ++latestRefresh;
  const response = await fetch(location.href);
  if (response.redirected || !response.ok) return warn(FAILURES[response.redirected ? 401 : response.status] ?? LOST);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const news = page.getElementById("notices").children;
  if (news.length) notices.replaceChildren(...news);
  // htmx drops the answer to a press whose button has left the page.
  while (document.querySelector("[data-live] .htmx-request")) await new Promise((go) => setTimeout(go, 50));
  if (turn !== latestRefresh) return;
  document.body.dataset.revision = page.body.dataset.revision;
  document.title = page.title;
  keepingTappedStill(() => {
    for (const region of document.querySelectorAll("[data-live]:not([data-live] *)")) {
      const fresh = page.getElementById(region.id);
      if (fresh) replaceRegion(region, fresh);
    }
  });
  document.dispatchEvent(new Event("refreshed"));
}

// A role decides far more of a page than its live regions, so the page is fetched anew unless it holds typing.
function showRole(role) {
  const shown = document.getElementById("role");
  if (shown.textContent === role) return;
  shown.textContent = role;
  if (!document.querySelector("[data-typed]")) return location.replace(location.pathname + location.search);
  warn(`You are now a ${role.toLowerCase()} in this campaign. Reload the page when you have finished typing.`);
}

async function poll() {
  const { poll: address, revision } = document.body.dataset;
  if (document.hidden || !address) return;
  try {
    const response = await fetch(`${address}?seen=${revision}`, { headers: { "HX-Request": "true" } });
    if (!response.ok) return warn(FAILURES[response.status] ?? LOST);
    withdrawWarning(LOST);
    withdrawWarning(FAILURES[401]);
    showRole(response.headers.get("Seat-Role"));
    if (response.status === 200 && document.querySelector("[data-live]")) await refresh();
  } catch {
    warn(LOST);
  }
}

(function keepPolling() {
  setTimeout(() => poll().finally(keepPolling), POLL_MS);
})();
document.addEventListener("visibilitychange", poll);

document.addEventListener("input", ({ target }) => {
  if (target.form?.method !== "post") return;
  const ticked = target.type === "checkbox" || target.type === "radio";
  target.toggleAttribute("data-typed", ticked ? target.checked !== target.defaultChecked : target.value !== target.defaultValue);
});

function forgetTyping(form) {
  for (const field of form?.querySelectorAll("[data-typed]") ?? []) delete field.dataset.typed;
}

// A question that has gone on to the dialog must not keep its page from being refreshed.
document.addEventListener("submit", ({ target }) => target.matches(".question") && forgetTyping(target));

// Views send this after a write.
document.addEventListener("changed", ({ target }) => {
  forgetTyping(target.closest("form"));
  dialog.close();
  refreshAfterWrite = refresh().catch(() => warn(LOST));
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isPress(detail.requestConfig)) return;
  // A preview that its form's own press has overtaken must not replace the dialog, nor open it again.
  if (detail.requestConfig.elt.parentElement?.closest("#dialog:not([open]), #dialog form.htmx-request")) {
    detail.shouldSwap = false;
  } else if (detail.target.matches("[data-preview]:has(.htmx-request)")) {
    // htmx drops the answer to a press whose button has left the page.
    detail.shouldSwap = false;
    askAgain(detail.requestConfig);
  }
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[aria-invalid], [autofocus]")?.focus();
  dialog.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  if (detail.requestConfig.verb !== "get") poll();
});
document.addEventListener("htmx:sendError", ({ target }) => warn(target.matches("[data-preview], [hx-get]") ? LOST : UNANSWERED));
document.addEventListener("htmx:beforeRequest", () => document.querySelector("#notices > [data-warning]")?.remove());
document.addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  if (xhr.status === 429 && xhr.getResponseHeader("Retry-After")) return askAgain(requestConfig);
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && [423, 503].includes(xhr.status)) return warn(xhr.responseText);
  warn(FAILURES[xhr.status] ?? "The server could not do that. Check the page, and try again in a moment.");
});

// htmx rejects a request that is lost or replaced. The first has its warning above, and the second needs none.
function request(verb, path, context) {
  htmx.ajax(verb, path, context).catch(() => {});
}

// An account has one heavy sum at a time. The next asks again with the form as it then stands.
function askAgain({ elt, verb, path, triggeringEvent }) {
  clearTimeout(elt.askingAgain);
  elt.askingAgain = setTimeout(() => {
    if (!elt.isConnected || elt.matches(".htmx-request")) return;
    if (elt.matches("a")) request("get", path, { target: dialog });
    else request(verb, path, { source: elt, event: triggeringEvent });
  }, 300);
}

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.firstElementChild.contains(target)) menu.open = false;
  }
  if (target.closest("[data-print]")) print();
  const copier = target.closest("[data-copy]");
  if (copier) {
    const source = document.getElementById(copier.dataset.copy);
    source.closest("details")?.toggleAttribute("open", true);
    if (source.select) source.select(); else getSelection().selectAllChildren(source);
    // Browsers offer the clipboard only over HTTPS and on this machine.
    await navigator.clipboard?.writeText(source.value ?? source.textContent);
    copier.textContent = navigator.clipboard ? "Copied" : "Selected: copy it now";
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus();
});

// A choice on a chart is typed into the field that it stands for.
document.addEventListener("input", ({ target }) => {
  if (target.dataset.fills) target.form.elements[target.dataset.fills].value = target.value;
});

// One press ticks a group of characters, and unticks the rest.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-tick]")) return;
  const ids = new Set(target.dataset.tick.split(" "));
  for (const box of target.form.querySelectorAll("[name^=character], [name$=-went]")) box.checked = ids.has(box.value);
  target.form.dispatchEvent(new Event("input"));
});

// A file past its limit is refused before it is sent.
document.addEventListener("change", ({ target }) => {
  const { mostBytes, tooBig } = target.dataset;
  if (mostBytes) target.setCustomValidity(target.files[0]?.size > Number(mostBytes) ? tooBig : "");
});

// One more of something, in a list of things to buy, sell or give.
document.addEventListener("click", ({ target }) => {
  const field = target.dataset.adds && target.form.elements[target.dataset.adds];
  if (!field) return;
  field.value = Math.min(Number(field.value) + 1, Number(target.dataset.most ?? field.max));
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

// "Torches" finds Torch. Enter in the search box must not buy the basket.
document.addEventListener("input", ({ target }) => {
  const list = document.getElementById(target.dataset.finds);
  if (!list) return;
  const words = target.value.toLowerCase().split(/\s+/).map((word) => word.replace(/(?<=...)e?s$/, ""));
  const rows = [...list.querySelectorAll("[data-words]")];
  for (const row of rows) row.hidden = !words.every((word) => row.dataset.words.toLowerCase().includes(word));
  list.querySelector("[data-none]").hidden = rows.some((row) => !row.hidden);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.dataset.finds) event.preventDefault();
});
