// One address, one view. Whatever happens, the page is brought up to date in one way: ask for an
// address just as a fresh load would, and morph into the reply. A newer request aborts an older.

import { isUnreachable, serverLost, UNREACHABLE } from "./connection.js";
import { announce, element } from "./dom.js";
import { onReturn, record } from "./history.js";
import { morph } from "./morph.js";

const RETRY_MILLISECONDS = 2000;
const REVEALED_MARGIN = 12;

let current = withoutHash(location.href);
let loading = null;
let polling;
let retryOffered = null;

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
  loading?.abort();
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

/** Say what went wrong at the top of the page, until the next page arrives. */
export function complain(...message) {
  retryOffered = null;
  document.getElementById("page-error").replaceChildren(...message);
}

function offerRetry(failure, retry) {
  complain(`${failure} `, element("button", { type: "button", onclick: retry }, "Try again"));
  retryOffered = retry;
}

/** Resolves to whether the page arrived. */
async function load(target, { before, after, retry = refresh, poll, isPassing } = {}) {
  loading?.abort();
  clearTimeout(polling);
  retryOffered = null;
  const request = Object.assign(new AbortController(), { isPoll: Boolean(poll) });
  setLoading(request);
  // The server tells a poll by this header, and does not take it for asking again.
  const headers = { Accept: "text/html", ...(poll && { "X-Seen": poll.seen ?? "nothing" }) };
  if (isPassing) headers["X-Passing"] = "yes";
  const { page, reached, failure, isTooFast } = await fetchPage(target, {
    headers,
    signal: request.signal,
  });
  if (request !== loading) return false;
  setLoading(null);
  document.documentElement.classList.toggle("outdated", Boolean(failure));
  if (failure) {
    if (failure === UNREACHABLE || isTooFast) serverLost(); // which tries again in a moment
    offerRetry(failure, retry);
  } else if (page) {
    before?.(reached);
    show(page);
    after?.();
  } else {
    complain();
  }
  if (request.isStale && !failure) refresh();
  else keepPolling(Boolean(failure));
  return !failure;
}

/** Gives a page, or a failure in words, or neither if a poll found nothing new. */
async function fetchPage(target, options) {
  try {
    const reply = await fetch(target, options);
    const type = reply.headers.get("Content-Type") ?? "";
    if (reply.status === 204) return {};
    if (type.includes("json")) {
      return { failure: (await reply.json()).detail, isTooFast: reply.status === 429 };
    }
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // A proxy's error page, or a sign-in page of the school's Wi-Fi, is HTML too.
    if (!page.getElementById("page-error")) {
      if (isUnreachable(reply.status)) return { failure: UNREACHABLE };
      return { failure: `The server failed (${reply.status}).` };
    }
    return { page, reached: reply.url };
  } catch {
    return { failure: UNREACHABLE };
  }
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

function setLoading(request) {
  loading = request;
  document.documentElement.classList.toggle("loading", Boolean(request && !request.isPoll));
}

function withoutHash(target) {
  return new URL(target, location.href).href.split("#")[0];
}

onReturn((scrolled) => {
  const target = withoutHash(location.href);
  if (target === current && !loading) return; // only the part after # differs
  announce(document, "page-leaving");
  current = target; // the bar has changed already, whether or not the page arrives
  load(target, { after: () => scrollTo(0, scrolled) });
});

document.addEventListener("charts-missing", () => offerRetry(UNREACHABLE, refresh));
document.addEventListener("server-back", () => {
  if (retryOffered) retryOffered();
  else if (document.getElementById("page-error").textContent === UNREACHABLE) complain();
});
// Another tab may have deleted or trained something meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
keepPolling();
