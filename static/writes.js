// What the forms that send a text or a file need beyond their hx- attributes.

import { showError } from "./errors.js";

// Too much text is refused here, since sending it could take minutes.
document.addEventListener("htmx:beforeRequest", (event) => {
  const { limit } = event.target.dataset;
  const { text, file, files = file } = event.target.elements ?? {};
  if (!limit || !text || text.matches(":disabled")) return;
  const { size } = new Blob([text.value, ...files.files]);
  if (size <= limit) return;
  event.preventDefault();
  const said = `That is ${(size / 1e6).toFixed(1)} MB of text, and the limit is ${limit / 1e6} MB.`;
  showError(event.target, said, { field: "text" });
});

// The choice of a column belongs to the table that it was made for.
document.addEventListener("input", ({ target: { form, name } }) => {
  const column = form?.querySelector("#preview [name=column]");
  if (column && ["text", "file", "read_as", "encoding"].includes(name)) column.disabled = true;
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
  const files = [...form.querySelectorAll("[type=file]")].flatMap(({ files }) => [...files]);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > most) {
    event.preventDefault();
    const said = `That is ${Math.ceil(size / 1e8) / 10} GB, and the limit is ${most / 1e9} GB. ` +
      "The command “wordlens import” takes a file of any size.";
    return showError(form, said, { field: "file" });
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
