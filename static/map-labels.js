// Finds room for words beside their marks, so that none covers another.

const CELL = 2; // pixels
// Right, left, above and below the mark, and then its corners.
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, 1], [-1, -1], [1, 1]];

/** Which parts of a pane are taken. A box is [left, top, width, height]. */
export class Occupancy {
  constructor({ width, height }) {
    Object.assign(this, { width, height, columns: Math.ceil(width / CELL) + 1 });
    this.cells = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  isTakenAt(x, y) {
    return this.cells[(y / CELL | 0) * this.columns + (x / CELL | 0)] === 1;
  }

  isFree([left, top, width, height]) {
    if (left < 2 || top < 1 || left + width > this.width - 2 || top + height > this.height - 1) {
      return false;
    }
    const [first, last] = [left / CELL | 0, (left + width) / CELL | 0];
    for (let row = top / CELL | 0; row <= (top + height) / CELL; row++) {
      const start = row * this.columns;
      for (let at = start + first; at <= start + last; at++) if (this.cells[at]) return false;
    }
    return true;
  }

  take([left, top, width, height], margin = 0) {
    const cell = (pixel, most) => Math.min(Math.max(pixel, 0), most) / CELL | 0;
    const [first, last] = [left - margin, left + width + margin].map((x) => cell(x, this.width));
    const end = cell(top + height + margin, this.height);
    for (let row = cell(top - margin, this.height); row <= end; row++) {
      this.cells.fill(1, row * this.columns + first, row * this.columns + last + 1);
    }
  }

  takeLine([x, y], [toX, toY]) {
    const length = Math.hypot(toX - x, toY - y);
    for (let along = 0; along < Math.min(length, this.width + this.height); along += CELL * 3) {
      this.take([x + (toX - x) * along / length, y + (toY - y) * along / length, 0, 0]);
    }
  }

  /** A free box of this size, at the first of the distances from a mark that has one. */
  beside(x, y, [width, height], distances, { sides = SIDES.length, usual = 0 } = {}) {
    for (const distance of distances) {
      for (let turn = 0; turn < sides; turn++) {
        const side = (usual + turn) % sides;
        const [across, down] = SIDES[side];
        const left = x + across * (distance + width / 2) - width / 2;
        const box = [left, y + down * (distance + height / 2) - height / 2, width, height];
        if (this.isFree(box)) return { box, side, isFar: distance > distances[0] };
      }
    }
    return null;
  }
}

/** Writes a name in the room that was found for it, with a line to its mark if that is far. */
export function addName(scene, word, text, style, { box, side, isFar }, margin) {
  scene.labels.push({ word, text, style, box, side });
  scene.room.take(box, margin);
  if (!isFar) return;
  const [x, y] = [scene.x[word], scene.y[word]];
  const nearest = (at, start, length) => Math.min(Math.max(at, start), start + length);
  const points = [[x, y], [nearest(x, box[0], box[2]), nearest(y, box[1], box[3])]];
  scene.lines.push({ points, colour: "muted", width: 0.7 });
}

const ruler = document.createElement("canvas").getContext("2d");
const measured = new Map();
let ruled;

/** A style is { size, weight, family }. */
export const fontOf = ({ size, weight, family }) => `${weight} ${size}px ${family}`;

/** Most words get the same height, so that they line up. Tall letters get all that they need. */
function measure(text, style) {
  const font = fontOf(style);
  if (!measured.has(font)) measured.set(font, new Map());
  const known = measured.get(font);
  if (!known.has(text)) {
    if (ruled !== font) ruler.font = ruled = font;
    const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = ruler.measureText(text);
    const ascent = Math.max(style.size * 0.86, actualBoundingBoxAscent);
    const descent = Math.max(style.size * 0.26, actualBoundingBoxDescent);
    known.set(text, { size: [width, ascent + descent], baseline: Math.round(ascent) });
  }
  return known.get(text);
}

export const sizeOf = (text, style) => measure(text, style).size;

/** How far below the top of its box a word is written. */
export const baselineOf = (text, style) => measure(text, style).baseline;
