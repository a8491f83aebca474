// Fills in a chart's description with the page's colours and type sizes, and fits it to the page.

const AXIS = {
  automargin: true,
  zeroline: false,
  gridcolor: "var(--faint)",
  zerolinecolor: "var(--edge)",
  linecolor: "var(--faint)",
};
const STRAND_STRENGTHS = 25;
const DATA_KEYS = ["x", "y", "z", "text"];
// In sizes of type, for bars that break into lines.
const LINE = { word: 1.1, tiltedWord: 1.35, scale: 3.6, bars: 14, lowestBars: 5.5, gap: 1.6 };
// The names shrink this far, if that keeps them on one line.
const SMALLEST_TYPE = 0.85;

const typeSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize) * 0.8;

export function themed(chart, figure) {
  const style = getComputedStyle(chart);
  const size = typeSize();
  const markScale = (size / 12.8) * (parseFloat(style.getPropertyValue("--mark-scale")) || 1);
  const font = (color) => ({ family: style.fontFamily, size, color });
  const axis = { ...AXIS, fixedrange: !figure.zoom };
  const annotation = (own) => ({ showarrow: false, font: { color: "var(--ink)" }, ...own });
  const layout = {
    font: font("var(--muted)"),
    hoverlabel: { bgcolor: "var(--card)", bordercolor: "var(--edge)", font: font("var(--ink)") },
    margin: { l: 4, r: 8, t: 6, b: 4, pad: 3 },
    minreducedheight: 24,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    // A click on a legend would hide a line, and the address would not know.
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
    },
    showlegend: false,
    hovermode: "x unified",
    ...figure.layout,
    xaxis: { ...axis, ...figure.layout.xaxis },
    yaxis: { ...axis, ...figure.layout.yaxis },
    annotations: figure.layout.annotations?.map(annotation),
    // On a touch screen, dragging must scroll the page.
    ...(matchMedia("(pointer: coarse)").matches && { dragmode: false }),
  };
  for (const { marker, line } of figure.data) {
    if (marker?.size) marker.size *= markScale;
    if (line?.width) line.width *= markScale;
  }
  let whole = { data: figure.data, layout };
  if (figure.words_wrapped) whole = wrapped(whole, linesOf(chart, figure));
  if (Number.isInteger(figure.strands_from)) {
    whole = stranded(whole, figure.strands_from, markScale);
  }
  return painted(whole, style);
}

/** A grid of weights as lines. Those of like weight share a trace, as thousands would be slow. */
function stranded({ data: [{ z }], layout }, chosen, markScale) {
  const traces = new Map();
  z.forEach((weights, from) =>
    weights.forEach((weight, to) => {
      const strength = Math.round(weight * STRAND_STRENGTHS) / STRAND_STRENGTHS;
      if (!strength) return;
      const key = strength + (from === chosen ? 1 : 0);
      const [color, opacity] = from === chosen ? ["var(--ink)", 1] : ["var(--bar)", 0.8];
      const line = { color, width: (1 + 3 * strength) * markScale };
      const look = { mode: "lines", line, opacity: opacity * strength ** 0.7 };
      if (!traces.has(key)) traces.set(key, { ...look, x: [], y: [] });
      traces.get(key).x.push(0, 1, null);
      traces.get(key).y.push(from, to, null);
    })
  );
  layout.yaxis.tickfont = { color: "var(--ink)" };
  layout.yaxis2 = { ...layout.yaxis, side: "right", overlaying: "y" };
  layout.showlegend = false;
  const faintestFirst = [...traces].sort(([a], [b]) => a - b).map(([, trace]) => trace);
  // Plotly leaves out an axis that no trace uses.
  return { data: [...faintestFirst, { x: [], y: [], yaxis: "y2" }], layout };
}

/** How a sentence of bars breaks into lines in which every word has the room of its type. */
export function linesOf(chart, { layout }) {
  const [size, words] = [typeSize(), layout.xaxis.ticktext];
  const room = Math.max(chart.clientWidth - (LINE.scale + 1) * size, 10 * size);
  const fitting = Math.floor(room / (LINE.word * size));
  const count = words.length * SMALLEST_TYPE <= fitting ? 1 : Math.ceil(words.length / fitting);
  const perLine = Math.ceil(words.length / count);
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${size}px ${getComputedStyle(chart).fontFamily}`;
  const lengths = words.map((word) => ruler.measureText(word.replace(/&[#\w]+;/g, "&")).width);
  const pitch = room / perLine;
  const canTilt = count === 1 && pitch >= LINE.tiltedWord * size;
  const angle = Math.max(...lengths) + size / 2 <= pitch ? 0 : canTilt ? -60 : -90;
  const tallest = Number(getComputedStyle(chart).getPropertyValue("--bars")) || LINE.bars;
  const bars = size * Math.max(tallest / Math.sqrt(count), LINE.lowestBars);
  const lines = [];
  let height = size;
  for (let first = 0; first < words.length; first += perLine) {
    lines.push({ first, top: height });
    const names = angle ? Math.max(...lengths.slice(first, first + perLine)) : size;
    height += bars + names + LINE.gap * size;
  }
  const nameSize = Math.min(size, pitch / LINE.word);
  return { lines, perLine, angle, bars, size, nameSize, height: Math.ceil(height) };
}

/** Each line is a plot of its own, on the same scale as the others. */
function wrapped({ data, layout }, { lines, perLine, angle, bars, size, nameSize, height }) {
  const { xaxis, yaxis } = layout;
  const isRightToLeft = xaxis.range[0] > xaxis.range[1];
  layout.margin = { ...layout.margin, l: LINE.scale * size, t: layout.title ? layout.margin.t : 0 };
  const traces = lines.flatMap(({ first, top }, line) => {
    const [x, y] = ["x", "y"].map((axis) => axis + (line ? line + 1 : ""));
    const cut = (values) => values.slice(first, first + perLine);
    const range = [first - 0.5, first + perLine - 0.5];
    layout[x.replace("x", "xaxis")] = {
      ...xaxis,
      anchor: y,
      range: isRightToLeft ? range.reverse() : range,
      tickangle: angle,
      tickfont: { size: nameSize },
      ticklabeloverflow: "allow",
    };
    const domain = [1 - (top + bars) / height, 1 - top / height];
    layout[y.replace("y", "yaxis")] = { ...yaxis, anchor: x, domain };
    return data.map((bar) => ({
      ...bar,
      xaxis: x,
      yaxis: y,
      x: cut(bar.x),
      y: cut(bar.y),
      width: 0.8,
      marker: { color: cut(bar.marker.color) },
    }));
  });
  return { data: traces, layout };
}

/** Only under keys that hold colours: a user's text may look like one too. */
function painted(part, style) {
  const colour = (value) => {
    if (Array.isArray(value)) return value.map(colour);
    const isNamed = typeof value === "string" && value.startsWith("var(");
    return isNamed ? style.getPropertyValue(value.slice(4, -1)).trim() : value;
  };
  for (const [key, value] of Object.entries(part)) {
    if (key.includes("color")) part[key] = colour(value);
    else if (value && typeof value === "object" && !DATA_KEYS.includes(key)) painted(value, style);
  }
  return part;
}
