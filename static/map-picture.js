// A scene as a picture to keep, under its title and above its key.

import { download } from "./chart-saving.js";
import { baselineOf, sizeOf } from "./map-labels.js";
import { forEachMark, HALO, leadingMarks, SHAPES } from "./map-paint.js";

const PNG_WIDTH = 1800; // at least

export function saveScene(map, scene, headings, name, format) {
  const picture = pictureOf(map, scene, headings);
  const svg = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  if (format === "svg") return download(svg, `${name}.svg`);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  image.onload = () => {
    const scale = Math.ceil(PNG_WIDTH / image.width);
    const [width, height] = [image.width * scale, image.height * scale];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    canvas.toBlob((png) => download(png, `${name}.png`));
    URL.revokeObjectURL(image.src);
  };
}

function node(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  }
  for (const child of children.flat()) made.append(child);
  return made;
}

function pictureOf(map, scene, headings) {
  const { size: { width, height }, look: { em, family, colours } } = scene;
  const mark = (kind, x, y, radius, more) =>
    node("path", {
      d: SHAPES[map.kinds[kind].shape],
      transform: `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${radius.toFixed(2)})`,
      fill: colours.kinds[kind],
      ...more,
    });
  const text = (words, { size, weight, colour }, x, top, more) => {
    const font = { "font-size": size, "font-weight": weight, fill: colours[colour] };
    return node("text", {
      x,
      y: top + baselineOf(words, { size, weight, family }),
      ...font,
      ...more,
    }, words);
  };

  const small = { size: em * 0.8, weight: 400, family, colour: "muted" };
  const above = headings.map((heading, line) => {
    const style = line ? small : { ...small, weight: 600, colour: "ink" };
    const size = style.size * Math.min((width - em) / sizeOf(heading, style)[0], 1);
    return text(heading, { ...style, size }, em / 2, em * (0.5 + line * 1.2));
  });
  const key = [];
  let [x, y] = [em, height + em * 3.6];
  for (const [kind, { name, hidden }] of map.kinds.entries()) {
    if (hidden) continue;
    const needs = sizeOf(name, small)[0] + em * 1.6;
    if (x + needs > width + em) [x, y] = [em, y + em * 1.2];
    key.push(mark(kind, x, y + em * 0.45, em * 0.28), text(name, small, x + em * 0.55, y));
    x += needs;
  }
  const plot = node("svg", { y: em * 3, width, height }, partsOf(scene, map, mark, text));
  const frame = {
    y: em * 3,
    x: 0.5,
    width: width - 1,
    height,
    fill: "none",
    stroke: colours.faint,
  };
  const whole = { width: Math.ceil(width), height: Math.ceil(y + em * 1.5) };
  const paper = node("rect", { ...whole, fill: colours.card });
  return node(
    "svg",
    { ...whole, "font-family": family },
    paper,
    above,
    plot,
    node("rect", frame),
    key,
  );
}

function partsOf(scene, map, mark, text) {
  const { x, y, alpha, radii, look: { colours } } = scene;
  const parts = [];
  forEachMark(map, scene, (word) => {
    const kind = map.kind_of[word];
    parts.push(mark(kind, x[word], y[word], radii[word], { class: "point", opacity: alpha[word] }));
  });
  for (const { points, colour, width, dashed } of scene.lines) {
    const stroke = { stroke: colours[colour], "stroke-width": width, fill: "none" };
    const listed = points.flat().map((pixels) => pixels.toFixed(1)).join(" ");
    parts.push(
      node("polyline", { points: listed, ...stroke, "stroke-dasharray": dashed ? "4 3" : "none" }),
    );
  }
  for (const { word, radius } of leadingMarks(scene)) {
    const edge = { stroke: colours.ink, "stroke-width": 1.5 / radius, "paint-order": "stroke" };
    parts.push(mark(map.kind_of[word], x[word], y[word], radius, edge));
  }
  const halo = { stroke: colours.card, "stroke-width": HALO * 2, "stroke-linejoin": "round" };
  for (const { text: words, style, box } of scene.labels) {
    parts.push(text(words, style, box[0], box[1], { ...halo, "paint-order": "stroke" }));
  }
  return parts;
}
