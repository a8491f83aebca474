// A chart as it is shown now, in other forms: a table, a CSV file and a picture.

import { themed } from "./chart-look.js";
import { element, showDialog } from "./dom.js";

const PICTURE = { width: 900, height: 640 };
const LONGEST_FILE_NAME = 110;

/** Undoes the escaping that keeps Plotly from acting on users' text. */
export function plain(text) {
  return String(text ?? "").replaceAll("&lt;", "<").replaceAll("&gt;", ">")
    .replaceAll("&#123;", "{").replaceAll("&amp;", "&");
}

export function showTable(_chart, figure) {
  const [headings, ...rows] = tableOf(figure);
  const shown = (cell) =>
    typeof cell === "number" && !Number.isInteger(cell)
      ? cell.toLocaleString("en", { maximumSignificantDigits: 3 })
      : cell ?? "";
  const row = (tag, cells) => element("tr", {}, ...cells.map((it) => element(tag, {}, shown(it))));
  const head = element("thead", {}, row("th", headings));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  showDialog(figure.title, element("table", { className: "data full" }, head, body));
}

export function saveCsv(chart, figure) {
  // A spreadsheet would run text that begins like a formula.
  const quoted = (text) => `"${text.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const cell = (value) => typeof value === "string" ? quoted(value) : value;
  const text = tableOf(figure).map((row) => row.map(cell).join(",")).join("\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff", text, "\r\n"], { type: "text/csv" }));
  element("a", { href, download: `${fileName(subjectOf(chart), figure.title)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function savePicture(chart, figure, format) {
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
  });
  Plotly.downloadImage(themed(chart, figure), {
    format,
    filename: fileName(subject, figure.title),
    width: Math.max(PICTURE.width, chart.clientWidth),
    height: Math.max(PICTURE.height, chart.clientHeight + 100),
    scale: format === "png" ? 2 : 1,
  });
}

/** The experiment or model that the chart is about. */
function subjectOf(chart) {
  return chart.closest("[data-subject]")?.dataset.subject ?? "";
}

function fileName(...phrases) {
  const text = phrases.join(" ").toLowerCase().replace(/(\d),(\d)/g, "$1$2");
  return [...text.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")].slice(0, LONGEST_FILE_NAME).join("");
}

/** Rows under a row of headings. */
function tableOf({ data, layout, columns }) {
  const named = (axis, value) => {
    const tick = layout[axis]?.tickvals?.indexOf(value) ?? -1;
    return tick >= 0 && layout[axis].ticktext ? plain(layout[axis].ticktext[tick]) : value;
  };
  const traces = data.filter((trace) => trace.visible !== false && !trace.meta?.decoration);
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
