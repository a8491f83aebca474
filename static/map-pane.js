// One of a pair's two maps: its canvas, its buttons, its menu, and the note under the pointer.

import { fileName, saveRows, savingMenu, showRows, subjectOf } from "./chart-saving.js";
import { element } from "./dom.js";
import { readGestures, ZOOM_STEP } from "./map-gestures.js";
import { paint } from "./map-paint.js";
import { saveScene } from "./map-picture.js";
import { hasMarkOn } from "./map-scene.js";

const KEYS = "Plus and minus zoom, the arrows move, and 0 shows it whole.";
const CHOOSING = "Enter chooses all in view.";

export class MapPane {
  /** `actions` are what gestures and buttons ask of the pair. */
  constructor(box, actions) {
    this.box = box;
    this.run = box.id.replace("map-", "");
    this.canvas = element("canvas", { tabIndex: 0 });
    this.canvas.setAttribute("role", "img");
    this.hint = element("div", { className: "hint", hidden: true }, element("span"));
    const button = (text, title, onclick) =>
      element("button", { type: "button", title, ariaLabel: title, onclick }, text);
    this.whole = element("button", { type: "button", onclick: actions.showWhole }, "Whole map");
    this.buttons = element(
      "div",
      { className: "zooming" },
      button("+", "Zoom in", () => actions.step({ factor: ZOOM_STEP })),
      button("−", "Zoom out", () => actions.step({ factor: 1 / ZOOM_STEP })),
      this.whole,
    );
    const menu = savingMenu({
      table: () => showRows(this.title, this.rows()),
      csv: () => saveRows(fileName(subjectOf(box), this.title), this.rows()),
      picture: (format) => this.save(format),
    });
    box.append(this.canvas, menu, this.buttons, this.hint);
    readGestures(this.canvas, actions);
  }

  /** Reads the page's layout, which is too slow to do in every frame. */
  measure() {
    const { width, height } = this.box.getBoundingClientRect();
    const inside = (length) => Math.max(Math.floor(length - 2 * this.box.clientLeft), 0);
    this.size = { width: inside(width), height: inside(height) };
  }

  /** The places of the buttons and the menu, where no word is written. */
  corners({ em }, isWhole, canShift) {
    const buttons = canShift ? em * (isWhole ? 4.2 : 10.4) : 0;
    const { width, height } = this.size;
    return [[0, height - em * 2.2, buttons, em * 2.2], [width - em * 1.8, 0, em * 1.8, em * 1.4]];
  }

  show(map, scene, points, { step, isWhole, canShift, isMoving }) {
    Object.assign(this, { map, scene, points, step, isWhole });
    paint(this.canvas, map, scene);
    const flags = { "data-zoomed": !isWhole, "data-moving": isMoving };
    for (const [name, is] of Object.entries(flags)) this.canvas.toggleAttribute(name, is);
    if (this.buttons.hidden === canShift) this.buttons.hidden = !canShift;
    if (this.whole.hidden !== isWhole) {
      if (document.activeElement === this.whole) this.canvas.focus({ preventScroll: true });
      this.whole.hidden = isWhole;
    }
    const keys = [canShift && KEYS, this.box.closest("[data-tool]") && CHOOSING].filter(Boolean);
    const said = `${this.title}. ${keys.join(" ")} The menu after it gives its numbers.`;
    if (this.canvas.getAttribute("aria-label") !== said) {
      this.canvas.setAttribute("aria-label", said);
    }
  }

  get title() {
    const { map, step } = this;
    const when = step === null ? "" : ` at step ${step.toLocaleString("en")}`;
    const hidden = map.kinds.filter((kind) => kind.hidden).map((kind) => kind.name).join(", ");
    return `${map.title}${when}${hidden && ` (without ${hidden})`}, ${map.runs[this.run].name}`;
  }

  /** Points at a word, or at none. */
  point(word) {
    const { map, scene, hint } = this;
    hint.hidden = !(scene?.alpha[word] || scene?.leading.includes(word));
    if (hint.hidden) return;
    const [x, y] = [scene.x[word], scene.y[word]];
    Object.assign(hint.style, { left: `${x}px`, top: `${y}px` });
    hint.firstChild.style.setProperty("--across", x / this.size.width);
    hint.classList.toggle("below", y < scene.look.em * 2.6);
    const name = element("b", {}, element("bdi", {}, map.words[word]));
    hint.firstChild.replaceChildren(name, ` · ${map.kinds[map.kind_of[word]].name}`);
  }

  rows() {
    const { map, scene, points } = this;
    const hasMark = hasMarkOn(map);
    const rows = map.words.flatMap((word, at) => {
      const { name } = map.kinds[map.kind_of[at]];
      const isThere = hasMark(at) || scene.leading.includes(at);
      return isThere ? [[word, name, points.x[at], points.y[at]]] : [];
    });
    return [[map.texts ? "text" : "word", "class", "x", "y"], ...rows];
  }

  save(format) {
    const subject = [subjectOf(this.box), !this.isWhole && "zoomed in"].filter(Boolean).join(", ");
    saveScene(this.map, this.scene, [this.title, subject], fileName(subject, this.title), format);
  }
}
