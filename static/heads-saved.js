// Heads, saved as a file. With no server to ask, it holds every head's weights and swaps them in.

import { updateCharts } from "./charts.js";
import { heads } from "./heads.js";

export function savedHeads(root) {
  const { weights, scale, choices } = JSON.parse(root.dataset.everyHead);
  const cells = new DataView(Uint8Array.from(atob(weights), (byte) => byte.charCodeAt(0)).buffer);
  const tokens = [...root.querySelectorAll(".picks label")];
  const grid = root.querySelector(".head-grid");
  const looksAhead = "looksAhead" in grid.dataset;
  const picked = (name) => root.querySelector(`[name=${name}]:checked`).value;

  /** The mean of the matrices at these places, blank where it is masked. */
  function meanOf(places) {
    const size = tokens.length;
    const cell = (at, from, to) => cells.getUint16(2 * ((at * size + from) * size + to), true);
    const mean = (from, to) =>
      Math.round(places.reduce((sum, at) => sum + cell(at, from, to), 0) / places.length) / scale;
    return tokens.map((_, from) =>
      tokens.map((_, to) => looksAhead || to <= from ? mean(from, to) : null)
    );
  }

  function show() {
    const { title, finding, places } = choices[picked("head")];
    const [z, row] = [meanOf(places), Number(picked("position"))];
    const heading = root.querySelector("[data-title]");
    for (const chart of root.querySelectorAll(".chart")) {
      const figure = JSON.parse(chart.dataset.figure);
      figure.title = figure.title.replace(heading.textContent, title);
      figure.data[0].z = z;
      const x1 = z[row].findLastIndex((weight) => weight !== null) + 0.5;
      const [outline] = figure.layout.shapes ?? [];
      if (outline) Object.assign(outline, { x1, y0: row - 0.5, y1: row + 0.5 });
      else figure.strands_from = row;
      chart.dataset.figure = JSON.stringify(figure);
    }
    heading.textContent = title;
    document.querySelector(".finding").textContent = finding;
    tokens.forEach((token, at) => {
      const weight = z[row][at];
      token.className = weight === null ? "later" : at === row ? "heat chosen" : "heat";
      token.style.setProperty("--share", weight);
      token.lastElementChild.textContent = weight === null
        ? "later"
        : `${Math.round(weight * 100)}%`;
    });
    updateCharts();
  }

  root.addEventListener("change", show);
  heads(grid);
  show(); // a browser may have restored an earlier choice
}
