// In an exported site, shows the word that the address names, from packs of rendered pages.

import { element } from "./dom.js";
import { address, complain } from "./navigation.js";

const MOST_OFFERED = 6;
const fetched = new Map();

function once(file, read) {
  if (!fetched.has(file)) {
    fetched.set(file, fetch(file).then(read));
    fetched.get(file).catch(() => fetched.delete(file));
  }
  return fetched.get(file);
}

const unpacked = ({ body }) =>
  new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
const folded = (word) => word.normalize().toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");

/** The exact spelling wins. */
function placeOf(typed, words) {
  const exact = words.indexOf(typed);
  return exact >= 0 ? exact : words.map(folded).indexOf(folded(typed));
}

/** Those that share the most letters with it, in place from either end. */
function nearest(typed, words) {
  const shared = (a, b) => a.concat(null).findIndex((letter, at) => letter !== b[at]);
  const [forwards, backwards] = [[...typed], [...typed].reverse()];
  const score = (word) =>
    Math.min(shared(forwards, [...word]) + shared(backwards, [...word].reverse()), typed.length) -
    Math.abs(word.length - typed.length) / 2;
  const scored = words.map((word) => [word, score(folded(word))]);
  return scored.sort((a, b) => b[1] - a[1]).slice(0, MOST_OFFERED).map(([word]) => word);
}

function missing(typed, words) {
  const said = `“${typed.slice(0, 60)}” is not among the ${words.length.toLocaleString("en")} ` +
    "words of this copy. Try";
  const links = nearest(folded(typed).slice(0, 60), words).flatMap((word) => [
    " ",
    element("a", { href: `?${new URLSearchParams({ word })}` }, word),
  ]);
  return element("p", { className: "error", role: "alert" }, said, ...links);
}

async function pageOf(typed, listing) {
  const { words, packs, each } = await once(listing, (reply) => reply.json());
  const at = placeOf(typed, words);
  if (at < 0) return missing(typed, words);
  const pages = await once(packs[Math.floor(at / each)], unpacked);
  return element("template", { innerHTML: pages[at % each] }).content;
}

function wayBack({ searchParams }) {
  const href = searchParams.get("from") ?? "";
  const link = element("a", { className: "button primary", href }, "Back to the lesson");
  return /^lessons-[\w-]+\.html$/.test(href) ? [element("p", { className: "starts" }, link)] : [];
}

async function show() {
  const box = document.querySelector("[data-words]");
  if (!box) return;
  const asked = address();
  const typed = asked.searchParams.get("word")?.trim() || box.dataset.word;
  const field = document.querySelector(".look-up input");
  // A refresh must not undo what is being typed.
  if (box.shown !== typed) field.value = box.shown = typed;
  try {
    const page = await pageOf(typed, box.dataset.words);
    if (asked.href === address().href) box.replaceChildren(...wayBack(asked), page);
  } catch {
    complain(
      globalThis.DecompressionStream
        ? "That word could not be fetched. Check the connection, and reload."
        : "Looking up a word here needs a newer browser.",
    );
  }
}

show();
document.addEventListener("page-shown", show);
