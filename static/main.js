// Starts the charts and widgets, and brings them up to date whenever the page has been.

import "./sharing.js"; // first, since the others use the storage that it mends
import { updateCharts } from "./charts.js";
import "./controls.js";
import { drawing } from "./drawing.js";
import "./glossary.js";
import { heads } from "./heads.js";
import { map } from "./map.js";
import { pairOf } from "./map-pair.js";
import { player } from "./player.js";
import { fit } from "./present.js";
import { room } from "./room.js";
import "./roving.js";
import "./writes.js";
import { writer } from "./writing.js";

// Each is started once for its element, and gives the function to call after every update.
const widgets = {
  map,
  maps: (root) => () => pairOf(root).update(),
  room,
  drawing,
  player,
  writer,
  heads: (grid) => () => heads(grid),
};
const updates = new WeakMap();

function update() {
  for (const root of document.querySelectorAll("[data-widget]")) {
    if (!updates.has(root)) updates.set(root, widgets[root.dataset.widget](root));
    updates.get(root)();
  }
  updateCharts();
  fit();
}

update();
document.addEventListener("page-shown", update);
