// Gives a drawing that the server made as SVG the same menu as a chart: its numbers, and a picture.

import { download, fileName, saveRows, savingMenu, showRows, subjectOf } from "./chart-saving.js";
import { element } from "./dom.js";

const LOOKS = [
  ...["fill", "fill-opacity", "opacity", "paint-order", "dominant-baseline", "stroke"],
  ...["stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin"],
  ...["font-family", "font-size", "font-weight", "font-style"],
];
const MARGIN = 12;
const PNG_SCALE = 2;

export function drawing(figure) {
  const rows = () => JSON.parse(figure.dataset.rows);
  const name = () => fileName(subjectOf(figure), figure.dataset.title);
  figure.querySelector("[data-kept]").append(savingMenu({
    table: () => showRows(figure.dataset.title, rows()),
    csv: () => saveRows(name(), rows()),
    async picture(format) {
      const shown = [...figure.querySelectorAll("svg")].find((svg) => svg.getClientRects().length);
      const svg = standingAlone(shown);
      download(format === "svg" ? svg : await asPng(svg), `${name()}.${format}`);
    },
  }));

  // On a phone the picture is taller than the screen, so the page follows the stage,
  // unless that would scroll away what is written about it.
  const litStage = () => figure.querySelector(".upright .current");
  let before = litStage()?.textContent;
  return () => {
    const lit = litStage();
    const hasMoved = lit?.getClientRects().length && lit.textContent !== before;
    const { top, bottom } = figure.getBoundingClientRect();
    const isInSight = top >= 0 && bottom <= innerHeight;
    if (hasMoved && !isInSight && !document.querySelector("#sums, .stage-heading")) {
      scrollBy(0, lit.getBoundingClientRect().top - innerHeight * 0.35);
    }
    before = lit?.textContent;
  };
}

/** A saved file has no stylesheet, so each element takes its looks along. */
function standingAlone(shown) {
  const copy = shown.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  shown.querySelectorAll("*").forEach((original, at) => {
    const style = getComputedStyle(original);
    for (const look of LOOKS) copies[at].setAttribute(look, style.getPropertyValue(look));
    for (const name of ["href", "data-sets", "style"]) copies[at].removeAttribute(name);
  });
  for (const passing of copy.querySelectorAll(".picks, .pulse")) passing.remove();

  const { x, y, width, height } = shown.viewBox.baseVal;
  const box = {
    x: x - MARGIN,
    y: y - MARGIN,
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
  };
  const paper = document.createElementNS(copy.namespaceURI, "rect");
  const fill = getComputedStyle(document.body).backgroundColor;
  for (const entry of Object.entries({ ...box, fill })) paper.setAttribute(...entry);
  copy.prepend(paper);
  copy.setAttribute("viewBox", Object.values(box).join(" "));
  for (const side of ["width", "height"]) copy.setAttribute(side, box[side]);
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

async function asPng(svg) {
  const image = element("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return new Promise((done) => canvas.toBlob(done));
}
