// In an exported site, puts the address's zoom and step in the page, as the server would have.

import { address } from "./navigation.js";

function followAddress() {
  for (const holder of document.querySelectorAll("[data-zoom]")) {
    const own = address().searchParams;
    const { nested } = holder.dataset;
    const query = nested ? new URLSearchParams(own.get(nested) ?? "") : own;
    if (query.has("zoom")) holder.dataset.zoom = JSON.stringify(zoomsOf(query));
    const slider = holder.querySelector("[data-previewed]");
    const at = JSON.parse(slider?.dataset.values ?? "[]").map(String).indexOf(query.get("step"));
    if (at >= 0) slider.defaultValue = at;
  }
}

function zoomsOf(query) {
  const zooms = query.getAll("zoom").map((zoom) => zoom.split("_"))
    .map(([name, ...edges]) => [name, edges.map(Number)]);
  return Object.fromEntries(
    zooms.filter(([, edges]) => edges.length === 4 && edges.every(Number.isFinite)),
  );
}

followAddress();
// Heard on the way down, and so before the controls take their values from the page.
addEventListener("page-shown", followAddress, true);
