// In an exported site, shows the word that the address names, from packs of rendered pages.

import { element } from "./dom.js";
import { complain } from "./errors.js";
import { keepWayBack } from "./exported-lesson.js";
import { address } from "./navigation.js";
import { request } from "./requests.js";

const MOST_OFFERED = 6;
const downloads = new Map();

/** Each file is downloaded once, unless that fails. */
function download(box, file) {
  if (!downloads.has(file)) {
    const read = ({ status, response }) => status === 200 && response;
    downloads.set(file, request(box, file, { responseType: "blob", read }));
    downloads.get(file).then(({ content }) => content || downloads.delete(file));
  }
  return downloads.get(file).then(({ content }) => content.stream());
}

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

async function pageOf(typed, box) {
  const { words, packs, each } = await new Response(await download(box, box.dataset.words)).json();
  const at = placeOf(typed, words);
  if (at < 0) return missing(typed, words);
  const pack = await download(box, packs[Math.floor(at / each)]);
  const pages = await new Response(pack.pipeThrough(new DecompressionStream("gzip"))).json();
  return element("template", { innerHTML: pages[at % each] }).content;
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
    const page = await pageOf(typed, box);
    if (asked.href !== address().href) return;
    box.replaceChildren(page);
    keepWayBack();
  } catch {
    if (asked.href !== address().href) return;
    complain(
      globalThis.DecompressionStream
        ? "That word could not be fetched. Check the connection, and reload."
        : "Looking up a word here needs a newer browser.",
    );
  }
}

show();
document.addEventListener("page-shown", show);
