// Draws a marked word on a map.

/** The word, the path it has taken so far, and the words that end up nearest to it. */
export function addMark(figure, mark, run, frame, chart) {
  const { frames, neighbours } = mark.runs[run];
  const upTo = Math.min(frame, frames.x.length - 1);
  const [x, y] = [frames.x[upTo], frames.y[upTo]];
  const words = [mark, ...neighbours];
  const styleOf = ({ label }) => figure.data.find((trace) => trace.meta.label === label)?.marker;
  const points = (from, to, size) => ({
    meta: { decoration: true },
    showlegend: false,
    mode: "markers",
    hovertemplate: "<b>%{text}</b><extra></extra>",
    x: x.slice(from, to),
    y: y.slice(from, to),
    text: words.slice(from, to).map((it) => it.word),
    marker: {
      size,
      line: { color: "var(--ink)", width: 1 },
      color: words.slice(from, to).map((it) => styleOf(it)?.color ?? "var(--muted)"),
      symbol: words.slice(from, to).map((it) => styleOf(it)?.symbol ?? "circle"),
    },
  });
  const trail = (axis) => frames[axis].slice(0, upTo + 1).map((row) => row[0]);
  figure.data.push(
    {
      meta: { decoration: true },
      showlegend: false,
      mode: "lines",
      hoverinfo: "skip",
      x: trail("x"),
      y: trail("y"),
      line: { color: "var(--ink)", width: 1.5 },
    },
    points(1, undefined, 9),
    points(0, 1, 15),
  );
  // A word that is not on the map, such as "the", may lie outside it.
  const { xaxis, yaxis } = figure.layout;
  if (!figure.isZoomed) {
    const places = Object.values(mark.runs).flatMap(({ frames }) => [...frames.x, ...frames.y]);
    const reach = Math.max(xaxis.range[1], ...places.map((row) => Math.abs(row[0]) * 1.1));
    [xaxis.range, yaxis.range] = [[-reach, reach], [-reach, reach]];
  }
  const span = ({ range }) => Math.abs(range[1] - range[0]);
  const pixels = Math.min(chart.clientWidth / span(xaxis), chart.clientHeight / span(yaxis));
  figure.layout.annotations = names(
    words,
    x,
    y,
    pixels,
    parseFloat(getComputedStyle(chart).fontSize),
  );
}

/** Each name goes to the nearest free place around its point, with a line if that is far. */
function names(words, x, y, pixels, em) {
  const taken = words.map((_, at) => ({
    x: x[at] * pixels,
    y: -y[at] * pixels,
    width: em * 0.6,
    height: em * 0.6,
  }));
  const clashes = (a, b) =>
    Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;
  return words.map(({ word }, at) => {
    const scale = at ? 0.8 : 1.05;
    const [width, height] = [(word.length * 0.58 + 0.4) * em * scale, 1.3 * em * scale];
    const options = [0.6, 1.5, 2.6, 3.8].flatMap((far) =>
      [2, 0, 4, 6, 1, 3, 5, 7].map((eighth) => {
        const angle = (eighth * Math.PI) / 4;
        const [ax, ay] = [
          Math.cos(angle) * (far * em + width / 2),
          -Math.sin(angle) * (far * em + height / 2),
        ];
        return { ax, ay, x: taken[at].x + ax, y: taken[at].y + ay, width, height };
      })
    );
    const place = options.find((option) => !taken.some((other) => clashes(option, other))) ??
      options[0];
    taken.push(place);
    return {
      x: x[at],
      y: y[at],
      ax: place.ax,
      ay: place.ay,
      text: at ? word : `<b>${word}</b>`,
      showarrow: true,
      arrowhead: 0,
      arrowwidth: 0.6,
      arrowcolor: "var(--muted)",
      standoff: 4,
      borderpad: 0,
      font: { size: em * scale, color: "var(--ink)", shadow: "auto" },
    };
  });
}
