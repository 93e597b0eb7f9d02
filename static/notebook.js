// The search on "/", and names offered after "[[".
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  const box = document.querySelector("main #search-words");
  const link = document.getElementById("search");
  if (box || link) event.preventDefault();
  if (box) box.select(); else link?.click();
});

const offers = Object.assign(document.createElement("ul"), { id: "offers", role: "listbox", ariaLabel: "Names to link to" });
const openLink = (box) => box.value.slice(Math.max(0, box.selectionStart - 104), box.selectionStart).match(/(?<!!)\[\[([^[\]|\n]*)$/)?.[1];
let offeredTo;

function withdrawOffers() {
  offers.remove();
  offeredTo?.removeAttribute("aria-activedescendant");
}

function highlight(offer) {
  for (const each of offers.children) each.ariaSelected = each === offer;
  offeredTo.setAttribute("aria-activedescendant", offer.id);
}

function acceptOffer(offer) {
  const end = offeredTo.selectionStart;
  const typed = openLink(offeredTo);
  withdrawOffers();
  if (typed === undefined) return;
  const closed = offeredTo.value.startsWith("]]", end) ? 2 : 0;
  offeredTo.setRangeText(`${offer.dataset.title}]]`, end - typed.length, end + closed, "end");
  offeredTo.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", async ({ target }) => {
  if (!target.matches("textarea[data-links]") || !document.body.dataset.names) return;
  const typed = openLink(target);
  if (typed === undefined) return withdrawOffers();
  const address = `${document.body.dataset.names}?q=${encodeURIComponent(typed)}`;
  const found = await fetch(address).then((response) => response.json()).catch(() => []);
  if (openLink(target) !== typed || document.activeElement !== target) return;
  if (!found.length) return withdrawOffers();
  offers.replaceChildren(...found.map(({ title, kind }, index) => {
    const offer = Object.assign(document.createElement("li"), { id: `offer-${index}`, role: "option", textContent: `${title} ` });
    offer.dataset.title = title;
    offer.append(Object.assign(document.createElement("span"), { className: "badge", textContent: kind }));
    return offer;
  }));
  offeredTo = target;
  target.after(offers);
  highlight(offers.firstChild);
  offers.scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  if (!offers.isConnected || event.target !== offeredTo || event.isComposing) return;
  const chosen = offers.querySelector("[aria-selected=true]");
  const action = {
    ArrowDown: () => highlight(chosen.nextSibling ?? offers.firstChild),
    ArrowUp: () => highlight(chosen.previousSibling ?? offers.lastChild),
    Enter: () => acceptOffer(chosen),
    Tab: () => acceptOffer(chosen),
    Escape: withdrawOffers,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
// Before the box loses the focus, and with it the offers.
offers.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (event.target.closest("li")) acceptOffer(event.target.closest("li"));
});
document.addEventListener("focusout", ({ target }) => target === offeredTo && withdrawOffers());
