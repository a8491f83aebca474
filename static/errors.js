// Shows an error beside the field that caused it, or else in its form, or else at the top of the page.

import { element } from "./dom.js";

export const UNREACHABLE =
  "The server cannot be reached. Check the Wi-Fi, and that Wordlens is still running.";

const formOf = (source) => source.form ?? source.closest("form");
const isBackground = (source) => source.matches("[data-background]");
export const retryButton = () => document.querySelector("#page-error button");

/** Say what went wrong at the top of the page, until the next page arrives. */
export function complain(...message) {
  document.getElementById("page-error").replaceChildren(...message);
}

export function showError(source, message, { field, retry }) {
  const form = source.isConnected ? formOf(source) : null;
  const slot = (field && form?.querySelector(`[data-error~="${CSS.escape(field)}"]`)) ||
    form?.querySelector("[data-error]");
  if (slot) {
    slot.textContent = message;
    slot.closest("details")?.toggleAttribute("open", true);
  } else if (retry) {
    complain(`${message} `, element("button", { type: "button", onclick: retry }, "Try again"));
  } else if (!isBackground(source) || formOf(source) || !retryButton()) {
    complain(message); // but a fragment that polls leaves the page's offer to try again
  }
}

function clearErrors(source) {
  formOf(source)?.querySelectorAll("[data-error]").forEach((slot) => slot.replaceChildren());
}

document.addEventListener("input", ({ target }) => clearErrors(target));
addEventListener("htmx:beforeSend", ({ target }) => isBackground(target) || clearErrors(target));
document.addEventListener("server-back", () => {
  for (const slot of document.querySelectorAll("#page-error, [data-error]")) {
    if (slot.textContent === UNREACHABLE) slot.replaceChildren();
  }
});
