// A student's tab. It follows the teacher until its owner goes elsewhere or starts on a field.

import { abandon, refresh, visit } from "./navigation.js";

const TYPED = "main :is(textarea, input:not([type=radio], [type=range], [type=checkbox]))";

export function student(bar, on, tickSoon) {
  let isFollowing = startsFollowing(bar.dataset.place);
  let reached = null; // the version of the room that this page shows, or is loading
  let arriving = null;
  let isJustOpened = true;
  let isSteering = false; // tells this script's own visits from the student's

  function setFollowing(value) {
    isFollowing = value;
    sessionStorage.following = value ? "yes" : "no";
    reached = null;
    paint();
  }

  function explore() {
    if (arriving) abandon(); // or the teacher's page would land on what is being typed
    arriving = null;
    setFollowing(false);
  }

  async function follow(target, version) {
    [reached, isSteering] = [version, true];
    const own = arriving = visit(target, refresh);
    isSteering = false;
    const hasArrived = await own;
    if (arriving !== own) return;
    arriving = null;
    if (!hasArrived) reached = null; // so the next tick tries again
  }

  function hear({ address, version, joined }) {
    const { joinPage, place } = bar.dataset;
    const mayWaitHere = place === "joining" || isJustOpened;
    isJustOpened = false;
    if (!isFollowing) return joined || refresh(); // which offers to join again
    if (version === reached && (joined || arriving)) return;
    if (joined && !address && mayWaitHere) reached = version;
    else follow((joined && address) || joinPage, version);
  }

  function paint() {
    bar.classList.toggle("linked", isFollowing);
  }

  on(bar.querySelector("[data-links]"), "click", () => {
    if (isFollowing) return explore();
    if (document.activeElement.matches(TYPED)) document.activeElement.blur();
    isJustOpened = false;
    setFollowing(true);
    tickSoon();
  });
  on(document, "page-leaving", () => isSteering || explore());
  for (const name of ["focusin", "input"]) {
    on(document, name, ({ target }) => target.matches?.(TYPED) && explore());
  }
  // A request that was under way when the network went may never end.
  on(document, "server-back", () => arriving && (reached = null));
  setFollowing(isFollowing);

  return { hear, paint, arrive() {}, nextWrite: () => null };
}

/** Joining is asking to follow, and opening a worksheet is not. */
function startsFollowing(place) {
  return place === "joining" || (place === "followed" && sessionStorage.following !== "no");
}

const once = (name) =>
  new Promise((heard) => document.addEventListener(name, heard, { once: true }));

// A new tap replaces a vote that is still on its way, so the server must know which came last.
document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
  if (elt.matches("form.poll")) parameters.tapped_at = Date.now();
});

// Only a vote that the server has confirmed looks cast.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  if (!elt.matches("form.poll") || !xhr.status) return;
  if (xhr.status === 200) {
    for (const radio of elt.querySelectorAll("[type=radio]")) {
      radio.defaultChecked = radio.value === requestConfig.parameters.option;
    }
  }
  elt.reset();
});

// With no reply, the vote may or may not have counted. The page asks as soon as it can.
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, async ({ detail: { elt, requestConfig } }) => {
    if (!elt.matches("form.poll")) return;
    elt.reset();
    await once("server-back");
    refresh();
    await once("page-shown");
    const hasCounted = elt.querySelector("[checked]")?.value === requestConfig.parameters.option;
    if (hasCounted) elt.querySelector("[data-error]").replaceChildren();
  });
}

// The box empties once its text has arrived, so a second tap on Send has nothing to send.
document.addEventListener("htmx:confirm", (event) => {
  if (event.target.matches("#sending form") && !event.target.text.value.trim()) {
    event.preventDefault();
  }
});
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  if (!elt.matches("#sending form") || xhr.status !== 200) return;
  if (elt.text.value === requestConfig.parameters.text) elt.reset();
});
