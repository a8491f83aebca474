// What part of a map is in view: a centre, and how many pixels one of the map's units takes.

const DEEPEST = 600; // times the whole map's scale

/** The view that holds these edges (left, right, bottom, top) in a pane of this size. */
export function viewOf([left, right, bottom, top], { width, height }) {
  const scale = Math.min(width / Math.abs(right - left), height / Math.abs(top - bottom));
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale };
}

/** With digits enough for a tenth of a pixel, and never an exponent. */
export function edgesOf({ x, y, scale }, { width, height }) {
  const digits = Math.min(Math.max(Math.ceil(Math.log10(scale)) + 1, 1), 12);
  const [across, up] = [width / scale / 2, height / scale / 2];
  return [x - across, x + across, y - up, y + up].map((edge) => edge.toFixed(digits));
}

/** No further out than the whole map, and never off it. */
export function within(view, whole, size) {
  const scale = Math.min(Math.max(view.scale, whole.scale), whole.scale * DEEPEST);
  const held = (axis, pixels) => {
    // Room to bring the outermost word to the middle, which closes as the view opens out.
    const room = (pixels / whole.scale / 2) * Math.min((scale / whole.scale - 1) * 2, 1);
    return Math.min(Math.max(view[axis], whole[axis] - room), whole[axis] + room);
  };
  return { x: held("x", size.width), y: held("y", size.height), scale };
}

/** Moved by some pixels, and scaled about a point that is given from the pane's middle. */
export function shifted(view, { dx = 0, dy = 0, factor = 1, at = [0, 0] }, whole) {
  const scale = Math.min(Math.max(view.scale * factor, whole.scale), whole.scale * DEEPEST);
  return {
    x: view.x + at[0] / view.scale - (at[0] + dx) / scale,
    y: view.y - at[1] / view.scale + (at[1] + dy) / scale,
    scale,
  };
}

/** Straight in the map's units, which keeps the point that is zoomed about in its place. */
export function partWay(from, to, share) {
  const mix = (start, end) => start + (end - start) * share;
  const scale = 1 / mix(1 / from.scale, 1 / to.scale);
  return { x: mix(from.x, to.x), y: mix(from.y, to.y), scale };
}

export function isSame(one, other) {
  const apart = Math.hypot(one.x - other.x, one.y - other.y) * one.scale;
  return apart < 0.5 && Math.abs(one.scale / other.scale - 1) < 0.002;
}
