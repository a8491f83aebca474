// The Compare page: playing through training, filtering by class, and marking a word.
// All the frames come in one request, so that dragging needs none.

import { remember } from "./address.js";
import { amend, redraw } from "./charts.js";

const PLAY_MILLISECONDS = 9000;

export function compare(root) {
  const steps = JSON.parse(root.dataset.steps);
  const slider = root.querySelector("#step");
  const charts = [...root.querySelectorAll(".chart")];
  const view = { frame: steps.length - 1, frames: null, places: null };
  const filters = [...root.querySelectorAll("[data-filter]")];
  const hidden = () => filters.filter((box) => !box.checked).map((box) => box.value);
  const mark = () => JSON.parse(root.querySelector("[data-mark]")?.dataset.mark ?? "null");
  const refresh = () => charts.forEach(redraw);

  root.querySelectorAll(".chart.map").forEach((chart) => {
    const run = chart.firstElementChild.id.replace("map-", "");
    amend(chart, (figure) => {
      const marked = mark();
      for (const trace of figure.data) {
        trace.visible = !hidden().includes(trace.meta.label);
        if (marked) trace.marker.opacity = 0.22;
        for (const axis of view.frames ? ["x", "y"] : []) {
          const row = view.frames[run][axis][view.frame];
          trace[axis] = trace.text.map((word) => row[view.places.get(word)]);
        }
      }
      if (marked) addMark(figure, marked, run, view.frames ? view.frame : Infinity, chart);
    });
  });

  root.querySelectorAll(".measure").forEach((measure) => {
    amend(measure.querySelector(".chart"), (figure) => follow(measure, figure, steps[view.frame]));
  });

  root.addEventListener("change", ({ target }) => {
    if (!filters.includes(target)) return;
    remember(root, { hide: hidden() });
    refresh();
  });
  root.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "result") return;
    remember(root, { word: mark()?.word });
    refresh();
  });

  if (!slider) return;
  const show = (frame) => {
    view.frame = slider.value = frame;
    const text = `step ${steps[frame].toLocaleString("en")}`;
    root.querySelector("output").textContent = slider.ariaValueText = text;
    refresh();
  };
  const loaded = fetch(root.dataset.frames).then((reply) => reply.json()).then((map) => {
    view.frames = map.runs;
    view.places = new Map(map.words.map((word, place) => [word, place]));
    const asked = root.dataset.step ? steps.indexOf(Number(root.dataset.step)) : -1;
    show(asked >= 0 ? asked : Number(slider.value));
    root.dataset.ready = "true";
  });
  const keep = () => remember(root, { step: view.frame < steps.length - 1 ? steps[view.frame] : null });
  const pause = player(root, steps.length, () => view.frame, show, loaded, keep);
  slider.addEventListener("input", () => { pause(); show(Number(slider.value)); });
  slider.addEventListener("change", keep);
}

function player(root, count, current, show, loaded, onPause) {
  const button = root.querySelector("[data-play]");
  const interval = Math.min(PLAY_MILLISECONDS / count, 1100);
  root.style.setProperty("--frame", `${interval}ms`);
  let timer = null;
  const pause = () => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    button.textContent = "Play";
    root.classList.remove("moving");
    if (root.isConnected) onPause();
  };
  const advance = () => {
    if (!root.isConnected || current() === count - 1) return pause();
    root.classList.add("moving");
    show(current() + 1);
    timer = setTimeout(advance, interval);
  };
  button.addEventListener("click", async () => {
    await loaded;
    if (timer !== null) return pause();
    button.textContent = "Pause";
    if (current() === count - 1) show(0);
    timer = setTimeout(advance, 400);
  });
  return pause;
}

/** Veil the curve beyond the step, and put that step's figures above it. */
function follow(measure, figure, step) {
  const [, end] = figure.layout.xaxis.range;
  const span = { yref: "paper", y0: 0, y1: 1, x0: step };
  figure.layout.shapes = step === end ? [] : [
    { ...span, type: "rect", x1: end, fillcolor: "var(--paper)", opacity: 0.75, line: { width: 0 } },
    { ...span, type: "line", x1: step, line: { color: "var(--accent)", width: 1.5 } },
  ];
  for (const reading of measure.querySelectorAll("[data-series]")) {
    const { x, y } = figure.data.find((trace) => trace.name === reading.dataset.series);
    // A label set added after training is measured at fewer steps, and has no figure between them.
    const value = y[x.indexOf(step)];
    reading.textContent = value === undefined ? "–"
      : measure.dataset.measure === "loss" ? value.toFixed(2) : `${Math.round(value * 100)}%`;
  }
}

/** The word, the path it has taken so far, and the words that end up nearest to it. */
function addMark(figure, mark, run, frame, chart) {
  const { frames, neighbours } = mark.runs[run];
  const upTo = Math.min(frame, frames.x.length - 1);
  const [x, y] = [frames.x[upTo], frames.y[upTo]];
  const words = [mark, ...neighbours];
  const styleOf = ({ label }) => figure.data.find((trace) => trace.meta.label === label)?.marker;
  const points = (from, to, size) => ({
    meta: { decoration: true }, showlegend: false, mode: "markers", hovertemplate: "<b>%{text}</b><extra></extra>",
    x: x.slice(from, to), y: y.slice(from, to), text: words.slice(from, to).map((it) => it.word),
    marker: {
      size, line: { color: "var(--ink)", width: 1 },
      color: words.slice(from, to).map((it) => styleOf(it)?.color ?? "var(--muted)"),
      symbol: words.slice(from, to).map((it) => styleOf(it)?.symbol ?? "circle"),
    },
  });
  const trail = (axis) => frames[axis].slice(0, upTo + 1).map((row) => row[0]);
  figure.data.push(
    { meta: { decoration: true }, showlegend: false, mode: "lines", hoverinfo: "skip", x: trail("x"), y: trail("y"), line: { color: "var(--ink)", width: 1.5 } },
    points(1, undefined, 9),
    points(0, 1, 15),
  );
  // A word that is not on the map, such as "the", may lie outside it.
  const reach = Math.max(figure.layout.xaxis.range[1], ...Object.values(mark.runs).flatMap(
    ({ frames }) => [...frames.x, ...frames.y].map((row) => Math.abs(row[0]) * 1.1)));
  figure.layout.xaxis.range = [-reach, reach];
  figure.layout.yaxis.range = [-reach, reach];
  const pixels = Math.min(chart.clientWidth, chart.clientHeight) / (2 * reach);
  figure.layout.annotations = names(words, x, y, pixels, parseFloat(getComputedStyle(chart).fontSize));
}

/** Each name goes to the nearest free place around its point, with a line if that is far. */
function names(words, x, y, pixels, em) {
  const taken = words.map((_, at) => ({ x: x[at] * pixels, y: -y[at] * pixels, width: em * 0.6, height: em * 0.6 }));
  const clashes = (a, b) => Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;
  return words.map(({ word }, at) => {
    const scale = at ? 0.8 : 1.05;
    const [width, height] = [(word.length * 0.58 + 0.4) * em * scale, 1.3 * em * scale];
    const options = [0.6, 1.5, 2.6, 3.8].flatMap((far) => [2, 0, 4, 6, 1, 3, 5, 7].map((eighth) => {
      const angle = (eighth * Math.PI) / 4;
      const [ax, ay] = [Math.cos(angle) * (far * em + width / 2), -Math.sin(angle) * (far * em + height / 2)];
      return { ax, ay, x: taken[at].x + ax, y: taken[at].y + ay, width, height };
    }));
    const place = options.find((option) => !taken.some((other) => clashes(option, other))) ?? options[0];
    taken.push(place);
    return {
      x: x[at], y: y[at], ax: place.ax, ay: place.ay, text: at ? word : `<b>${word}</b>`,
      showarrow: true, arrowhead: 0, arrowwidth: 0.6, arrowcolor: "var(--muted)", standoff: 4, borderpad: 0,
      font: { size: em * scale, color: "var(--ink)", shadow: "auto" },
    };
  });
}
