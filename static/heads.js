// Paints a thumbnail of every attention head, on the heatmaps' colour scale.

const STOPS = [0, 0.35, 0.7, 1];

export function heads(grid) {
  const size = Number(grid.dataset.size);
  const cells = atob(grid.dataset.cells);
  const colours = scale(getComputedStyle(grid));
  const looksAhead = "looksAhead" in grid.dataset;
  grid.querySelectorAll("canvas").forEach((canvas) => {
    const head = Number(canvas.dataset.at);
    const image = new ImageData(size, size);
    for (let query = 0; query < size; query++) {
      for (let key = 0; key < (looksAhead ? size : query + 1); key++) {
        const cell = query * size + key;
        const weight = cells.charCodeAt(head * size * size + cell);
        image.data.set(colours.subarray(weight * 4, weight * 4 + 4), cell * 4);
      }
    }
    canvas.width = canvas.height = size;
    canvas.getContext("2d").putImageData(image, 0, 0);
  });
}

/** The colour of each weight from 0 to 255, as four bytes. */
function scale(style) {
  const strip = Object.assign(document.createElement("canvas"), { width: 256, height: 1 }).getContext("2d");
  strip.fillStyle = strip.createLinearGradient(0, 0, 256, 0);
  STOPS.forEach((stop, at) => strip.fillStyle.addColorStop(stop, style.getPropertyValue(`--heat-${at}`)));
  strip.fillRect(0, 0, 256, 1);
  return strip.getImageData(0, 0, 256, 1).data;
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => document.querySelectorAll(".head-grid").forEach(heads));
