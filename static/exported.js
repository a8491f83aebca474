// Starts an exported site. Its pages are files, which know nothing of what follows the “?”.

import "./sharing.js";
import "./exported-address.js"; // before the widgets, which read what it puts in the page
import "./main.js";
import "./exported-words.js";
import { addressOf } from "./dom.js";
import { withWayBack } from "./exported-lesson.js";
import { address, revealing, revise, visit } from "./navigation.js";

function lookUp(page, word) {
  visit(withWayBack(new URL(`${page}?${new URLSearchParams({ word })}`, address())));
}

/** Heard on the way down, so that the app's own handlers never get what this one deals with. */
function intercept(name, handle) {
  document.addEventListener(name, (event) => {
    if (!handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

intercept("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  const link = target.closest("a[data-stays]");
  if (!link || ctrlKey || metaKey || shiftKey) return false;
  revise(addressOf(link).href, true).then(revealing(link));
  return true;
});

intercept("submit", ({ target: form }) => {
  if (!form.matches(".look-up")) return false;
  lookUp(form.getAttribute("action"), form.elements.word.value);
  return true;
});

// A map can be zoomed here. A word that is picked opens its page, and a region is not measured.
// Nor is a tapped text listed, or a part of a model skipped.
intercept("view-change", ({ target, detail }) => {
  if (detail.word) lookUp(target.dataset.lookUp, detail.word);
  return ["word", "row", "region", "part"].some((name) => name in detail);
});
