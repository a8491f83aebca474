// A region of a map: which marks an outline holds, and how an address names them.

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** A line from the point to the left crosses the outline an odd number of times. */
export function encloses(outline, x, y) {
  let inside = false;
  let [lastX, lastY] = outline[outline.length - 1];
  for (const [nextX, nextY] of outline) {
    const spans = (nextY > y) !== (lastY > y);
    if (spans && x > lastX + ((y - lastY) / (nextY - lastY)) * (nextX - lastX)) inside = !inside;
    [lastX, lastY] = [nextX, nextY];
  }
  return inside;
}

/** `unpack_rows` in app/views/packing.py reads this, and describes it. */
export function packRows(rows) {
  return [...rows].sort((one, other) => one - other).map((row, at, sorted) => {
    const digits = [...(row - (sorted[at - 1] ?? -1) - 1).toString(32)];
    const half = (place) => place < digits.length - 1 ? 32 : 0;
    return digits.map((digit, place) => ALPHABET[parseInt(digit, 32) + half(place)]).join("");
  }).join("");
}
