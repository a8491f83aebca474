// Turns a map's description into what each pane shows, in pixels: marks, lines and words.
// The canvas and a saved picture are both drawn from this.

import { addName, Occupancy, sizeOf } from "./map-labels.js";
import { briefly, nameRegions, nameTyped } from "./map-texts.js";

const ALPHA = { faint: 0.32, usual: 0.72 };
const TEXTS_NAMED_UNDER = 0.6;
const FEWEST_NAMES = 12;
const ROOM_FOR_A_WORD = 9; // in square ems: with this much for each mark, all are offered a name
const UNFAMILIAR_NAMED_UNDER = 3; // times as crowded as that
const TYPED_LARGE_UNDER = 0.5;

/**
 * `panes` have a run, a size, a view, the words' x and y, and the corners that their buttons take.
 * `before` is the scenes of the last frame, if the map is moving: their words keep their places.
 */
export function scenesOf(map, panes, moment, look, before) {
  const scenes = panes.map((pane) => marksOf(map, pane, moment, look));
  const { width, height } = panes[0].size;
  const spacingAmong = (count) => Math.sqrt(width * height / Math.max(count, 1));
  const most = (counted) => Math.max(...scenes.map(({ inView }) => inView.filter(counted).length));
  const radiusFor = (spacing) =>
    Math.round(Math.min(Math.max(spacing * 0.21, 1.3), look.em * 0.3) * 4) / 4;
  // A few words with a class stand out from thousands without one, and so do a region's.
  const spacing = spacingAmong(most(() => true));
  const ofBold = (spacing + spacingAmong(most((at) => !map.kinds[map.kind_of[at]].is_faint))) / 2;
  const ofRegion = (spacing + spacingAmong(map.region.length)) / 2;
  const ofKinds = map.kinds.map((kind) => radiusFor(kind.is_faint ? spacing : ofBold));
  const radii = map.kind_of.map((kind) => ofKinds[kind]);
  for (const word of map.region) radii[word] = Math.max(radii[word], radiusFor(ofRegion));
  for (const text of map.texts?.typed ?? []) radii[text] = look.em * 0.5;
  const fill = (ROOM_FOR_A_WORD * look.em ** 2) / spacing ** 2;
  for (const scene of scenes) {
    scene.radii = radii;
    if (map.ends.length) nameAxes(map, scene, look);
    if (map.pick) showPick(map, scene, moment, look);
    if (map.texts) { for (const name of [nameTyped, nameRegions]) name(map, scene); }
  }
  // Whole texts are too long to name in a crowd, where the regions' names do instead.
  if (!map.texts || fill < TEXTS_NAMED_UNDER) nameWords(map, scenes, look, fill, before);
  return scenes;
}

/** Tells which words have a mark: the map's own, unless their class is hidden, and a region's. */
export function hasMarkOn({ mapped, kinds, kind_of, region }) {
  const chosen = new Set(region);
  return (word) => (word < mapped && !kinds[kind_of[word]].hidden) || chosen.has(word);
}

export const isInView = ({ x, y, size }, word) =>
  x[word] >= 0 && x[word] <= size.width && y[word] >= 0 && y[word] <= size.height;

const nameOf = (map, word, scene) => map.texts ? briefly(map.words[word], scene) : map.words[word];

function marksOf(map, { run, size, view, points, corners }, moment, look) {
  const count = map.words.length;
  const [x, y, alpha] = [0, 0, 0].map(() => new Float32Array(count));
  const [from, neighbours] = neighboursAt(map, run, moment.step);
  const leading = map.pick ? [map.pick.word, ...neighbours] : [];
  const typed = map.texts?.typed ?? [];
  const isDimmed = map.region.length > 0;
  const [inView, hasMark, places] = [[], hasMarkOn(map), { x, y, size }];
  for (let word = 0; word < count; word++) {
    x[word] = size.width / 2 + (points.x[word] - view.x) * view.scale;
    y[word] = size.height / 2 - (points.y[word] - view.y) * view.scale;
    if (!hasMark(word) || !isInView(places, word)) continue;
    const usual = map.kinds[map.kind_of[word]].is_faint ? ALPHA.faint : ALPHA.usual;
    alpha[word] = usual / (isDimmed ? 4 : map.pick || typed.length ? 2 : 1);
    inView.push(word);
  }
  for (const word of [...map.region, ...typed]) if (alpha[word]) alpha[word] = 1;
  const room = new Occupancy(size);
  for (const corner of corners) room.take(corner);
  const scene = {
    run,
    size,
    view,
    x,
    y,
    alpha,
    inView,
    leading,
    room,
    look,
    labels: [],
    lines: [],
  };
  return Object.assign(scene, { isStale: from !== null && from !== moment.step });
}

/** The last stored step up to this one, and the picked word's neighbours then. */
function neighboursAt({ pick }, run, step) {
  const stored = pick?.neighbours.filter(([from], at) => !at || from <= step).pop();
  return stored ? [stored[0], stored[1][run]] : [null, []];
}

function nameAxes({ ends }, scene, { em, family }) {
  const { size: { width, height }, view, room } = scene;
  const [x, y] = [width / 2 - view.x * view.scale, height / 2 + view.y * view.scale];
  for (const points of [[[0, y], [width, y]], [[x, 0], [x, height]]]) {
    scene.lines.push({ points, colour: "edge", width: 1, dashed: true });
  }
  const style = { size: em * 0.95, weight: 700, family, colour: "accent" };
  const [from, to, bottom, upper] = ends.map((end) => {
    const letters = [...end];
    while (letters.length > 2 && sizeOf(letters.join(""), style)[0] > width * 0.36) {
      letters.splice(-2, 2, "…");
    }
    return letters.join("");
  });
  [`← ${from}`, `${to} →`, `↓ ${bottom}`, `↑ ${upper}`].forEach((text, end) => {
    const [across, down] = sizeOf(text, style);
    const left = [5, width - across - 5][end] ?? (width - across) / 2;
    const top = end < 2 ? (height - down) / 2 : end === 2 ? height - down - 3 : 3;
    scene.labels.push({ text, style, box: [left, top, across, down] });
    room.take([left, top, across, down], 2);
  });
}

function showPick(map, scene, moment, { em, family }) {
  const { run, x, y, leading, room, size, view } = scene;
  const [picked, ...neighbours] = leading;
  const placeOf = (word) => [x[word], y[word]];
  const path = (map.paths[picked]?.[run] ?? []).slice(0, moment.frame).map((place) => [
    size.width / 2 + (place[0] - view.x) * view.scale,
    size.height / 2 - (place[1] - view.y) * view.scale,
  ]);
  scene.lines.push({ points: [...path, placeOf(picked)], colour: "edge", width: 1 });
  for (const word of neighbours) {
    const points = [placeOf(picked), placeOf(word)];
    scene.lines.push({ points, colour: "accent", width: em / 12, dashed: scene.isStale });
  }
  scene.leadingRadii = leading.map((word) => em * (word === picked ? 0.44 : 0.28));
  leading.forEach((word, at) => room.take([x[word], y[word], 0, 0], scene.leadingRadii[at]));
  leading.forEach((word, at) => {
    if (!isInView(scene, word)) return;
    const style = {
      size: em * (at || map.texts ? 0.84 : 1.1),
      weight: at ? 600 : 700,
      family,
      colour: "ink",
    };
    const distances = [3, em, em * 2.2, em * 3.6].map((gap) => gap + scene.leadingRadii[at]);
    // A text's nearest are numbered, as they are in the list under the map.
    const text = map.texts && at ? String(at) : nameOf(map, word, scene);
    const found = room.beside(x[word], y[word], sizeOf(text, style), distances);
    if (found) addName(scene, word, text, style, found, 1);
  });
}

/** A word is named only if it finds room in every pane that has it in view. */
function nameWords(map, scenes, { em, family }, fill, before) {
  const isSparse = fill <= 1;
  const margin = isSparse ? 0.5 : Math.min(fill * 0.03 + 0.08, 0.28) * em * (map.pick ? 3 : 1);
  const plain = { size: em * (fill < 0.3 ? 0.92 : 0.78), weight: 400, family, colour: "ink" };
  const quiet = { ...plain, colour: "muted" };
  const large = { ...plain, size: em * (fill < TYPED_LARGE_UNDER / 2 ? 1.3 : 1.05), weight: 600 };
  const typed = new Set(fill < TYPED_LARGE_UNDER ? map.typed : []);
  const { radii } = scenes[0];
  const distances = isSparse ? [3, em, em * 2] : [2];
  const markOf = ({ x, y }, word) => [x[word], y[word], 0, 0];
  // With room for all, no word may take the place of a mark that has yet to be named.
  for (const scene of isSparse ? scenes : []) {
    for (const word of scene.inView) scene.room.take(markOf(scene, word), radii[word]);
  }
  // In a crowd, other words keep off the lines from a picked word to its neighbours.
  for (const { leading: [picked, ...others], room, x, y } of isSparse ? [] : scenes) {
    for (const word of others) room.takeLine([x[picked], y[picked]], [x[word], y[word]]);
  }
  const sides = scenes.map((_, at) =>
    new Map(before?.[at]?.labels.map(({ word, side }) => [word, side]))
  );
  const named = new Set(map.texts?.typed);

  /** `isKnot` sets a name well away from its mark, at the end of a line. */
  function offer(word, isKnot = false, style = plain) {
    if (word === undefined || named.has(word)) return;
    const needs = (scene) => scene.alpha[word] && !scene.leading.includes(word);
    const isCovered = (scene) => needs(scene) && scene.room.isTakenAt(scene.x[word], scene.y[word]);
    if (!scenes.some(needs) || (!isSparse && !isKnot && scenes.some(isCovered))) return;
    const text = nameOf(map, word, scenes[0]);
    const size = sizeOf(text, style);
    // Close to a large word, a ring would be read as one of its letters.
    const clear = radii[word] + (style === large ? em * 0.4 : 0);
    const away = (isKnot ? [2, em * 2.5, em * 4.5] : distances).map((gap) => gap + clear);
    const places = [];
    for (const [at, scene] of scenes.entries()) {
      if (!needs(scene)) continue;
      const options = { sides: isSparse || isKnot ? 8 : 4, usual: sides[at].get(word) };
      const found = scene.room.beside(scene.x[word], scene.y[word], size, away, options);
      if (!found) return;
      places.push([scene, found]);
    }
    named.add(word);
    for (const [scene, found] of places) {
      const isQuiet = scene.alpha[word] < ALPHA.usual - 0.01;
      addName(scene, word, text, isQuiet && style === plain ? quiet : style, found, margin);
      scene.room.take(markOf(scene, word), radii[word]);
      scene.alpha[word] = isQuiet ? ALPHA.usual : 1;
    }
  }

  const passed = new Set(fill < UNFAMILIAR_NAMED_UNDER ? [] : map.unfamiliar);
  const others = map.region.length && !isSparse
    ? []
    : [...map.words.keys()].filter((word) => !passed.has(word));
  // One that finds no room in large type is offered again with the rest.
  for (const word of typed) offer(word, false, large);
  const inTurn = [...sides.flatMap((side) => [...side.keys()]), ...map.region, ...others];
  for (const word of inTurn) offer(word);
  // Before training, all the marks may lie in one knot that has no room around it.
  for (const word of inTurn.slice(0, FEWEST_NAMES * 5)) {
    if (named.size < FEWEST_NAMES) offer(word, true);
  }
}

/** The word whose name or mark is at this point of a scene. */
export function wordAt(scene, x, y) {
  const holds = ({ word, box: [left, top, width, height] }) =>
    word !== undefined && x >= left && x <= left + width && y >= top && y <= top + height;
  let [found, least] = [scene.labels.find(holds)?.word, scene.look.em];
  if (found !== undefined) return found;
  for (const word of [...scene.leading, ...scene.inView]) {
    const distance = Math.hypot(scene.x[word] - x, scene.y[word] - y);
    if (distance < least) [found, least] = [word, distance];
  }
  return found;
}
