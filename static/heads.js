// Paints a thumbnail of every attention head, on the heatmaps' colour scale.

const STOPS = [0, 0.35, 0.7, 1];
const style = document.createElement("style"); // in a variable, the picture would be read for each

/** They are parts of one picture, since a browser takes long over each canvas that changes. */
export function heads(grid) {
  const size = Number(grid.dataset.size);
  const cells = atob(grid.dataset.cells);
  const colours = new Uint32Array(scale(getComputedStyle(grid)).buffer);
  const looksAhead = "looksAhead" in grid.dataset;
  const across = Number(grid.dataset.across);
  const image = new ImageData(across * size, across * size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let head = 0; head < cells.length / size ** 2; head++) {
    const [left, top] = [head % across * size, Math.floor(head / across) * size];
    for (let query = 0; query < size; query++) {
      for (let key = 0; key < (looksAhead ? size : query + 1); key++) {
        const weight = cells.charCodeAt((head * size + query) * size + key);
        pixels[(top + query) * image.width + left + key] = colours[weight];
      }
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const picture = `background-image: url(${canvas.toDataURL()}); background-size: ${across * 100}%`;
  const rule = `.thumbnail { ${picture} }`;
  if (style.textContent !== rule) document.head.appendChild(style).textContent = rule;
}

/** The colour of each weight from 0 to 255, as four bytes. */
function scale(look) {
  const strip = Object.assign(document.createElement("canvas"), { width: 256, height: 1 }).getContext("2d");
  strip.fillStyle = strip.createLinearGradient(0, 0, 256, 0);
  STOPS.forEach((stop, at) => strip.fillStyle.addColorStop(stop, look.getPropertyValue(`--heat-${at}`)));
  strip.fillRect(0, 0, 256, 1);
  return strip.getImageData(0, 0, 256, 1).data;
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => document.querySelectorAll(".head-grid").forEach(heads));
