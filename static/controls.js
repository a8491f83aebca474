// Turns what a person does into an address. No control changes the page by itself.
//
// A field belongs to the address if it is in the form #query, or has data-addressed. Any other
// field is a draft of something to be sent, and is left alone.

import { addressOf } from "./dom.js";
import { address, isLoading, revealing, revise, visit } from "./navigation.js";

const USUAL_PAUSE_MILLISECONDS = 400;
const GESTURE_MILLISECONDS = 1500;

const edited = new Set(); // fields that are ahead of the address
const outdated = new Set(); // parameters whose controls still belong to the view that is going
let typing;
let gesture = null;

const isAddressed = (field) =>
  Boolean(field.name) && field.type !== "hidden" &&
  (field.form?.id === "query" || "addressed" in field.dataset);
const isSlider = (field) => field.type === "range";
const isTyped = (field) => field.matches("textarea, [type=text], [type=search]");

/** Set parameters of the view that holds `source`, along with whatever is being typed. */
export function change(source, changes = {}) {
  clearTimeout(typing);
  const target = address();
  for (const field of edited) apply(target, field, changeBy(field));
  edited.clear();
  apply(target, source, changes);
  revise(target.href, isNewStep(source), isSlider(source)).then(revealing(source));
}

/** For a control that draws its own preview: the address follows at the next `change`. */
export function hold(field) {
  edited.add(field);
}

/** Inside a lesson the address is the lesson's, and one of its parameters holds the view's. */
function apply(target, source, changes) {
  const { outdates, nested } = source.closest("[data-outdates]")?.dataset ?? {};
  if (!outdates) return;
  const own = target.searchParams;
  const query = nested ? new URLSearchParams(own.get(nested) ?? "") : own;
  const stale = Object.keys(changes).flatMap((name) => JSON.parse(outdates)[name] ?? []);
  const isMeant = ([name]) => stale.includes(name) || !outdated.has(name);
  const meant = Object.entries(changes).filter(isMeant);
  for (const name of stale) outdated.add(name);
  const pinned = pinsAround(source).filter(([name]) => !query.has(name) && !outdated.has(name));
  for (const [name, given] of [...stale.map((name) => [name, []]), ...pinned, ...meant]) {
    const values = [given ?? []].flat();
    query.delete(name);
    for (const value of values) query.append(name, value);
    if (nested) markUnset(query, name, !values.length);
  }
  if (nested && String(query)) own.set(nested, query);
}

/** Defaults that follow another field are written down as they are shown, so that they stay. */
function pinsAround(source) {
  return Object.entries(JSON.parse(source.closest("[data-pins]")?.dataset.pins ?? "{}"));
}

/** The lesson may have written a value of its own, which must be dropped by name. */
function markUnset(query, name, isUnset) {
  const others = query.getAll("unset").filter((other) => other !== name);
  query.delete("unset");
  for (const unset of isUnset ? [...others, name] : others) query.append("unset", unset);
}

/** A group of options may set a parameter other than its list's. */
function changeBy(field) {
  const name = field.selectedOptions?.[0]?.parentElement.dataset.name ?? field.name;
  return { [name]: valuesOf(field) };
}

function valuesOf({ name }) {
  return [...document.getElementsByName(name)].filter(isAddressed).flatMap((field) => {
    if (field.dataset.values) return [JSON.parse(field.dataset.values)[field.value]];
    if (!["checkbox", "radio"].includes(field.type)) return [field.value];
    return field.checked !== ("inverse" in field.dataset) ? [field.value] : [];
  });
}

/** One burst of typing or dragging is one step for Back. A half-typed mistake is none. */
function isNewStep(source) {
  const [last, now] = [gesture, performance.now()];
  gesture = isTyped(source) || isSlider(source) ? { source, at: now } : null;
  if (last?.source !== source) return true;
  return now - last.at > GESTURE_MILLISECONDS && !source.matches("[aria-invalid]");
}

function send(field) {
  if (edited.has(field)) change(field);
}

document.addEventListener("input", ({ target: field, inputType }) => {
  if (!isAddressed(field) || outdated.has(field.name)) return;
  edited.add(field);
  if (isTyped(field)) {
    clearTimeout(typing);
    // Choosing from a list of completions is not typing, and means "this one".
    const chose = field.list && [undefined, "insertReplacementText"].includes(inputType);
    typing = setTimeout(send, chose ? 0 : field.dataset.pause ?? USUAL_PAUSE_MILLISECONDS, field);
  } else if (follows(field) && !isLoading()) {
    send(field);
  }
});

// A dragged slider waits for each reply, or on a slow link it would abort them all.
const follows = (field) => isSlider(field) && !("previewed" in field.dataset);

document.addEventListener("change", ({ target: field }) => {
  if (!isAddressed(field)) return;
  if (!isTyped(field) && !isSlider(field)) edited.add(field);
  send(field);
  if (isTyped(field)) gesture = null;
});

// Enter in a search box asks again even for the same word, which a map may have moved away from.
document.addEventListener("keydown", (event) => {
  const { target: field, key, isComposing } = event;
  if (key !== "Enter" || isComposing || !isAddressed(field)) return;
  if (field.matches("textarea.sentence-box")) event.preventDefault(); // it holds a single line
  else if (field.type !== "search") return;
  edited.add(field);
  send(field);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "query") return;
  event.preventDefault();
  if (edited.size || !isLoading()) change([...edited].pop() ?? event.target);
  gesture = null;
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button[form=query][name]");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!control || !isPlain || isNative(control)) return;
  event.preventDefault();
  if (control.matches("button")) change(control, { [control.name]: control.value || null });
  else if (control.dataset.sets) change(control, JSON.parse(control.dataset.sets));
  else if ("stays" in control.dataset) {
    revise(destination(control).href, true).then(revealing(control));
  } else visit(destination(control));
});

function isNative(control) {
  const target = control.matches("a") && addressOf(control);
  const isElsewhere = target && (target.origin !== location.origin || target.hash);
  return isElsewhere || control.matches("[download], [target], [data-native]");
}

/** A link with data-keeps takes those parameters from the address, which may be newer than it. */
function destination(link) {
  const [target, here] = [addressOf(link), address()];
  for (const field of edited) apply(here, field, changeBy(field));
  for (const name of link.dataset.keeps?.split(" ") ?? []) {
    target.searchParams.delete(name);
    for (const value of here.searchParams.getAll(name)) target.searchParams.append(name, value);
  }
  return target;
}

document.addEventListener("page-leaving", () => {
  clearTimeout(typing);
  edited.clear();
  gesture = null;
});

// The reply's attributes say what each field should hold. One that is ahead of it keeps its own.
document.addEventListener("page-shown", () => {
  outdated.clear();
  for (const field of edited) if (!field.isConnected) edited.delete(field);
  for (const field of document.querySelectorAll("input, select, textarea")) {
    if (edited.has(field)) continue;
    if (field.matches("[type=radio], [type=checkbox]")) field.checked = field.defaultChecked;
    else if (isAddressed(field)) showDefault(field);
  }
  [...edited].filter(follows).forEach(send);
});

function showDefault(field) {
  const value = field.options ? field.querySelector("[selected]")?.value : field.defaultValue;
  if (field.value !== value) field.value = value; // setting the same one would move the caret
}

document.addEventListener("view-change", ({ target, detail }) => change(target, detail));

document.addEventListener("chart-zoom", ({ target, detail: zooms }) => {
  const zoom = Object.entries(zooms).map(([name, edges]) => [name, ...edges].join("_"));
  change(target, { zoom });
});
