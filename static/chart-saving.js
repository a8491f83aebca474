// A chart as it is shown now, in other forms: a table, a CSV file and a picture.

import { placeLabels } from "./chart-labels.js";
import { themed } from "./chart-look.js";
import { element, showDialog } from "./dom.js";

const PICTURE = { width: 900, height: 640 };
const LONGEST_FILE_NAME = 110;

/** Undoes the escaping that keeps Plotly from acting on users' text. */
export function plain(text) {
  return String(text ?? "").replaceAll("&lt;", "<").replaceAll("&gt;", ">")
    .replaceAll("&#123;", "{").replaceAll("&amp;", "&");
}

/** The menu in a figure's corner. */
export function savingMenu({ table, picture, csv }) {
  const title = "Table and downloads";
  const summary = element("summary", { ariaLabel: title, title }, "⋯");
  const menu = element("details", { className: "chart-menu" }, summary);
  const item = (text, action) => {
    const onclick = () => {
      menu.open = false;
      summary.focus();
      action();
    };
    return element("button", { type: "button", onclick }, text);
  };
  const saving = (format) => item(`Save as ${format.toUpperCase()}`, () => picture(format));
  const pictures = ["png", "svg"].map(saving);
  const items = [item("Show the numbers", table), ...pictures, item("Save as CSV", csv)];
  menu.append(element("div", {}, ...items));
  return menu;
}

export function showRows(title, [headings, ...rows]) {
  const shown = (cell) =>
    typeof cell === "number" && !Number.isInteger(cell)
      ? cell.toLocaleString("en", { maximumSignificantDigits: 3 })
      : cell ?? "";
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, shown(cell))));
  const head = element("thead", {}, row("th", headings));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  showDialog(title, element("table", { className: "data full" }, head, body));
}

export function saveRows(name, rows) {
  // A spreadsheet would run text that begins like a formula.
  const quoted = (text) => `"${text.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const cell = (value) => typeof value === "string" ? quoted(value) : value;
  const text = rows.map((row) => row.map(cell).join(",")).join("\r\n");
  download(new Blob(["\ufeff", text, "\r\n"], { type: "text/csv" }), `${name}.csv`);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function savePicture(chart, figure, format) {
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const subject = [subjectOf(chart), figure.isZoomed && "zoomed in"].filter(Boolean).join(", ");
  Object.assign(figure.layout, {
    title: {
      text: escaped(figure.title),
      subtitle: { text: escaped(subject) },
      font: { color: "var(--ink)", size: 15 },
    },
    showlegend: figure.data.length > 1,
    legend: { orientation: "v", itemsizing: "constant" },
    margin: { l: 30, r: 30, t: 80, b: 30 },
    paper_bgcolor: "var(--card)",
    ...(chart.matches(".veiled") && { shapes: veil(chart, figure) }),
  });
  const { data, layout } = themed(chart, figure);
  const size = {
    width: Math.max(PICTURE.width, chart.clientWidth),
    height: Math.max(PICTURE.height, chart.clientHeight + 100),
  };
  // Labels can only be measured on the page, so the picture is first drawn there, out of sight.
  const plot = element("div");
  plot.style.cssText = "position: fixed; bottom: 100%; right: 100%";
  document.body.append(plot);
  await Plotly.newPlot(plot, data, { ...layout, ...size }, { staticPlot: true });
  await placeLabels(plot);
  const picture = { data: plot.data, layout: plot.layout };
  Plotly.purge(plot);
  plot.remove();
  const filename = fileName(subject, figure.title);
  Plotly.downloadImage(picture, { format, filename, ...size, scale: format === "png" ? 2 : 1 });
}

/** What the styles draw over a curve beyond the step that is shown. */
function veil(chart, { layout }) {
  const [, end] = layout.xaxis.range;
  const span = { yref: "paper", y0: 0, y1: 1, x0: end * chart.style.getPropertyValue("--reached") };
  return [
    { ...span, type: "rect", x1: end, fillcolor: "var(--card)", opacity: 0.75, line: { width: 0 } },
    { ...span, type: "line", x1: span.x0, line: { color: "var(--accent)", width: 1.5 } },
  ];
}

/** The experiment, space or model that the chart is about. */
export function subjectOf(chart) {
  return chart.closest("[data-subject]")?.dataset.subject ?? "";
}

export function fileName(...phrases) {
  const text = phrases.join(" ").toLowerCase().replace(/(\d),(\d)/g, "$1$2");
  return [...text.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")].slice(0, LONGEST_FILE_NAME).join("");
}

/** Rows under a row of headings. */
export function rowsOf({ data, layout, columns }) {
  const named = (axis, value) => {
    const tick = layout[axis]?.tickvals?.indexOf(value) ?? -1;
    const names = layout[axis]?.whole ?? layout[axis]?.ticktext;
    return tick >= 0 && names ? plain(names[tick]) : value;
  };
  const traces = data.filter((trace) => !trace.meta?.decoration);
  const hasWords = traces.some((trace) => Array.isArray(trace.text));
  const cellsOf = (trace) =>
    trace.z.flatMap((cells, row) =>
      cells.map((cell, column) => [named("yaxis", row), named("xaxis", column), cell])
    ).filter(([, , cell]) => cell !== null);
  const pointsOf = (trace) =>
    trace.x.map((x, at) => [
      ...(hasWords ? [plain(trace.text?.[at])] : []),
      plain(trace.name),
      named("xaxis", x),
      named("yaxis", trace.y[at]),
    ]);
  const rows = traces.flatMap((trace) => trace.z ? cellsOf(trace) : pointsOf(trace));
  return [[...(hasWords ? ["word"] : []), ...columns], ...rows];
}
