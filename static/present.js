// Presenter mode, the keys that step through a lesson, and fitting a lesson's screen to the display.

import { drawCharts, measureCharts } from "./charts.js";
import { element, showDialog } from "./dom.js";

const root = document.documentElement;
const SMALLEST_TYPE = 11;
const MOST_LINES_PRESENTED = 52; // any smaller type cannot be read from the back of a room
const STEPS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous" };
const KEYS = [
  ["→ or Page Down", "Reveal the answer, or go to the lesson's next screen"],
  ["← or Page Up", "Go to the previous screen"],
  ["P", "Start or end presenter mode"],
  ["Esc", "End presenter mode"],
  ["?", "List these keys"],
];

function present(on) {
  root.classList.toggle("presenting", on);
  sessionStorage.presenting = on ? "yes" : "";
  // With the focus left on its button, the menu would come down at the first key.
  if (on && document.activeElement.matches("[data-presents]")) {
    document.querySelector("main").focus({ preventScroll: true });
  }
  // A browser may refuse full screen; the large type is worth having all the same.
  if (on) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  refit();
}

/** A lesson's screen, or the parts of a view that are presented without the page around them. */
function isOneScreen() {
  const isBare = root.classList.contains("presenting") && !document.querySelector("body > footer");
  return innerWidth >= 900 && (isBare || Boolean(document.querySelector(".lesson")));
}

function isTooTall() {
  measureCharts();
  return root.scrollHeight > innerHeight;
}

/** Make the type smaller until a screen needs no scrolling. Everything is sized in rem. */
export function fit() {
  const isPresenting = root.classList.contains("presenting");
  document.querySelector("[data-presents]")?.setAttribute("aria-pressed", isPresenting);
  root.style.fontSize = "";
  if (!isOneScreen()) return;
  const smallest = isPresenting ? innerHeight / MOST_LINES_PRESENTED : SMALLEST_TYPE;
  const before = parseFloat(getComputedStyle(root).fontSize);
  let size = before;
  while (isTooTall() && size - 0.5 >= smallest) root.style.fontSize = `${size -= 0.5}px`;
  // A reader who has to scroll anyway gains nothing from small type.
  if (!isPresenting && isTooTall()) root.style.fontSize = "";
  if (size !== before) drawCharts(document);
}

/** A presented screen that is still too tall is scrolled through before the clicker leaves it. */
function scrollOn(step) {
  if (!root.classList.contains("presenting") || !isOneScreen()) return false;
  const room = step === "next" ? root.scrollHeight - innerHeight - scrollY : scrollY;
  if (room < innerHeight / 12) return false; // only the buttons that turn the page are out of sight
  scrollBy(0, (step === "next" ? 0.85 : -0.85) * innerHeight);
  return true;
}

function refit() {
  fit();
  drawCharts(document);
}

function listKeys() {
  const rows = KEYS.map(([key, what]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, element("b", {}, key)),
      element("td", {}, what),
    )
  );
  showDialog("Keys", element("table", { className: "data" }, ...rows));
}

/** A clicker sends Page Down and Page Up, so those two are never left to what has the focus. */
function belongsToFocus({ key, target, isComposing }) {
  if (isComposing) return true;
  if (key === "PageDown" || key === "PageUp") return false;
  if (key.startsWith("Arrow") && target.matches("input, .scrolls")) return true;
  return target.matches("textarea, select, input:not([type=range], [type=radio], [type=checkbox])");
}

document.addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey } = event; // autofill sends one with no key
  if (!key || ctrlKey || metaKey || altKey || belongsToFocus(event)) return;
  if (document.querySelector("dialog[open]")) return;
  if (STEPS[key] && scrollOn(STEPS[key])) return event.preventDefault();
  const control = STEPS[key] &&
    document.querySelector(`[data-step-to~=${STEPS[key]}]:not([hidden])`);
  if (control) control.click();
  else if (key === "?") listKeys();
  else if (key.toLowerCase() === "p") present(!root.classList.contains("presenting"));
  else if (key === "Escape" && root.classList.contains("presenting")) present(false);
  else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-presents]")) present(!root.classList.contains("presenting"));
});
document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
addEventListener("resize", () => isOneScreen() && refit());
root.classList.toggle("presenting", Boolean(sessionStorage.presenting));
