// Moves a chart's labels off each other and off its lines. It works on the drawn chart, because
// only the browser knows how large the chart is, and how large a word is in this machine's font.

const SIDES = {
  "above": [0, -1],
  "below": [0, 1],
  "right": [1, 0],
  "left": [-1, 0],
  "above right": [1, -1],
  "above left": [-1, -1],
  "below right": [1, 1],
  "below left": [-1, 1],
};
// Distances from a label to its point, in ems. Beyond the limit, a leader line joins the two.
const GAPS = [0.4, 0.8, 1.3, 2, 2.8, 3.8, 5, 6.5, 8];
const LEADER_LINE_GAP = 1.5;
// A label goes where it costs least: for what it covers, for each em of distance, and for each
// side that would have been preferred.
const COST = { text: 1000, textUnderLeaderLine: 20, mark: 12, pieceOfLine: 2, em: 5, side: 0.5 };
const [PIECE_OF_LINE, EDGE] = [4, 2]; // pixels

/** A label is an annotation with `sides`. Plotly has drawn it centred on its point. */
export function placeLabels(plot) {
  const annotations = [...plot.layout.annotations ?? []];
  const labels = annotations.flatMap(({ sides }, index) => {
    const text = sides && plot.querySelector(`.annotation[data-index="${index}"] text`);
    return text ? [{ index, sides, text }] : [];
  });
  if (!labels.length) return;
  const obstacles = obstaclesIn(plot, labels.map((label) => label.text));
  for (const { index, sides, text } of labels) {
    const start = boxOf(text);
    const { box, gap } = cheapestPlace(start, sides, obstacles, plot.layout);
    obstacles.push({ ...box, cost: COST.text });
    const [across, down] = [box.x - start.x, box.y - start.y];
    const move = gap > LEADER_LINE_GAP
      ? { ax: across, ay: down, showarrow: true, arrowhead: 0, arrowwidth: 1, standoff: 5 }
      : { xshift: across, yshift: -down };
    annotations[index] = { ...annotations[index], ...move };
  }
  return Plotly.relayout(plot, { annotations });
}

function cheapestPlace(start, preferredSides, obstacles, { width, height, font }) {
  const sides = [...new Set([...preferredSides, ...Object.keys(SIDES)])];
  const inside = (middle, size, room) =>
    Math.min(Math.max(middle, size / 2 + EDGE), room - size / 2 - EDGE);
  const texts = obstacles.filter(({ cost }) => cost === COST.text);
  let best = { cost: Infinity };
  for (const gap of GAPS) {
    for (const [rank, side] of sides.entries()) {
      const [across, down] = SIDES[side];
      // At a corner, the label begins right above or below its point.
      const sideways = (down ? 0 : gap * font.size) + start.width / 2;
      const box = {
        ...start,
        x: inside(start.x + across * sideways, start.width, width),
        y: inside(start.y + down * (gap * font.size + start.height / 2), start.height, height),
      };
      let cost = gap * COST.em + rank * COST.side;
      for (const obstacle of obstacles) if (touches(box, obstacle)) cost += obstacle.cost;
      const halfway = { x: (start.x + box.x) / 2, y: (start.y + box.y) / 2, width: 0, height: 0 };
      if (gap > LEADER_LINE_GAP && texts.some((text) => touches(halfway, text))) {
        cost += COST.textUnderLeaderLine;
      }
      if (cost < best.cost) best = { box, gap, cost };
    }
  }
  return best;
}

/** Words side by side need more space between them than lines of text do. */
const touches = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + 4 &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + 1;

function obstaclesIn(plot, labelTexts) {
  const all = (selector) => [...plot.querySelectorAll(selector)];
  const texts = all("text").filter((text) => text.textContent && !labelTexts.includes(text));
  const lines = all(".js-line, .annotation-arrow-g path");
  return [
    ...texts.map((text) => ({ ...boxOf(text), cost: COST.text })),
    ...all(".point").map((mark) => ({ ...boxOf(mark), cost: COST.mark })),
    ...lines.filter((line) => parseFloat(line.style.strokeWidth)).flatMap(piecesOf),
  ];
}

function piecesOf(line) {
  const toPlot = line.getCTM();
  const length = Math.ceil(line.getTotalLength() / PIECE_OF_LINE);
  return Array.from({ length }, (_, step) => {
    const { x, y } = line.getPointAtLength(step * PIECE_OF_LINE).matrixTransform(toPlot);
    return { x, y, width: 0, height: 0, cost: COST.pieceOfLine };
  });
}

/** A box is its size and its middle, in pixels from the top left corner of the plot. */
function boxOf(part) {
  const { left, top, width, height } = part.getBoundingClientRect();
  const plot = part.ownerSVGElement.getBoundingClientRect();
  return { x: left - plot.left + width / 2, y: top - plot.top + height / 2, width, height };
}
