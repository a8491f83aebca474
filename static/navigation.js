// One address, one view. Whatever happens, the page is brought up to date in one way: ask for an
// address just as a fresh load would, and morph into the reply. A newer request aborts an older.

import { announce } from "./dom.js";
import { complain, retryButton, showError, UNREACHABLE } from "./errors.js";
import { onReturn, record } from "./history.js";
import { morph } from "./morph.js";
import { abort, request, serverLost } from "./requests.js";

const RETRY_MILLISECONDS = 2000;
const REVEALED_MARGIN = 12;
const NARROW = matchMedia("(max-width: 700px)"); // as in the styles

let current = withoutHash(location.href);
let loading = null;
let polling;

/** The address that the page's controls describe. The bar may be a moment behind it. */
export const address = () => new URL(current);
export const isLoading = () => loading !== null;

/** Go to another page. As with any link, the address changes when that page arrives. */
export function visit(target, retry = () => visit(target)) {
  announce(document, "page-leaving");
  return load(withoutHash(target), {
    before(reached) {
      record(reached, reached !== current);
      current = reached;
    },
    after: () => scrollTo(0, 0),
    retry,
  });
}

/** Give up a visit whose page has not arrived. */
export function abandon() {
  abort(({ elt }) => elt === document.body);
  setLoading(null);
  keepPolling();
}

/** Stay on this page under a new address. For one that is only passing, no slow work is begun. */
export function revise(target, isStep, isPassing) {
  if (target !== current) record(target, isStep);
  current = target;
  return load(current, { isPassing });
}

/** Scroll to what a control has changed, if it names that in data-reveals and it is out of sight. */
export function revealing(control) {
  const selector = control.closest("[data-reveals]")?.dataset.reveals;
  return (hasArrived) => {
    const result = hasArrived && selector && document.querySelector(selector);
    if (!result) return;
    const { top } = result.getBoundingClientRect();
    if (top < 0) scrollBy(0, top - REVEALED_MARGIN);
    else if (top > innerHeight * 0.7) scrollBy(0, top - innerHeight * 0.3);
  };
}

/** Show this address again, because something has changed on the server. */
export function refresh() {
  if (!loading || loading.isPoll) load(current);
  else loading.isStale = true; // the page on its way may have been made before the change
}

/** What the reader cannot see just now. The server may leave it out, and names what it did. */
function unseen() {
  const layout = NARROW.matches ? "wide" : "narrow";
  return document.querySelector("[data-lazy][open]") ? [layout] : [layout, "folds"];
}

function fetchOmitted() {
  const omitted = document.body.dataset.omitted?.match(/\w+/g) ?? [];
  if (omitted.some((what) => !unseen().includes(what))) refresh();
}

/** Resolves to whether the page arrived. */
async function load(target, { before, after, retry = refresh, poll, isPassing, isFull } = {}) {
  clearTimeout(polling);
  const own = { isPoll: Boolean(poll) };
  setLoading(own);
  // The server tells a poll by this header, and does not take it for asking again.
  const headers = { Accept: "text/html", ...(poll && { "X-Seen": poll.seen ?? "nothing" }) };
  if (isPassing) headers["X-Passing"] = "yes";
  if (!isFull) headers["X-Unseen"] = unseen().join(" ");
  const { content, status } = await request(document.body, target, { headers, retry, read });
  if (own !== loading) return false;
  setLoading(null);
  document.documentElement.classList.toggle("outdated", !content);
  if (content?.page) {
    before?.(content.reached);
    show(content.page);
    after?.();
  } else if (content) complain();
  else if (status === 429) serverLost(); // which tries again in a moment
  if (own.isStale && content) refresh();
  else keepPolling(!content);
  if (content?.page && !loading) fetchOmitted();
  return Boolean(content);
}

function read({ status, response, responseURL }) {
  if (status === 204) return {}; // a poll that found nothing new
  const page = new DOMParser().parseFromString(response, "text/html");
  // A proxy's error page, or a sign-in page of the school's Wi-Fi, is HTML too.
  return page.getElementById("page-error") && { page, reached: responseURL };
}

function show(page) {
  const [main, focused] = [document.querySelector("main"), document.activeElement];
  document.title = page.title;
  morph(document.body, page.body);
  htmx.process(document.body);
  const isNewPage = !main.isConnected;
  const isTyping = focused.isConnected && focused.matches("input, textarea"); // in the room's bar
  // A new page starts at its content, for the keyboard and for screen readers.
  if (isNewPage && !isTyping) document.querySelector("main").focus({ preventScroll: true });
  else if (!focused.isConnected) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
  announce(document, "page-shown", { isNewPage });
}

/** A view that is waiting for something says so with data-polls, in milliseconds. */
function keepPolling(hasFailed = false) {
  const { polls, seen } = document.querySelector("[data-polls]")?.dataset ?? {};
  if (!polls) return;
  // After a failure, what the page has seen may belong to an earlier address.
  const [pause, poll] = hasFailed ? [Math.max(polls, RETRY_MILLISECONDS), {}] : [polls, { seen }];
  polling = setTimeout(load, pause, current, { poll });
}

function setLoading(value) {
  loading = value;
  document.documentElement.classList.toggle("loading", Boolean(loading && !loading.isPoll));
}

function withoutHash(target) {
  return new URL(target, location.href).href.split("#")[0];
}

onReturn((returnToPlace) => {
  const target = withoutHash(location.href);
  if (target === current && !loading) return; // only the part after # differs
  announce(document, "page-leaving");
  current = target; // the bar has changed already, whether or not the page arrives
  load(target, { after: returnToPlace, isFull: true }); // that place may be inside a fold
});

// After a write, the server says where to go, or that this page has changed.
document.addEventListener("go-to", ({ detail }) => visit(detail.value));
document.addEventListener("page-outdated", refresh);
document.addEventListener("toggle", fetchOmitted, true);
NARROW.addEventListener("change", fetchOmitted);
document.addEventListener("charts-missing", () => {
  showError(document.body, UNREACHABLE, { retry: refresh });
});
document.addEventListener("server-back", () => loading || retryButton()?.click());
// Another tab may have deleted or trained something meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
keepPolling();
