// Forms that update as they change, and errors that appear beside their field.

const pending = new Set();
let typing;

/** The form's next request goes without the fields that a change to this one makes meaningless. */
function outdate(field) {
  if (field.form && field.dataset.resets) field.form.resets = [...field.form.resets ?? [], ...field.dataset.resets.split(" ")];
}

function send(field) {
  const { form } = field;
  outdate(field);
  form.requestSubmit();
}

document.addEventListener("input", (event) => {
  const field = event.target;
  outdate(field);
  // Choosing from a list of completions is not typing, and means "this one".
  const chose = "submitsChoice" in field.dataset && [undefined, "insertReplacementText"].includes(event.inputType);
  if (!("live" in field.dataset || chose || ("submitsChoice" in field.dataset && !field.value))) return;
  clearTimeout(typing);
  typing = setTimeout(() => field.isConnected && send(field), Number(field.dataset.live || 30));
});

document.addEventListener("change", ({ target }) => {
  const isChoice = target.matches("select, [type=radio], [type=checkbox]") && target.name;
  if (isChoice && target.form?.id === "query") send(target);
});

document.addEventListener("click", (event) => {
  const example = event.target.closest("a[data-fills]");
  const field = example && document.forms.query?.elements[example.dataset.fills];
  if (!field || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  field.value = new URL(example.href).searchParams.get(field.name);
  send(field);
});

document.addEventListener("chart-click", ({ detail }) => {
  const field = document.querySelector("[data-takes-clicks]");
  if (!field || !detail.text) return;
  field.value = detail.text;
  send(field);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const name of detail.elt.resets ?? []) detail.formData.delete(name);
  detail.elt.resets = [];
});

export function showError(source, html, field) {
  const form = source.form ?? source.closest("form");
  const slot = (field && form?.querySelector(`[data-error~="${CSS.escape(field)}"]`))
    || form?.querySelector("[data-error]") || document.getElementById("page-error");
  slot.innerHTML = html;
  const details = slot.closest("details");
  if (details) details.open = true;
  if (form?.id === "query" && !form.matches(".marker")) document.getElementById("result")?.classList.add("stale");
}

const escaped = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;
const isBackground = (source) => source.matches("[data-polls], [list]");

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig: { elt: source, boosted } } = detail;
  if (xhr.status < 400) {
    document.getElementById("page-error")?.replaceChildren();
    if (isBackground(source)) return;
    (source.form ?? source.closest("form"))?.querySelectorAll("[data-error]").forEach((slot) => slot.replaceChildren());
    detail.target.classList.remove("stale");
    return;
  }
  detail.isError = false; // an expected reply, not a fault for the console
  const type = xhr.getResponseHeader("Content-Type") ?? "";
  if (type.includes("html") && (boosted || source.matches("[data-embeds]"))) {
    detail.shouldSwap = true; // a whole page, which explains the error itself
    return;
  }
  const message = type.includes("html") ? xhr.response
    : escaped(type.includes("json") ? JSON.parse(xhr.response).detail : `The server failed (${xhr.status}).`);
  showError(source, message, xhr.getResponseHeader("X-Field"));
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  showError(detail.elt, "The server cannot be reached. Is it still running?");
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt } }) => {
  if (isBackground(elt)) return;
  const mark = () => document.body.classList.toggle("waiting", pending.size > 0);
  pending.add(xhr);
  mark();
  xhr.addEventListener("loadend", () => { pending.delete(xhr); mark(); });
});

/** The training form: shows the fields for your own text, and refuses too much before sending it. */
export function order(form) {
  const ownText = form.querySelector(".own-text");
  if (!ownText) return;
  const update = () => { ownText.hidden = ownText.disabled = form.elements.corpus.value !== "own"; };
  form.elements.corpus.addEventListener("change", update);
  update();
  form.addEventListener("htmx:beforeRequest", (event) => {
    const size = new Blob([form.elements.text.value, ...form.elements.files.files]).size;
    if (ownText.disabled || size <= form.dataset.limit) return;
    event.preventDefault();
    showError(form, `That is ${(size / 1e6).toFixed(1)} MB of text, and the limit is ${form.dataset.limit / 1e6} MB.`, "text");
  });
}
