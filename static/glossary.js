// A tap on a term shows its meaning without leaving the page.

import { element, showDialog } from "./dom.js";

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.defined");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { term, means } = link.dataset;
  const more = element("a", { href: link.href }, "See all the terms");
  showDialog(term, element("p", { className: "meaning" }, means), more);
});
