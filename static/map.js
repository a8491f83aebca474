// The map's player. All the frames come in one request, so that dragging and playing need none.
// The address takes the step when the slider comes to rest.

import { change, hold } from "./controls.js";
import { pairOf } from "./map-pair.js";
import { request } from "./requests.js";

const PLAY_MILLISECONDS = 9000;
const DRAG_MILLISECONDS = 90;

export function map(root) {
  const slider = () => root.querySelector("#step");
  const steps = () => JSON.parse(root.dataset.steps);
  const served = () => steps().indexOf(Number(root.dataset.step));
  const history = { address: null, runs: null, index: null };
  const headline = () => root.parentElement.querySelector(".finding");
  let servedHeadline = [];

  /** Away from the served step, it gives the finding of the step that the maps show. */
  function retell(at) {
    const finding = headline();
    if (!finding) return;
    // A shorter sentence must not pull the slider and its button out from under the pointer.
    if (at !== served()) finding.style.minHeight = `${finding.offsetHeight}px`;
    const told = at === served() ? servedHeadline : [JSON.parse(root.dataset.findings)[at]];
    finding.replaceChildren(...told);
  }

  function preview(milliseconds = DRAG_MILLISECONDS) {
    const at = Number(slider()?.value ?? served());
    const step = steps()[at];
    if (slider()) root.querySelector("output").textContent = slider().ariaValueText = named(step);
    for (const measure of root.querySelectorAll(".measure")) follow(measure, step);
    retell(at);
    const maps = root.querySelector("[data-maps]");
    const { isPlaying } = player;
    root.classList.toggle("ahead", at !== served());
    const isAhead = history.runs && (at !== served() || isPlaying);
    if (maps) {
      pairOf(maps).showFrame(isAhead ? { ...history, at, step, isPlaying } : null, milliseconds);
    }
  }

  async function loadHistory(address) {
    Object.assign(history, { address, runs: null });
    const { content } = await request(root, address);
    if (address !== history.address) return;
    if (content) {
      const { runs, words } = content;
      Object.assign(history, { runs, index: new Map(words.map((word, at) => [word, at])) });
      preview();
    } else {
      history.address = null; // the slider still works by its address, and the next page tries again
    }
    root.toggleAttribute("data-ready", true);
  }

  const player = play(root, slider, preview);
  root.addEventListener("input", ({ target }) => {
    if (target !== slider()) return;
    player.stop();
    preview();
  });

  // A picked word or region is about one step, so the player stops there.
  root.addEventListener("view-change", ({ detail }) => {
    if ("word" in detail || "region" in detail) player.stop();
  });

  return () => {
    servedHeadline = [...headline()?.childNodes ?? []];
    const address = root.dataset.frames;
    if (!address) Object.assign(history, { address, runs: null });
    else if (address !== history.address) loadHistory(address);
    root.toggleAttribute("data-ready", !address || Boolean(history.runs));
    player.update();
    if (served() >= 0) preview();
    else if (root.querySelector("[data-maps]")) {
      pairOf(root.querySelector("[data-maps]")).showFrame(null);
    }
  };
}

const named = (step) => `training step ${step.toLocaleString("en")}`;

function play(root, slider, preview) {
  let timer = null;
  const interval = () => Math.min(PLAY_MILLISECONDS / (Number(slider().max) + 1), 1100);

  function update() {
    const button = root.querySelector("[data-play]");
    if (button) button.textContent = timer ? "Pause" : "Play";
  }

  function stop() {
    timer = clearTimeout(timer);
    update();
  }

  function pause() {
    stop();
    if (root.isConnected && slider()) change(slider());
  }

  function goTo(frame, wait) {
    slider().value = frame;
    hold(slider());
    timer = setTimeout(advance, wait);
    preview(wait * 1.1); // a little longer, or the marks would stand still whenever the timer is late
  }

  function advance() {
    if (!root.isConnected || !slider() || slider().value === slider().max) return pause();
    goTo(Number(slider().value) + 1, interval());
  }

  root.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-play]")) return;
    if (timer) return pause();
    goTo(slider().value === slider().max ? 0 : slider().value, 400);
    update();
  });
  // Left to run, its end would call back a visitor who is on the way to another page.
  document.addEventListener("page-leaving", function leave() {
    stop();
    if (!root.isConnected) document.removeEventListener("page-leaving", leave);
  });
  return {
    stop,
    update,
    get isPlaying() {
      return Boolean(timer);
    },
  };
}

/** Veil the curve beyond the step, and put that step's figures above it. */
function follow(measure, step) {
  const chart = measure.querySelector(".chart");
  const figure = JSON.parse(chart.dataset.figure);
  const [, end] = figure.layout.xaxis.range;
  // The styles draw the veil, since having Plotly do it would stall the maps at every step.
  chart.style.setProperty("--reached", step / end);
  chart.classList.toggle("veiled", step < end);
  for (const reading of measure.querySelectorAll("[data-series]")) {
    const { x, y } = figure.data.find((trace) => trace.name === reading.dataset.series);
    // A label set added after training is measured at fewer steps, and has no figure between them.
    const value = y[x.indexOf(step)];
    reading.textContent = value === undefined
      ? "–"
      : measure.dataset.measure === "loss"
      ? value.toFixed(2)
      : `${Math.round(value * 100)}%`;
  }
}
