// Reads the mouse, fingers and keys on one pane of a map, and tells `map` what they mean.

const CLICK_PIXELS = 5;
const KEY_PIXELS = 60;
export const ZOOM_STEP = 1.8;

export function readGestures(canvas, map) {
  const pointers = new Map();
  let drag = null;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const fromMiddle = ([x, y]) => [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    const isPinch = pointers.size > 1;
    const tool = isPinch ? "move" : map.tool(event.shiftKey);
    drag = { tool, path: [placeOf(event)], hasMoved: isPinch };
    map.outline(null);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [now, last] = [placeOf(event), pointers.get(event.pointerId)];
    if (!last) return map.hover(now);
    drag.hasMoved ||= distance(now, drag.path[0]) > CLICK_PIXELS;
    if (!drag.hasMoved) return;
    pointers.set(event.pointerId, now);
    const [dx, dy] = [now[0] - last[0], now[1] - last[1]];
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor = distance(now, other) / Math.max(distance(last, other), 1);
      const middle = [(last[0] + other[0]) / 2, (last[1] + other[1]) / 2];
      map.shift({ dx: dx / 2, dy: dy / 2, factor, at: fromMiddle(middle) });
    } else if (drag.tool === "move") {
      map.shift({ dx, dy });
    } else {
      drag.path.push(now);
      map.outline(outlineOf(drag));
    }
  });

  function release(event) {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    map.outline(null);
    if (drag.tool === "move" && drag.hasMoved) map.settle();
    else if (event.type === "pointercancel") return;
    else if (drag.hasMoved) map.select(outlineOf(drag));
    else map.pick(drag.path[0]);
  }
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => map.hover(null));
  // One finger may scroll the page. The browser would take two for that as well.
  canvas.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  }, { passive: false });

  canvas.addEventListener("wheel", (event) => {
    // With nothing to zoom out of, the wheel goes on scrolling the page.
    if (!map.canShift() || !event.deltaY || (event.deltaY > 0 && map.isWhole())) return;
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    const factor = 2 ** (-Math.min(Math.max(pixels, -200), 200) / 250);
    map.shift({ factor, at: fromMiddle(placeOf(event)) });
    map.settle();
  }, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    const shift = SHIFTS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !map.canShift()) return;
    // On a whole map the arrows have nowhere to go, and keep turning a lesson's pages.
    if (shift && (shift.factor || !map.isWhole())) map.step(shift);
    else if (event.key === "0") map.showWhole();
    else if (event.key === "Enter") {
      map.select(boxOf([0, 0], [canvas.clientWidth, canvas.clientHeight]));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
}

const SHIFTS = {
  "+": { factor: ZOOM_STEP },
  "=": { factor: ZOOM_STEP },
  "-": { factor: 1 / ZOOM_STEP },
  ArrowLeft: { dx: KEY_PIXELS },
  ArrowRight: { dx: -KEY_PIXELS },
  ArrowUp: { dy: KEY_PIXELS },
  ArrowDown: { dy: -KEY_PIXELS },
};

const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const boxOf = ([x, y], [toX, toY]) => [[x, y], [toX, y], [toX, toY], [x, toY]];
const outlineOf = ({ tool, path }) => tool === "box" ? boxOf(path[0], path[path.length - 1]) : path;
