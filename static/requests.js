// htmx carries every request, whether an hx- attribute makes it or a script calls `request`. So
// this is the one place that sets a timeout, and `finish` is the one path that a failure takes.

import { announce, element } from "./dom.js";
import { showError, UNREACHABLE } from "./errors.js";

const NO_ANSWER = "The server did not answer, so this may not have arrived. Try again.";
const TIMEOUT_MILLISECONDS = 30_000;
const ROOM_TIMEOUT_MILLISECONDS = 6000; // the room answers at once, and a class is waiting
const ANSWERED_AT_ONCE = /\/(room\/|room$|join$|icon\.svg)/;
const SMALL_FILE = new URL("icon.svg", import.meta.url); // an exported site has it too
const TRY_MILLISECONDS = 2000;

const underWay = new Map(); // each request that has not ended, with htmx's description of it
const callers = new WeakMap(); // by element, how a script wants the reply to its request
let trying = null;

/**
 * Send a request for an element, in place of its last one. Resolves to `{ content, status }`.
 * `read` takes the content from the reply, and gives nothing if the reply is of the wrong kind.
 * A failure is shown only if there is a `retry` to offer.
 */
export function request(source, address, { verb = "get", headers, values, ...caller } = {}) {
  abort(({ elt }) => elt === source);
  return new Promise((resolve) => {
    if (!source.isConnected) return resolve({});
    callers.set(source, { read: jsonIn, ...caller, resolve });
    // Without this header, the server answers just as it would answer a fresh load.
    const context = { source, values, headers: { ...headers, "HX-Request": null }, handler() {} };
    htmx.ajax(verb, address, context).catch(() => {}); // `finish` hears of every failure
  });
}

export function abort(isUnwanted) {
  for (const [xhr, config] of underWay) if (isUnwanted(config)) xhr.abort();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  delete detail.headers["HX-Current-URL"]; // unused, and an address can be long
  if (detail.elt.matches("[hx-encoding]")) return; // an upload may take as long as it needs
  const isBrief = detail.elt !== document.body && ANSWERED_AT_ONCE.test(detail.path);
  detail.timeout = isBrief ? ROOM_TIMEOUT_MILLISECONDS : TIMEOUT_MILLISECONDS;
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig: config } }) => {
  const [caller, sentAt] = [callers.get(config.elt), performance.now()];
  underWay.set(xhr, config);
  showSending();
  xhr.responseType = caller?.responseType ?? "";
  // On a slow link, a large reply does not time out while more of it keeps coming.
  xhr.onprogress = () => xhr.timeout &&= config.timeout + performance.now() - sentAt;
  // Heard on the request itself, since its element may have left the page by then.
  for (const ending of ["load", "error", "timeout", "abort"]) {
    xhr.addEventListener(ending, () => finish(xhr, ending, config, caller));
  }
});

function finish(xhr, ending, { elt, verb }, caller) {
  underWay.delete(xhr);
  showSending();
  const content = caller ? caller.read(xhr) : xhr.status > 0 && xhr.status < 400;
  caller?.resolve({ content, status: xhr.status });
  if (content || ending === "abort") return;
  const failure = ending === "timeout" && verb !== "get" ? NO_ANSWER : failureOf(xhr, caller);
  if ([UNREACHABLE, NO_ANSWER].includes(failure)) serverLost();
  if (!caller || caller.retry) {
    showError(elt, failure, { field: xhr.getResponseHeader("X-Field"), retry: caller?.retry });
  }
}

/** The server explains a refusal in JSON, or to an hx- attribute's request in a note of HTML. */
function failureOf(xhr, caller) {
  const detail = parsed(xhr.response)?.detail;
  if (detail) return detail;
  if (isUnreachable(xhr)) return UNREACHABLE;
  if (caller || xhr.status === 500) return `The server failed (${xhr.status}).`;
  return element("template", { innerHTML: xhr.response }).content.textContent.trim();
}

/** No reply, or a proxy's word that nothing is behind it. Wordlens's own 503 has this header. */
const isUnreachable = (xhr) =>
  [0, 502, 503].includes(xhr.status) && !xhr.getResponseHeader("Content-Security-Policy");
const jsonIn = ({ status, response }) => status === 200 && parsed(response);

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // a sign-in page of the school's Wi-Fi, for instance
  }
}

function showSending() {
  const isShown = ({ elt }) => !callers.has(elt) && !elt.matches("[data-background]");
  document.documentElement.classList.toggle("sending", [...underWay.values()].some(isShown));
}

/** Keep trying the server. Once it answers, "server-back" lets each error go. */
export function serverLost() {
  trying ??= setInterval(tryServer, TRY_MILLISECONDS);
}

export function serverFound() {
  if (!trying) return;
  trying = clearInterval(trying);
  announce(document, "server-back");
}

async function tryServer() {
  const source = document.getElementById("page-error");
  if (document.hidden || source.matches(".htmx-request")) return;
  const address = `${SMALL_FILE}?${Date.now()}`; // which is in no cache
  const { content } = await request(source, address, { read: (xhr) => !isUnreachable(xhr) });
  if (content) serverFound();
}

addEventListener("offline", serverLost);
// A write runs to its end, or an upload would be lost. Its reply goes to a form that is gone.
document.addEventListener("page-shown", () => {
  abort(({ elt, verb }) => verb === "get" && !elt.isConnected && !callers.has(elt));
});
