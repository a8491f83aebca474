// In an exported site, keeps the way back to a lesson. Every link out of a lesson's screen names
// that screen in “from”, and the pages beyond it pass that on.

import { addressOf } from "./dom.js";
import { address } from "./navigation.js";

// Some hosts leave “.html” out of the address.
const LESSON_FILE = /^lessons-[\w-]+-[0-9a-f]{10}(\.html)?$/;
const fileOf = (url) => url.pathname.split("/").pop();

function lessonLeft() {
  const from = address().searchParams.get("from") ?? "";
  return LESSON_FILE.test(from) ? from : null;
}

/** The address, with the lesson's screen that is shown or that was left, if there is one. */
export function withWayBack(target) {
  const from = document.querySelector(".lesson") ? fileOf(address()) : lessonLeft();
  if (from && !LESSON_FILE.test(fileOf(target))) target.searchParams.set("from", from);
  return target.href;
}

export function keepWayBack() {
  const back = document.querySelector(".way-back");
  if (back && lessonLeft()) Object.assign(back, { href: lessonLeft(), hidden: false });
  // “Finish” ends the lesson, so it takes nothing along.
  for (const link of document.querySelectorAll("a[href]:not(.turning a, [href^='#'])")) {
    const target = addressOf(link);
    if (target.origin === location.origin) link.setAttribute("href", withWayBack(target));
  }
}

keepWayBack();
document.addEventListener("page-shown", keepWayBack);
