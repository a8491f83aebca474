// Makes the page equal to a fresh copy while keeping the elements that both have, so that the
// focus, the caret, a dragged slider and a drawn chart all survive an update.

// An element is reused only for one that agrees with it in these.
const IDENTITY = ["id", "data-key", "data-widget", "hx-get", "hx-post"];

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  copyAttributes(old, fresh);
  // What lies inside data-kept is a script's to fill: a chart, or the reply to a write.
  if (!old.hasAttribute("data-kept")) morphChildren(old, fresh);
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is unfolded is the reader's business, like the scroll position.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function morphChildren(parent, fresh) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(node);
    if (!spare.has(kind)) spare.set(kind, []);
    spare.get(kind).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(kindOf(node))?.shift();
    if (match) morph(match, node);
    return match ?? node;
  });
  // An open dialog lasts until its reader closes it.
  spare.delete("DIALOG");
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving an element would blur it, so the others move around the one that has the focus.
    if (node === next || (node.parentNode === parent && node.contains(document.activeElement))) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function kindOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const marks = IDENTITY.map((name) => node.getAttribute(name) ?? "").join("");
  return node.nodeName + (marks || (node.classList[0] ?? ""));
}
