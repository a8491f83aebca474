// The names on a map whose marks are whole texts: those of its regions, and of what was typed.

import { addName, sizeOf } from "./map-labels.js";

/** Short enough to stand beside a mark in the middle of the pane. */
export function briefly(text, { size, look }) {
  const [letters, most] = [[...text], Math.min(Math.floor(size.width / look.em), 36)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("").trim()}…` : text;
}

export function nameTyped({ texts, words }, scene) {
  const { x, y, alpha, leading, room, look: { em, family } } = scene;
  const style = { size: em * 0.84, weight: 700, family, colour: "ink" };
  const shown = texts.typed.filter((text) => alpha[text] && !leading.includes(text));
  for (const text of shown) room.take([x[text], y[text], 0, 0], em / 2);
  for (const text of shown) {
    const name = briefly(words[text], scene);
    const distances = [0.7, 1.8, 3, 4.5, 6.5].map((gap) => gap * em);
    const found = room.beside(x[text], y[text], sizeOf(name, style), distances);
    if (found) addName(scene, text, name, style, found, 1);
  }
}

/** The largest regions come first, and the others appear as a zoom makes room for them. */
export function nameRegions({ texts, pick, region }, { run, size, view, room, labels, look }) {
  const [colour, weight] = pick || region.length || texts.typed.length
    ? ["muted", 400]
    : ["ink", 600];
  const style = { size: look.em * 0.86, weight, family: look.family, colour };
  for (const { name, x, y } of texts.regions[run]) {
    const [width, height] = sizeOf(name, style);
    const across = size.width / 2 + (x - view.x) * view.scale;
    const down = size.height / 2 - (y - view.y) * view.scale;
    if (across < 0 || across > size.width) continue;
    const left = Math.min(Math.max(across - width / 2, 3), size.width - width - 3);
    const box = [-0.5, -1.5, 0.5].map((lines) => [left, down + lines * height, width, height])
      .find((box) => room.isFree(box));
    if (!box) continue;
    labels.push({ text: name, style, box });
    room.take(box, look.em * 0.2);
  }
}
