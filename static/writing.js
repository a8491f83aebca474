// "Keep writing" moves the slider of words along, and the address follows it as it would a drag.

import { change, hold } from "./controls.js";
import { isLoading } from "./navigation.js";

const WORD_MILLISECONDS = 400;

export function writer(root) {
  const slider = () => root.querySelector("#words");
  const isFull = () => slider().value === slider().max;
  let timer = null;

  function update() {
    root.querySelector("[data-plays]").textContent = timer ? "Pause" : "Keep writing";
  }

  function stop() {
    timer = clearInterval(timer);
    update();
  }

  function write(words) {
    slider().value = words;
    hold(slider());
    // The newest word is followed only if the probabilities are showing already.
    const isCalm = root.parentElement.querySelector(".calm") && !root.querySelector("[open]");
    change(slider(), isCalm ? {} : { at: -1 });
  }

  function advance() {
    if (!root.isConnected || isFull()) stop();
    else if (!isLoading()) write(slider().valueAsNumber + 1);
  }

  root.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-plays]")) return;
    if (timer) return stop();
    timer = setInterval(advance, WORD_MILLISECONDS);
    write(isFull() ? 1 : slider().valueAsNumber + 1);
    update();
  });
  // Whoever picks a word wants to look at it, and not to be carried on to the newest.
  root.closest("#result").addEventListener("click", ({ target }) => {
    if (target.closest("a, [name=at], #words")) stop();
  });
  document.addEventListener("page-leaving", function leave() {
    stop();
    if (!root.isConnected) document.removeEventListener("page-leaving", leave);
  });
  return update;
}
