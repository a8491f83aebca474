// A map beside its control, drawn from the description in data-maps and the zoom in the data-zoom
// around it. What a person does with it is announced as a change to the address.
//
// An exported file carries this and what it imports, so none of them may need the server.

import { announce } from "./dom.js";
import { MapPane } from "./map-pane.js";
import { encloses, packRows } from "./map-region.js";
import { isInView, scenesOf, wordAt } from "./map-scene.js";
import { edgesOf, isSame, partWay, shifted, viewOf, within } from "./map-views.js";

const FLIGHT_MILLISECONDS = 650;
const STEP_MILLISECONDS = 180;
const SETTLE_MILLISECONDS = 250;
const ZOOM_NAMES = { real: "map", shuffled: "control" };

const pairs = new WeakMap();
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");
const eachPair = (act) => [...document.querySelectorAll("[data-maps]")].map(pairOf).forEach(act);
matchMedia("(prefers-color-scheme: dark)").onchange = () => eachPair((pair) => pair.refit());
document.addEventListener("page-leaving", () => eachPair((pair) => pair.drop()));

export function pairOf(root) {
  if (!pairs.has(root)) pairs.set(root, new MapPair(root));
  return pairs.get(root);
}

class MapPair {
  constructor(root) {
    this.root = root;
    this.all = [...root.querySelectorAll(".word-map")].map((box, at) =>
      new MapPane(box, this.actionsOn(at))
    );
    this.held = null; // the views of a gesture that the address has yet to follow
    this.glides = {};
    const resizes = new ResizeObserver(() => this.refit());
    for (const pane of this.all) resizes.observe(pane.box);
  }

  /** A gesture that the address has yet to follow must not call back a visitor who is leaving. */
  drop() {
    clearTimeout(this.settling);
    this.isShifting = false;
  }

  /** After the page has been brought up to date. */
  update() {
    if (!this.isShifting) this.held = null;
    const [before, now] = [this.map, performance.now()];
    if (this.described !== this.root.dataset.maps) {
      this.described = this.root.dataset.maps;
      this.map = JSON.parse(this.described);
      if (before?.words.join() !== this.map.words.join()) this.renumber(before);
    } else if (this.map.is_live) return;
    // Training's next frame is likely to take as long to come as this one did.
    const wait = this.map.is_live ? Math.min((now - this.updated) * 1.15, 2500) : null;
    this.updated = now;
    this.measure();
    this.glide("view", wait ?? FLIGHT_MILLISECONDS, wait === null);
    if (this.map !== before && !this.frame) {
      this.glide("points", wait ?? FLIGHT_MILLISECONDS, wait === null);
    }
  }

  /** Shows a frame of the training's history in place of the described one, or ends that. */
  showFrame(frame, milliseconds) {
    if (["at", "runs", "isPlaying"].every((key) => frame?.[key] === this.frame?.[key])) return;
    this.frame = frame;
    if (this.map) ["points", "view"].forEach((part) => this.glide(part, milliseconds, false));
  }

  /** Words that two descriptions share fly from their old places to their new ones. */
  renumber(before) {
    const old = new Map(before?.words.map((word, at) => [word, at]));
    const sources = this.map.words.map((word) => old.get(word));
    for (const pane of this.all) {
      const [from, to] = [pane.points, this.map.runs[pane.run]];
      const axis = (name) => sources.map((source, at) => from[name][source] ?? to[name][at]);
      pane.points = from && { x: axis("x"), y: axis("y") };
      pane.scene = null;
    }
    delete this.glides.points;
  }

  measure() {
    for (const pane of this.all) pane.measure();
    this.panes = this.all.filter((pane) => pane.size.width && pane.size.height);
    const style = getComputedStyle(this.root);
    const colour = (name) => style.getPropertyValue(name.replace(/^var\(|\)$/g, "")).trim();
    const named = ["card", "ink", "muted", "faint", "edge", "accent"];
    const colours = Object.fromEntries(named.map((name) => [name, colour(`--${name}`)]));
    colours.kinds = this.map.kinds.map((kind) => colour(kind.colour));
    this.look = { em: parseFloat(style.fontSize), family: style.fontFamily, colours };
    this.zooms = JSON.parse(this.root.closest("[data-zoom]").dataset.zoom);
  }

  refit() {
    if (!this.map || !this.root.isConnected) return;
    this.measure();
    this.schedule();
  }

  /** Goes from what is shown to what should be. */
  glide(part, milliseconds, isEased) {
    const from = new Map(this.all.map((pane) => [pane, pane[part]]));
    const isInstant = isCalm.matches || !milliseconds || !from.get(this.all[0]);
    this.glides[part] = !isInstant && { from, start: performance.now(), milliseconds, isEased };
    this.schedule();
  }

  schedule() {
    this.all[0].canvas.toggleAttribute("data-moving", true);
    this.request ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.request = null;
    if (!this.root.isConnected || !this.panes.length) return;
    const { map, look, panes } = this;
    const [pointsShare, viewsShare] = ["points", "view"].map((part) => this.shareOf(part));
    const targets = panes.map((pane) => this.pointsOf(pane));
    const views = this.held ?? panes.map((pane, at) => this.addressedView(pane, targets[at]));
    const isWhole = this.isWhole(views);
    const canShift = !map.is_live; // each live frame has its own axes, so a zoom would drift

    const framed = panes.map((pane, at) => {
      const from = (part) => this.glides[part].from.get(pane);
      const points = pointsShare < 1
        ? between(from("points"), targets[at], pointsShare)
        : targets[at];
      pane.view = viewsShare < 1 ? partWay(from("view"), views[at], viewsShare) : views[at];
      const corners = pane.corners(look, isWhole, canShift);
      return { run: pane.run, size: pane.size, view: pane.view, points, corners };
    });
    const isGliding = pointsShare < 1 || viewsShare < 1;
    const isMoving = Boolean(isGliding || this.isShifting);
    const moment = { step: this.frame?.step ?? map.step, frame: this.frame?.at ?? map.frame };
    // At rest the words are laid out afresh, so that one address always gives one picture.
    const keepsWords = isMoving || map.is_live || this.frame?.isPlaying;
    const before = keepsWords && panes.map((pane) => pane.scene);
    const scenes = scenesOf(map, framed, moment, look, before);
    panes.forEach((pane, at) => {
      if (this.outline?.pane === pane) scenes[at].lines.push(this.outline.line);
      pane.show(map, scenes[at], framed[at].points, { ...moment, isWhole, canShift, isMoving });
      if (isMoving) pane.point();
    });
    if (isGliding) this.schedule();
  }

  shareOf(part) {
    const glide = this.glides[part];
    const share = glide ? Math.min((performance.now() - glide.start) / glide.milliseconds, 1) : 1;
    return glide?.isEased ? share * share * (3 - 2 * share) : share;
  }

  pointsOf({ run }) {
    const { map, frame } = this;
    if (!frame) return map.runs[run];
    const along = (name, axis) => {
      const places = frame.runs[run][name][frame.at];
      return map.words.map((word, at) =>
        places[frame.index.get(word)] ?? map.paths[at]?.[run][frame.at][axis] ?? 0
      );
    };
    return { x: along("x", 0), y: along("y", 1) };
  }

  get whole() {
    return viewOf(this.map.whole, this.panes[0].size);
  }

  isWhole(views = this.views) {
    return views.every((view) => isSame(view, this.whole));
  }

  /** Where the views are, or are on their way to. */
  get views() {
    return this.held ?? this.panes.map((pane) => this.addressedView(pane, this.pointsOf(pane)));
  }

  addressedView({ run, size }, points) {
    const { map: { pick, is_live }, zooms, whole } = this;
    const edges = !is_live && (zooms[ZOOM_NAMES[run]] ?? zooms.map);
    if (edges) return within(viewOf(edges, size), whole, size);
    if (!pick?.span) return whole;
    const scale = Math.min(size.width, size.height) / pick.span;
    return { x: points.x[pick.word], y: points.y[pick.word], scale };
  }

  /** The `zoom=` values for these views. With a picked word, none would mean "follow it". */
  zoomOf(views, hasPick) {
    if (this.isWhole(views) && !hasPick) return [];
    const named = views.map((view, at) => {
      const { run, size } = this.panes[at];
      return [ZOOM_NAMES[run], ...edgesOf(view, size)].join("_");
    });
    return isSame(views[0], views[views.length - 1]) ? named.slice(0, 1) : named;
  }

  /** The address follows once the gesture rests. */
  hold(views, milliseconds = 0) {
    clearTimeout(this.settling);
    Object.assign(this, { held: views, isShifting: true });
    this.glide("view", milliseconds, true);
  }

  settle() {
    clearTimeout(this.settling);
    if (!this.isShifting) return;
    this.settling = setTimeout(() => {
      this.isShifting = false;
      this.schedule();
      this.change({ zoom: this.zoomOf(this.held, this.map.pick?.span) });
    }, SETTLE_MILLISECONDS);
  }

  change(changes) {
    announce(this.root, "view-change", changes);
  }

  actionsOn(at) {
    const pane = () => this.all[at];
    const canShift = () => !this.map.is_live;
    const moved = (shift) =>
      this.views.map((view) => within(shifted(view, shift, this.whole), this.whole, pane().size));
    const goTo = (views, milliseconds) => {
      this.hold(views, milliseconds);
      this.settle();
    };
    return {
      canShift,
      isWhole: () => this.isWhole(),
      tool: (isShifted) => {
        const { tool = null } = this.root.dataset;
        return tool === "move" && isShifted ? "lasso" : tool ?? "move";
      },
      shift: (shift) => canShift() && this.hold(moved(shift)),
      settle: () => this.settle(),
      step: (shift) => goTo(moved(shift), STEP_MILLISECONDS),
      showWhole: () => goTo(this.panes.map(() => this.whole), FLIGHT_MILLISECONDS),
      hover: (place) => {
        const word = place && pane().scene ? wordAt(pane().scene, ...place) : undefined;
        for (const each of this.panes ?? []) each.point(word);
      },
      pick: (place) => {
        const word = pane().scene ? wordAt(pane().scene, ...place) : undefined;
        for (const each of this.panes) each.point(word);
        if (!this.root.dataset.tool || (word === undefined && !this.map.pick)) return;
        const zoom = this.zoomOf(this.views, word !== undefined);
        const { texts, rows, words } = this.map;
        if (!texts) this.change({ word: words[word] ?? null, zoom });
        else if (!(rows[word] < 0)) this.change({ row: rows[word] ?? null });
      },
      outline: (points) => {
        const line = points &&
          { points: [...points, points[0]], colour: "ink", width: 1.5, dashed: true };
        this.outline = line && { pane: pane(), line };
        this.schedule();
      },
      select: (outline) => {
        if (!this.root.dataset.tool) return;
        const { inView, leading, x, y } = pane().scene;
        const chosen = [...new Set([...inView, ...leading])]
          .filter((word) => !this.map.texts || (word < this.map.mapped && this.map.rows[word] >= 0))
          .filter((word) => encloses(outline, x[word], y[word]));
        const region = packRows(chosen.map((word) => this.map.rows[word])) || null;
        // Where they scatter to is the point, so none may be out of view in the other map.
        const isSeen = ({ scene }) => chosen.every((word) => isInView(scene, word));
        const zoom = this.zoomOf(this.panes.map(() => this.whole), this.map.pick?.span);
        this.change(this.panes.every(isSeen) ? { region } : { region, zoom });
      },
    };
  }
}

function between(from, to, share) {
  const along = (axis) =>
    to[axis].map((end, at) => from[axis][at] + (end - from[axis][at]) * share);
  return { x: along("x"), y: along("y") };
}
