// While a press is long unanswered, show how far the server has come with it.
const meter = Object.assign(document.createElement("label"), { className: "notice" });
let unanswered = 0;

async function showProgress() {
  const response = unanswered && (await fetch("/progress").catch(() => null));
  if (!unanswered) return;
  if (response?.status === 200 && !response.redirected) {
    const { doing, percent } = await response.json();
    meter.replaceChildren(`${doing}… ${percent}%`, Object.assign(document.createElement("progress"), { max: 100, value: percent }));
    (document.querySelector("dialog[open] .dialog-body") ?? document.getElementById("notices")).append(meter);
    meter.scrollIntoView({ block: "nearest" });
  }
  showProgress.timer = setTimeout(showProgress, 500);
}

function countPresses(count) {
  unanswered = count;
  clearTimeout(showProgress.timer);
  if (count) showProgress.timer = setTimeout(showProgress, 700); else meter.remove();
}

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (!isPress(detail.requestConfig)) return;
  countPresses(unanswered + 1);
  detail.xhr.addEventListener("loadend", () => countPresses(Math.max(0, unanswered - 1)));
});
addEventListener("submit", (event) => !event.defaultPrevented && event.target.method === "post" && countPresses(1));
addEventListener("pageshow", () => countPresses(0));
