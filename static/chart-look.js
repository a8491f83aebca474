// Fills in a chart's description with the page's colours and type sizes.

const AXIS = {
  automargin: true,
  zeroline: false,
  gridcolor: "var(--faint)",
  zerolinecolor: "var(--edge)",
  linecolor: "var(--faint)",
};
const DATA_KEYS = ["x", "y", "z", "text"];

export function themed(chart, figure) {
  const style = getComputedStyle(chart);
  const size = parseFloat(getComputedStyle(document.documentElement).fontSize) * 0.8;
  const markScale = (size / 12.8) * (parseFloat(style.getPropertyValue("--mark-scale")) || 1);
  const font = (color) => ({ family: style.fontFamily, size, color });
  const axis = { ...AXIS, fixedrange: !figure.zoom };
  const annotation = (it) => ({ showarrow: false, font: { color: "var(--ink)" }, ...it });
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
  return painted({ data: figure.data, layout }, style);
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
