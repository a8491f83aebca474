// Draws every chart from the description in its data-figure attribute, and saves it in other forms.
// It imports nothing, so that an exported HTML file can carry it.

const amendments = new WeakMap();
const queued = new Set();
let plotlyLoading;

function loadPlotly() {
  plotlyLoading ??= window.Plotly ? Promise.resolve() : new Promise((resolve, reject) => {
    const src = new URL("plotly.min.js", import.meta.url);
    document.head.append(element("script", { src, onload: resolve, onerror: reject }));
  });
  return plotlyLoading;
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function drawCharts(root) {
  for (const chart of root.querySelectorAll(".chart")) redraw(chart);
}

/** From now on, pass the chart's description through `change` before each drawing. */
export function amend(chart, change) {
  amendments.set(chart, change);
  redraw(chart);
}

/** Draw at the next frame, once, however often this is called before then. */
export function redraw(chart) {
  if (!queued.size) {
    loadPlotly().then(() => requestAnimationFrame(() => {
      const charts = [...queued];
      queued.clear();
      charts.filter((it) => it.isConnected && it.offsetWidth).forEach(draw);
    }));
  }
  queued.add(chart);
}

/** Free a chart that has left the page. One that htmx carried over is still connected. */
export function release(figure) {
  if (figure.isConnected) return;
  resizes.unobserve(figure);
  if (figure.firstChild) window.Plotly?.purge(figure.firstChild);
}

const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.isConnected && target.drawnAt !== sizeOf(target)) redraw(target.parentElement);
  }
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));

const sizeOf = (figure) => `${figure.clientWidth}×${figure.clientHeight}`;

function described(chart) {
  const figure = JSON.parse(chart.dataset.figure);
  amendments.get(chart)?.(figure);
  return figure;
}

/** The description with the page's colours and type sizes filled in. */
function themed(chart, figure) {
  const style = getComputedStyle(chart);
  const size = parseFloat(getComputedStyle(document.documentElement).fontSize) * 0.8;
  const markScale = (size / 12.8) * (parseFloat(style.getPropertyValue("--mark-scale")) || 1);
  const axis = {
    automargin: true, fixedrange: true, zeroline: false,
    gridcolor: "var(--faint)", zerolinecolor: "var(--edge)", linecolor: "var(--faint)",
  };
  const layout = {
    font: { family: style.fontFamily, size, color: "var(--muted)" },
    hoverlabel: { bgcolor: "var(--card)", bordercolor: "var(--edge)", font: { family: style.fontFamily, size, color: "var(--ink)" } },
    margin: { l: 4, r: 8, t: 6, b: 4, pad: 3 }, minreducedheight: 24,
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    showlegend: false, hovermode: "x unified", uirevision: "kept",
    ...figure.layout,
    xaxis: { ...axis, ...figure.layout.xaxis },
    yaxis: { ...axis, ...figure.layout.yaxis },
    annotations: figure.layout.annotations?.map((it) => ({ showarrow: false, font: { color: "var(--ink)" }, ...it })),
    // On a touch screen, dragging must scroll the page.
    ...(matchMedia("(pointer: coarse)").matches && { dragmode: false }),
  };
  for (const { marker, line } of figure.data) {
    if (marker?.size) marker.size *= markScale;
    if (line?.width) line.width *= markScale;
  }
  // Only under keys that hold colours: a user's text may look like one too.
  const colour = (value) => Array.isArray(value) ? value.map(colour)
    : typeof value === "string" && value.startsWith("var(") ? style.getPropertyValue(value.slice(4, -1)).trim() : value;
  const paint = (part) => {
    for (const [key, value] of Object.entries(part)) {
      if (key.includes("color")) part[key] = colour(value);
      else if (value && typeof value === "object" && !["x", "y", "z", "text"].includes(key)) paint(value);
    }
    return part;
  };
  return paint({ data: figure.data, layout });
}

async function draw(chart) {
  const box = chart.firstElementChild;
  const figure = described(chart);
  const isNew = !box.firstChild;
  if (isNew) furnish(box);
  const plot = box.firstChild;
  plot.setAttribute("aria-label", `${figure.title}. The menu after it gives the numbers as a table.`);
  plot.classList.toggle("many", figure.layout.yaxis?.tickvals?.length > 6);
  const { data, layout } = themed(chart, figure);
  box.drawnAt = sizeOf(box);
  Object.assign(layout, { width: box.clientWidth, height: box.clientHeight });
  await Plotly.react(plot, data, layout, { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false });
  if (isNew && plot.on) listen(box, plot);
}

function furnish(box) {
  const plot = element("div", { className: "plot", role: "img" });
  const menu = element("details", { className: "chart-menu" });
  const item = (text, action) => element("button", {
    type: "button",
    onclick() { menu.open = false; menu.firstChild.focus(); action(box.parentElement); },
  }, text);
  menu.append(
    element("summary", { ariaLabel: "Table and downloads", title: "Table and downloads" }, "⋯"),
    element("div", {},
      item("Show the numbers", showTable),
      item("Save as PNG", (chart) => saveImage(chart, "png")),
      item("Save as SVG", (chart) => saveImage(chart, "svg")),
      item("Save as CSV", saveCsv)),
  );
  box.append(plot, menu, element("button", { type: "button", className: "unzoom", hidden: true }, "Zoom out"));
  resizes.observe(box);
}

function listen(box, plot) {
  const unzoom = box.querySelector(".unzoom");
  plot.on("plotly_click", ({ points }) => {
    box.dispatchEvent(new CustomEvent("chart-click", { bubbles: true, detail: points[0] }));
  });
  plot.on("plotly_relayout", (change) => {
    if ("xaxis.range[0]" in change || "yaxis.range[0]" in change) unzoom.hidden = false;
  });
  unzoom.onclick = () => {
    Plotly.purge(plot);
    box.replaceChildren();
    redraw(box.parentElement);
  };
}

const plain = (text) => String(text ?? "")
  .replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&#123;", "{").replaceAll("&amp;", "&");

/** What the chart shows now, as rows under a row of headings. */
function tableOf(chart) {
  const { data, layout, columns } = described(chart);
  const named = (axis, value) => {
    const tick = layout[axis]?.tickvals?.indexOf(value) ?? -1;
    return tick >= 0 && layout[axis].ticktext ? plain(layout[axis].ticktext[tick]) : value;
  };
  const traces = data.filter((trace) => trace.visible !== false && !trace.meta?.decoration);
  const hasWords = traces.some((trace) => Array.isArray(trace.text));
  const rows = traces.flatMap((trace) => trace.z
    ? trace.z.flatMap((cells, row) => cells.flatMap((cell, column) =>
      cell === null ? [] : [[named("yaxis", row), named("xaxis", column), cell]]))
    : trace.x.map((x, at) => [
      ...(hasWords ? [plain(trace.text?.[at])] : []), plain(trace.name), named("xaxis", x), named("yaxis", trace.y[at]),
    ]));
  return [[...(hasWords ? ["word"] : []), ...columns], ...rows];
}

export function showDialog(title, ...content) {
  const dialog = element("dialog", { ariaLabel: title, onclose: () => dialog.remove() },
    element("form", { method: "dialog" }, element("button", {}, "Close")), element("h2", {}, title), ...content);
  document.body.append(dialog);
  dialog.showModal();
}

function showTable(chart) {
  const [headings, ...rows] = tableOf(chart);
  const shown = (cell) => typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(3)) : cell ?? "";
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, shown(cell))));
  showDialog(described(chart).title, element("table", { className: "data full" },
    element("thead", {}, row("th", headings)), element("tbody", {}, ...rows.map((cells) => row("td", cells)))));
}

function saveCsv(chart) {
  // A spreadsheet would run text that begins like a formula.
  const cell = (value) => typeof value === "string" ? `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"` : value;
  const text = tableOf(chart).map((row) => row.map(cell).join(",")).join("\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff", text, "\r\n"], { type: "text/csv" }));
  element("a", { href, download: `${chart.firstElementChild.id}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveImage(chart, format) {
  const figure = described(chart);
  const title = figure.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  Object.assign(figure.layout, {
    title: { text: title, font: { color: "var(--ink)" } },
    showlegend: figure.data.length > 1,
    legend: { orientation: "v", itemsizing: "constant" },
    margin: { l: 30, r: 30, t: 70, b: 30 },
    paper_bgcolor: "var(--card)",
  });
  const filename = chart.firstElementChild.id;
  Plotly.downloadImage(themed(chart, figure), { format, filename, width: 900, height: 640, scale: format === "png" ? 2 : 1 });
}
