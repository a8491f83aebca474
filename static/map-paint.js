// Draws a scene on a canvas.
//
// Without a GPU, each shape that a canvas draws has a price, and so has each outlined word. So
// marks are copied into the picture's pixels here, and each word is drawn once and then reused.

import { baselineOf, fontOf } from "./map-labels.js";

const KEPT_WORDS = 1200;
export const HALO = 1.5; // pixels of background around each letter

/** Outlines about as heavy as a circle of radius 1. They match `.dot` in the styles. */
export const SHAPES = {
  "circle": "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0Z",
  "circle-open": "M-.9 0A.9.9 0 0 0 .9 0A.9.9 0 0 0-.9 0ZM-.5 0A.5.5 0 0 1 .5 0A.5.5 0 0 1-.5 0Z",
  "square": "M-.88-.88H.88V.88H-.88Z",
  "triangle-up": "M0-1.3L1.25.9H-1.25Z",
  "triangle-down": "M0 1.3L1.25-.9H-1.25Z",
  "diamond": "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
  "cross": "M-.42-1.2H.42V-.42H1.2V.42H.42V1.2H-.42V.42H-1.2V-.42H-.42Z",
  "x":
    "M-.55-1.15L0-.6L.55-1.15L1.15-.55L.6 0L1.15 .55L.55 1.15L0 .6L-.55 1.15L-1.15 .55L-.6 0L-1.15-.55Z",
  "star": "M0-1.4L.4-.5L1.4-.4L.65.28L.87 1.25L0 .73L-.87 1.25L-.65.28L-1.4-.4L-.4-.5Z",
};

const [stamps, names, pictures] = [new Map(), new Map(), new WeakMap()];

export function paint(canvas, map, scene) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [scene.size.width * ratio, scene.size.height * ratio].map(Math.round);
  if (canvas.width !== width || canvas.height !== height || !pictures.has(canvas)) {
    pictures.set(Object.assign(canvas, { width, height }), new ImageData(width, height));
    // Stretched by a fraction of a pixel to fill its box, it would blur.
    Object.assign(canvas.style, {
      width: `${scene.size.width}px`,
      height: `${scene.size.height}px`,
    });
  }
  const context = canvas.getContext("2d");
  context.putImageData(withMarks(pictures.get(canvas), map, scene, ratio), 0, 0);

  const { colours } = scene.look;
  for (const { points, colour, width, dashed } of scene.lines) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x * ratio, y * ratio);
    context.setLineDash(dashed ? [4 * ratio, 3 * ratio] : []);
    Object.assign(context, { strokeStyle: colours[colour], lineWidth: width * ratio }).stroke();
  }
  context.setLineDash([]);
  for (const { word, radius } of leadingMarks(scene)) {
    const kind = map.kind_of[word];
    const outline = new Path2D(SHAPES[map.kinds[kind].shape]);
    const [scale, x, y] = [radius, scene.x[word], scene.y[word]].map((value) => value * ratio);
    context.setTransform(scale, 0, 0, scale, x, y);
    Object.assign(context, { strokeStyle: colours.ink, lineWidth: 1.5 / radius }).stroke(outline);
    Object.assign(context, { fillStyle: colours.kinds[kind] }).fill(outline);
  }
  context.resetTransform();
  for (const label of scene.labels) {
    const [left, top] = label.box.map((edge) => Math.round((edge - HALO * 2) * ratio));
    context.drawImage(drawnName(label, colours, ratio), left, top);
  }
}

/** The picked word comes last, to lie on top. */
export const leadingMarks = ({ leading, leadingRadii }) =>
  leading.map((word, at) => ({ word, radius: leadingRadii[at] })).reverse();

/** Kind by kind, with those that stand out last. */
export function forEachMark({ kinds, kind_of }, { inView, alpha }, visit) {
  const layers = Array.from({ length: kinds.length * 2 }, () => []);
  for (const word of inView) {
    layers[kind_of[word] + (alpha[word] < 1 ? 0 : kinds.length)].push(word);
  }
  for (const layer of layers) layer.forEach(visit);
}

function withMarks(picture, map, scene, ratio) {
  const { data, width, height } = picture;
  const { x, y, alpha, radii, look: { colours } } = scene;
  const pixels = new Uint32Array(data.buffer).fill(stampOf("square", colours.card, 2).colour);
  const ofKind = [];
  forEachMark(map, scene, (word) => {
    const [kind, radius] = [map.kind_of[word], radii[word] * ratio];
    if (ofKind[kind]?.radius !== radius) {
      ofKind[kind] = stampOf(map.kinds[kind].shape, colours.kinds[kind], radius);
    }
    const { colour, reach, cover } = ofKind[kind];
    const [left, top] = [(x[word] * ratio | 0) - reach, (y[word] * ratio | 0) - reach];
    // Red and blue share one multiplication, as there is room between them.
    const [outer, green] = [colour & 0xff00ff, colour & 0xff00];
    for (let at = 0; at < cover.length; at += 3) {
      const column = left + cover[at], row = top + cover[at + 1];
      if (column < 0 || row < 0 || column >= width || row >= height) continue;
      const own = cover[at + 2] * alpha[word] | 0, rest = 256 - own;
      const old = pixels[row * width + column];
      pixels[row * width + column] = 0xff000000 |
        ((outer * own + (old & 0xff00ff) * rest) >>> 8 & 0xff00ff) |
        ((green * own + (old & 0xff00) * rest) >>> 8 & 0xff00);
    }
  });
  return picture;
}

/** A mark's colour as a pixel, and the column, row and share of each pixel that it covers. */
function stampOf(shape, colour, radius) {
  const key = `${shape} ${colour} ${radius}`;
  if (stamps.has(key)) return stamps.get(key);
  const reach = Math.ceil(radius * 1.4);
  const side = reach * 2 + 1;
  const context = Object.assign(blank(side + 1, side), { fillStyle: colour });
  context.fillRect(side, 0, 1, 1);
  context.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  context.fill(new Path2D(SHAPES[shape]));
  const { data } = context.getImageData(0, 0, side, side);
  const cover = [];
  for (let at = 0; at < side * side; at++) {
    if (data[at * 4 + 3] > 8) cover.push(at % side, at / side | 0, data[at * 4 + 3] + 1);
  }
  const [pixel] = new Uint32Array(context.getImageData(side, 0, 1, 1).data.buffer);
  return stamps.set(key, { colour: pixel, radius, reach, cover: Int16Array.from(cover) }).get(key);
}

function drawnName({ text, style, box }, colours, ratio) {
  const key = [fontOf(style), colours[style.colour], ratio, text].join();
  if (names.has(key)) return names.get(key);
  if (names.size > KEPT_WORDS) names.clear();
  const context = blank(...box.slice(2).map((side) => Math.ceil((side + HALO * 4) * ratio)));
  context.scale(ratio, ratio);
  Object.assign(context, {
    font: fontOf(style),
    fillStyle: colours[style.colour],
    strokeStyle: colours.card,
    lineWidth: HALO * 2,
    lineJoin: "round",
  });
  context.strokeText(text, HALO * 2, HALO * 2 + baselineOf(text, style));
  context.fillText(text, HALO * 2, HALO * 2 + baselineOf(text, style));
  return names.set(key, context.canvas).get(key);
}

function blank(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", { willReadFrequently: true });
}
