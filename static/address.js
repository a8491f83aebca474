// The address holds the view, so that Back, a reload or a pasted link restores it.

/** Inside a lesson the address is the lesson's, and a view leaves it alone. */
export const isEmbedded = (element) => Boolean(element.closest("[data-embeds]"));

export function remember(element, changes) {
  if (isEmbedded(element)) return;
  const address = new URL(location);
  for (const [name, value] of Object.entries(changes)) {
    address.searchParams.delete(name);
    for (const each of [value ?? []].flat()) address.searchParams.append(name, each);
  }
  history.replaceState(history.state, "", address);
}

/** Go to a page without a reload, which would end full screen. */
export function visit(address) {
  const link = Object.assign(document.createElement("a"), { href: address, hidden: true });
  document.body.append(link);
  htmx.process(link);
  link.click();
}

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.picks) return;
  const address = new URL(location);
  for (const name of target.dataset.drops.split(" ")) address.searchParams.delete(name);
  address.searchParams.set(target.dataset.picks, target.value);
  visit(address);
});

// A link with data-keeps takes those parameters along from the current address.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const kept = detail.elt.dataset.keeps?.split(" ") ?? [];
  const extra = [...new URLSearchParams(location.search)].filter(([name]) => kept.includes(name));
  if (extra.length) detail.path += (detail.path.includes("?") ? "&" : "?") + new URLSearchParams(extra);
});
