// Making elements.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function showDialog(title, ...content) {
  const close = element("form", { method: "dialog" }, element("button", {}, "Close"));
  const dialog = element("dialog", { ariaLabel: title }, close, element("h2", {}, title));
  dialog.append(...content);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  document.addEventListener("page-leaving", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
}

export function announce(target, name, detail) {
  target.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
}

/** Where a link leads. One inside an SVG has no plain `href` of its own. */
export function addressOf(link) {
  return new URL(link.getAttribute("href"), location.href);
}
