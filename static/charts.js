// Draws every chart from the description in its data-figure, and the zoom in the data-zoom around
// it. An exported file carries this and what it imports, so none of them may need the server.

import { placeLabels } from "./chart-labels.js";
import { linesOf, themed } from "./chart-look.js";
import { fileName, rowsOf, savePicture, saveRows, savingMenu, showRows, subjectOf } from "./chart-saving.js";
import { announce, element } from "./dom.js";

const PLOTLY_OPTIONS = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  showAxisDragHandles: false,
  doubleClick: false,
};

const drawn = new Map(); // each box that holds a plot, with what it was last drawn from
const queued = new Set();
let plotlyLoading;

function loadPlotly() {
  plotlyLoading ??= globalThis.Plotly ? Promise.resolve() : new Promise((onload, onerror) => {
    const src = new URL("plotly.min.js", import.meta.url);
    document.head.append(element("script", { src, onload, onerror }));
  });
  return plotlyLoading;
}

export function drawCharts(root) {
  for (const chart of root.querySelectorAll(".chart")) redraw(chart);
}

/** Draw the charts that have changed, and free those that have left the page. */
export function updateCharts() {
  for (const box of drawn.keys()) {
    if (box.isConnected) continue;
    drawn.delete(box);
    resizes.unobserve(box);
    Plotly.purge(box.firstChild);
  }
  for (const chart of document.querySelectorAll(".chart")) {
    // At once, so that going Back finds the page at the height that it was scrolled in.
    if (!drawn.has(chart.firstElementChild)) makeRoom(chart, JSON.parse(chart.dataset.figure));
    redrawIfChanged(chart);
  }
}

/** Draw at the next frame, once, however often this is called before then. */
function redraw(chart) {
  if (!queued.size) loadPlotly().then(() => requestAnimationFrame(drawQueued), giveUp);
  queued.add(chart);
}

/** A chart that breaks into lines has no height until they are counted. */
function makeRoom(chart, figure) {
  if (!figure.words_wrapped) return;
  const box = chart.firstElementChild;
  box.classList.add("wrapped");
  box.style.height = `${linesOf(chart, figure).height}px`;
}

/** Give such charts the height that they need at the present size of type, without drawing. */
export function measureCharts() {
  for (const { parentElement: chart } of document.querySelectorAll(".chart > .wrapped")) {
    makeRoom(chart, JSON.parse(chart.dataset.figure));
  }
}

/** Until the next update of the page, which asks for Plotly again. */
function giveUp() {
  plotlyLoading = null;
  queued.clear();
  announce(document, "charts-missing");
}

function drawQueued() {
  const charts = [...queued];
  queued.clear();
  charts.filter((it) => it.isConnected && it.offsetWidth).forEach(draw);
}

const zoomHolder = (chart) => chart.closest("[data-zoom]");
const zoomsAround = (chart) => JSON.parse(zoomHolder(chart).dataset.zoom);

function inputsOf(chart) {
  const { clientWidth, clientHeight } = chart.firstElementChild;
  return [clientWidth, clientHeight, zoomHolder(chart).dataset.zoom, chart.dataset.figure].join();
}

function redrawIfChanged(chart) {
  if (chart.closest("details:not([open])")) return; // it is drawn when it is unfolded
  if (drawn.get(chart.firstElementChild) !== inputsOf(chart)) redraw(chart);
}

const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.isConnected) redrawIfChanged(target.parentElement);
});
document.addEventListener("toggle", updateCharts, true);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));

/** The chart as it is shown now. */
function described(chart) {
  const figure = JSON.parse(chart.dataset.figure);
  const edges = zoomsAround(chart)[figure.zoom];
  if (edges) {
    figure.layout.xaxis.range = edges.slice(0, 2);
    figure.layout.yaxis.range = edges.slice(2);
    figure.isZoomed = true;
  }
  return figure;
}

async function draw(chart) {
  const box = chart.firstElementChild;
  const figure = described(chart);
  makeRoom(chart, figure);
  const isNew = !drawn.has(box);
  if (isNew) furnish(box);
  const plot = box.firstChild;
  plot.setAttribute("aria-label", `${figure.title}. The menu after it gives its numbers.`);
  box.querySelector(".unzoom").hidden = !figure.isZoomed;
  drawn.set(box, inputsOf(chart));
  const { data, layout } = themed(chart, figure);
  Object.assign(layout, { width: box.clientWidth, height: box.clientHeight });
  await Plotly.react(plot, data, layout, PLOTLY_OPTIONS);
  await placeLabels(plot);
  sayWhere(plot);
  if (isNew && plot.on) listen(chart, plot);
}

function furnish(box) {
  const chart = box.parentElement;
  const menu = savingMenu({
    table: () => showRows(described(chart).title, rowsOf(described(chart))),
    csv: () => saveRows(fileName(subjectOf(chart), described(chart).title), rowsOf(described(chart))),
    picture: (format) => savePicture(chart, described(chart), format),
  });
  const plot = element("div", { className: "plot" });
  plot.setAttribute("role", "img");
  const unzoom = { type: "button", className: "unzoom", onclick: () => zoom(chart) };
  box.append(plot, menu, element("button", unzoom, "Zoom out"));
  resizes.observe(box);
}

/** Tells the styles where the axes lie, so that they can draw over the plot. */
function sayWhere(plot) {
  const area = plot.querySelector(".nsewdrag");
  for (const [name, from] of Object.entries({ left: "x", top: "y", width: "width", height: "height" })) {
    plot.style.setProperty(`--plot-${name}`, `${area?.getAttribute(from)}px`);
  }
}

function listen(chart, plot) {
  plot.on("plotly_click", ({ points }) => {
    // A point may carry the parameters that a click on it sets.
    if (points[0].customdata) announce(chart, "view-change", points[0].customdata);
  });
  plot.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((key) => key.includes("axis.range"))) return;
    const { xaxis, yaxis } = plot.layout;
    zoom(chart, [...xaxis.range, ...yaxis.range].map((edge) => Number(edge.toFixed(4))));
  });
}

/** Without edges, zoom out. */
function zoom(chart, edges) {
  const zooms = zoomsAround(chart);
  const name = described(chart).zoom;
  if (!name) return;
  if (edges) zooms[name] = edges;
  else delete zooms[name];
  zoomHolder(chart).dataset.zoom = JSON.stringify(zooms);
  updateCharts();
  announce(chart, "chart-zoom", zooms);
}
