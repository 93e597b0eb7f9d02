// The bestiary's pages also work without this file.
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  // A live refresh fetches the address, so the address has to follow a search or a choice of Hit Dice.
  if (detail.requestConfig.elt.matches("[data-keep-address]")) history.replaceState(null, "", detail.xhr.responseURL);

  const usual = detail.target.querySelectorAll("[data-usual-for]");
  if (!usual.length) return;
  for (const field of document.querySelectorAll("#listing-form [placeholder]")) field.placeholder = "";
  for (const figure of usual) document.getElementById(figure.dataset.usualFor).placeholder = figure.textContent;
});

// Choices made for one combatant's turn must not keep the panel from moving on to the next.
document.addEventListener("changed", ({ target }) => {
  const spent = target.closest("dialog")?.querySelector("[name^=wound-]") ? "#turn, #order" : "#turn";
  for (const field of document.querySelectorAll(`:is(${spent}) [data-typed]`)) delete field.dataset.typed;
});
