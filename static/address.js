// The address holds the view, so that Back, a reload or a pasted link restores it.

/** Inside a lesson the address is the lesson's, so a view's parameters go into its `state`. */
export function remember(element, changes) {
  const address = new URL(location);
  const isEmbedded = Boolean(element.closest("[data-embeds]"));
  const query = isEmbedded ? new URLSearchParams(address.searchParams.get("state") ?? "") : address.searchParams;
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const each of [value ?? []].flat()) query.append(name, each);
  }
  if (isEmbedded && query.size) address.searchParams.set("state", query);
  else if (isEmbedded) address.searchParams.delete("state");
  history.replaceState(history.state, "", address);
}

document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (xhr.status !== 200 || !elt.matches("[data-embeds] #query:not(.marker)")) return;
  const address = new URL(location);
  address.searchParams.set("state", new URL(xhr.responseURL).searchParams);
  history.replaceState(history.state, "", address);
});

/** Go to a page without a reload, which would end full screen. */
export function visit(address) {
  const link = Object.assign(document.createElement("a"), { href: address, hidden: true });
  // Loading the same page afresh must not add a step to the history.
  if (link.href === location.href) link.setAttribute("hx-replace-url", "true");
  document.body.append(link);
  htmx.process(link);
  link.click();
}

document.addEventListener("change", ({ target }) => {
  if ("remembered" in target.dataset) remember(target, { [target.name]: target.value });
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
