// Starts the charts and widgets in whatever htmx puts on the page.

import { visit } from "./address.js";
import { redraw, release } from "./charts.js";
import { compare } from "./compare.js";
import { order } from "./forms.js";
import { heads } from "./heads.js";
import { fit } from "./present.js";
import { room } from "./room.js";

const widgets = { compare, heads, order, room };
const started = new WeakSet();
let figures = [];

function start() {
  for (const root of document.querySelectorAll("[data-widget]")) {
    if (!started.has(root)) widgets[root.dataset.widget](root);
    started.add(root);
  }
  for (const chart of document.querySelectorAll(".chart")) {
    if (!started.has(chart)) redraw(chart);
    started.add(chart);
  }
  fit();
  figures.forEach(release);
  figures = [...document.querySelectorAll(".chart figure")];
}

start();
document.addEventListener("htmx:afterSettle", ({ target }) => {
  start();
  // A new page starts at its content, for the keyboard and for screen readers.
  if (target === document.body) document.getElementById("main").focus({ preventScroll: true });
});
document.addEventListener("page-outdated", () => visit(location.href));
