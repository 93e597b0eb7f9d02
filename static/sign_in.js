// When a sign-in has run out, the page signs in where it stands, so that no typing is lost.
const signInDialog = document.getElementById("sign-in");

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (xhr.status !== 401 || (requestConfig.verb === "get" && !document.querySelector("[data-typed]"))) return;
  event.preventDefault();
  // A preview goes out in the middle of typing, which must not run on into the sign-in form.
  if (requestConfig.triggeringEvent?.type === "input") return warn(FAILURES[401]);
  request("GET", xhr.getResponseHeader("HX-Redirect"), { source: signInDialog, target: signInDialog });
});

signInDialog.addEventListener("htmx:afterSwap", () => {
  // The form underneath may have fields of the same names.
  for (const label of signInDialog.querySelectorAll("label")) {
    label.htmlFor = signInDialog.querySelector(`#${label.htmlFor}`).id = `sign-in-${label.htmlFor}`;
  }
  if (!signInDialog.open) signInDialog.showModal();
});

signInDialog.addEventListener("signedIn", () => {
  signInDialog.close();
  signInDialog.replaceChildren();
  warn("You are signed in again, and your typing is kept. That press did not go through: press again.");
});

// Signing in, here or in another tab, outdates the token in every form that is already open.
const currentToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

document.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  if (formData.has("csrfmiddlewaretoken") && currentToken()) formData.set("csrfmiddlewaretoken", currentToken());
});
document.addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field) field.value = currentToken() ?? field.value;
});
