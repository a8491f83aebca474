// A long list or grid marked data-roves is one stop for Tab, and the arrow keys move within it.

const ALONG = { ArrowLeft: -1, ArrowRight: 1 };
const ACROSS = { ArrowUp: -1, ArrowDown: 1 };

function centre(item) {
  const { left, top, width, height } = item.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2, height };
}

/** The nearest item in the line above or below. */
function across(items, from, way) {
  const here = centre(from);
  const [nearest] = items.map((item) => ({ item, ...centre(item) }))
    .map(({ item, x, y }) => ({ item, aside: Math.abs(x - here.x), on: (y - here.y) * way }))
    .filter(({ on }) => on > here.height / 2)
    .sort((a, b) => Math.abs(a.on - b.on) > here.height / 2 ? a.on - b.on : a.aside - b.aside);
  return nearest?.item;
}

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
  const group = target.closest?.("[data-roves]");
  // In a lesson the arrow keys turn the screens.
  if (!group || group.closest(".lesson") || ctrlKey || metaKey || altKey) return;
  const items = [...group.querySelectorAll("a[href], button, input:enabled")]
    .filter((item) => item.offsetWidth);
  if (!items.includes(target)) return;
  // The browser then moves on from that end, so no tabindex has to outlive an update.
  if (key === "Tab") return items[shiftKey ? 0 : items.length - 1].focus({ preventScroll: true });
  if (!ALONG[key] && !ACROSS[key]) return;
  event.preventDefault();
  const reading = getComputedStyle(group).direction === "rtl" ? -1 : 1;
  const next = ALONG[key]
    ? items[items.indexOf(target) + ALONG[key] * reading]
    : across(items, target, ACROSS[key]);
  next?.focus();
});
