// What htmx sends: forms that change something on the server, and a few fragments that poll.

import { isUnreachable, serverLost, UNREACHABLE } from "./connection.js";
import { element } from "./dom.js";
import { complain, refresh, visit } from "./navigation.js";

const NO_ANSWER = "The server did not answer, so this may not have arrived. Try again.";
const PATIENCE_MILLISECONDS = 30_000;
const ROOM_PATIENCE_MILLISECONDS = 6000; // the room answers at once, and a class is waiting

const requests = new Map();

const formOf = (source) => source.form ?? source.closest("form");
const isBackground = (source) => source.matches("[data-background]");

document.addEventListener("go-to", ({ detail }) => visit(detail.value));
document.addEventListener("page-outdated", refresh);

/** Beside the field that caused it, or else in its form, or else at the top of the page. */
function showError(source, message, field) {
  const form = source.isConnected ? formOf(source) : null;
  const slot = (field && form?.querySelector(`[data-error~="${CSS.escape(field)}"]`)) ||
    form?.querySelector("[data-error]");
  if (!slot) return complain(message);
  slot.textContent = message;
  const details = slot.closest("details");
  if (details) details.open = true;
}

function clearErrors(source) {
  formOf(source)?.querySelectorAll("[data-error]").forEach((slot) => slot.replaceChildren());
}

document.addEventListener("input", ({ target }) => clearErrors(target));
document.addEventListener("server-back", () => {
  for (const slot of document.querySelectorAll("[data-error]")) {
    if (slot.textContent === UNREACHABLE) slot.replaceChildren();
  }
});

function failureOf(xhr) {
  const type = xhr.getResponseHeader("Content-Type") ?? "";
  if (type.includes("json")) return JSON.parse(xhr.response).detail;
  // Wordlens's own 503, for a full queue, has this header. A proxy's does not.
  if (isUnreachable(xhr.status) && !xhr.getResponseHeader("Content-Security-Policy")) {
    return UNREACHABLE;
  }
  if (xhr.status === 500) return "The server failed (500).";
  return element("template", { innerHTML: xhr.response }).content.textContent.trim();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  delete detail.headers["HX-Current-URL"]; // unused, and an address can be long
  // A request that hangs would hold back every later one of its form. Only an upload takes long.
  if (detail.elt.matches("[hx-encoding]")) return;
  const isForRoom = /\/(room\/|join$)/.test(detail.path);
  detail.timeout = isForRoom ? ROOM_PATIENCE_MILLISECONDS : PATIENCE_MILLISECONDS;
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt, requestConfig } }) => {
  const showBusy = () => {
    const isBusy = [...requests.values()].some(({ source }) => !isBackground(source));
    document.documentElement.classList.toggle("sending", isBusy);
  };
  const isWrite = requestConfig.verb !== "get";
  requests.set(xhr, { source: elt, isWrite });
  showBusy();
  if (!isBackground(elt)) clearErrors(elt);
  xhr.addEventListener("loadend", () => {
    requests.delete(xhr);
    showBusy();
  });
  // Heard on the request itself, since its form may have left the page by then.
  for (const ending of ["load", "error", "timeout"]) {
    xhr.addEventListener(ending, () => {
      if (xhr.status && xhr.status < 400) return;
      const failure = ending === "timeout" && isWrite ? NO_ANSWER : failureOf(xhr);
      if ([UNREACHABLE, NO_ANSWER].includes(failure)) serverLost();
      // A fragment that polls must not take the place of a page's offer to try again.
      if (isBackground(elt) && !formOf(elt) && document.querySelector("#page-error button")) return;
      showError(elt, failure, xhr.getResponseHeader("X-Field"));
    });
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.isError = false; // a refusal is an expected reply, not a fault for the console
});

// A write runs to its end, or an upload would be lost. Its reply goes to a form that is gone.
document.addEventListener("page-shown", () => {
  for (const [xhr, { source, isWrite }] of requests) {
    if (!source.isConnected && !isWrite) xhr.abort();
  }
});

// Too much text is refused here, since sending it could take minutes.
document.addEventListener("htmx:beforeRequest", (event) => {
  const { limit } = event.target.dataset;
  const { text, files } = event.target.elements ?? {};
  if (!limit || !text || text.matches(":disabled")) return;
  const { size } = new Blob([text.value, ...files.files]);
  if (size <= limit) return;
  event.preventDefault();
  const said = `That is ${(size / 1e6).toFixed(1)} MB of text, and the limit is ${limit / 1e6} MB.`;
  showError(event.target, said, "text");
});

// What was shown of a draft makes room for the result, once the draft has been taken.
document.addEventListener("htmx:afterRequest", ({ target, detail: { xhr } }) => {
  if (!target.matches("form") || xhr.status !== 204) return;
  for (const details of target.querySelectorAll("[data-folds]")) details.open = false;
});

// A preview needs only the start of a large file, so that the whole of it is sent just once.
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  const most = Number(elt.dataset.start);
  if (!most) return;
  for (const [field, file] of [...formData]) {
    if (!(file.size > most)) continue;
    formData.set(field, file.slice(0, most), file.name);
    formData.set("start", "true");
  }
});

// A very large upload shows how far it has got, and can be stopped. Its form is marked data-upload.
document.addEventListener("htmx:beforeRequest", (event) => {
  const { target: form, detail: { xhr } } = event;
  const most = Number(form.dataset.upload);
  if (!most) return;
  const files = [...form.querySelectorAll("[type=file]")].flatMap((it) => [...it.files]);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > most) {
    event.preventDefault();
    const said = `That is ${Math.ceil(size / 1e8) / 10} GB, and the limit is ${most / 1e9} GB. ` +
      "The command “wordlens import” takes a file of any size.";
    return showError(form, said, "file");
  }
  const line = form.querySelector("[data-sending]").content.firstElementChild.cloneNode(true);
  const show = (share) => {
    line.querySelector("progress").value = share;
    line.querySelector("p").textContent = `Sending the file: ${Math.floor(100 * share)}%`;
  };
  show(0);
  line.querySelector("button").addEventListener("click", () => xhr.abort());
  form.querySelector("[data-sent]").replaceChildren(line);
  xhr.upload.addEventListener("progress", ({ loaded, total }) => show(total && loaded / total));
  xhr.addEventListener("loadend", () => {
    line.remove();
    if (!xhr.status || xhr.status >= 400) return;
    form.reset();
    form.querySelector("[data-start]").dispatchEvent(new Event("input")); // which clears the preview
  });
});
