// The map's player. All the frames come in one request, so that dragging and playing need none.
// The address takes the step when the slider comes to rest.

import { amend, redraw } from "./charts.js";
import { change, hold } from "./controls.js";
import { addMark } from "./map-mark.js";

const PLAY_MILLISECONDS = 9000;

export function map(root) {
  const slider = () => root.querySelector("#step");
  const steps = () => JSON.parse(root.dataset.steps);
  const frame = () => Number(slider()?.value ?? steps().indexOf(Number(root.dataset.step)));
  const history = { address: null, runs: null, places: null };

  function amendMap(chart, figure) {
    const run = chart.firstElementChild.id.replace("map-", "");
    const mark = JSON.parse(root.querySelector("[data-mark]")?.dataset.mark ?? "null");
    const served = steps().indexOf(Number(root.dataset.step));
    const shown = history.runs ? frame() : served;
    figure.title = figure.title.replace(/step [\d,]*\d/, named(steps()[shown]));
    for (const trace of figure.data) {
      if (mark) trace.marker.opacity = 0.22;
      for (const axis of shown === served ? [] : ["x", "y"]) {
        const row = history.runs[run][axis][shown];
        trace[axis] = trace.text.map((word) => row[history.places.get(word)]);
      }
    }
    if (mark) addMark(figure, mark, run, shown, chart);
  }

  function preview() {
    if (slider()) {
      root.querySelector("output").textContent = slider().ariaValueText = named(steps()[frame()]);
    }
    root.querySelectorAll(".chart").forEach(redraw);
  }

  async function loadHistory(address) {
    Object.assign(history, { address, runs: null });
    try {
      const { runs, words } = await (await fetch(address)).json();
      if (address !== history.address) return;
      Object.assign(history, { runs, places: new Map(words.map((word, at) => [word, at])) });
      if (steps()[frame()] !== Number(root.dataset.step)) preview();
    } catch {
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

  return () => {
    for (const chart of root.querySelectorAll(".chart.map")) {
      amend(chart, (figure) => amendMap(chart, figure));
    }
    for (const measure of root.querySelectorAll(".measure")) {
      amend(measure.querySelector(".chart"), (it) => follow(measure, it, steps()[frame()]));
    }
    const address = root.dataset.frames;
    if (!address) Object.assign(history, { address, runs: null });
    else if (address !== history.address) loadHistory(address);
    root.toggleAttribute("data-ready", !address || Boolean(history.runs));
    player.update();
    preview();
  };
}

const named = (step) => `step ${step.toLocaleString("en")}`;

function play(root, slider, preview) {
  let timer = null;
  const interval = () => Math.min(PLAY_MILLISECONDS / (Number(slider().max) + 1), 1100);

  function update() {
    const button = root.querySelector("[data-play]");
    if (button) button.textContent = timer ? "Pause" : "Play";
    if (timer && button) root.style.setProperty("--frame", `${interval()}ms`);
    root.classList.toggle("moving", Boolean(timer));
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
    preview();
    timer = setTimeout(advance, wait);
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
  return { stop, update };
}

/** Veil the curve beyond the step, and put that step's figures above it. */
function follow(measure, figure, step) {
  const [, end] = figure.layout.xaxis.range;
  const span = { yref: "paper", y0: 0, y1: 1, x0: step };
  figure.layout.shapes = step === end ? [] : [
    {
      ...span,
      type: "rect",
      x1: end,
      fillcolor: "var(--paper)",
      opacity: 0.75,
      line: { width: 0 },
    },
    { ...span, type: "line", x1: step, line: { color: "var(--accent)", width: 1.5 } },
  ];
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
