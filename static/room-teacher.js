// A teacher's tab. The one that leads sends its address to the room. The server says which that is.

import { address, refresh, visit } from "./navigation.js";
import { enterStudentText, leaveStudentText, passThrough } from "./room-student-text.js";

const here = () => address().pathname + address().search;

// A copy of a tab gets its sessionStorage too, so the lead is put there only while a page reloads.
const tab = sessionStorage.leadingTab ?? Math.random().toString(36).slice(2);
let leads = "leadingTab" in sessionStorage;
delete sessionStorage.leadingTab;
let turn = Date.now(); // counts this tab's page turns, and starts higher after a reload
addEventListener("pagehide", () => leads && (sessionStorage.leadingTab = tab));
addEventListener("pageshow", () => delete sessionStorage.leadingTab);

export function teacher(bar, on, tickSoon) {
  let known = { address: bar.dataset.address || null, version: bar.dataset.version }; // of the room
  let hasKey;
  let isClaiming = false;
  let isReplaced = false;
  let isStopping = false; // until the room has heard that this tab no longer leads its lesson
  let hasFinished = false; // whether the room knows that this tab is back at the list of lessons
  let arriving = null;
  // Whether it has come from a page that the class does not follow, such as the list of lessons or a typed address.
  let starts = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  let shared = null; // this tab's address when it last agreed with the room
  let lastTick = null; // its address one tick ago: a sentence is shared once the typing pauses

  const isFollowed = () => bar.dataset.place === "followed";

  function setLeading(value) {
    [leads, isClaiming, isReplaced, hasFinished, shared] = [value, value, false, false, null];
  }

  function arrive(isNewPage) {
    hasKey = "hasKey" in bar.dataset;
    if (isFollowed()) passThrough(here());
    if (!isNewPage) return;
    if (bar.dataset.place === "joining" && hasKey) setLeading(true);
    if (!isFollowed()) [shared, starts, hasFinished] = [null, true, false];
    lastTick = here();
  }

  function nextWrite() {
    const isSettled = here() === lastTick;
    lastTick = here();
    if (!hasKey) return null;
    if (!leads) return isStopping ? { action: "finish", body: { tab } } : null;
    if (isClaiming) return { action: "lead", body: { tab } };
    if ("unshared" in bar.dataset) return null; // the bar offers to share what is shown
    if ("endsLesson" in bar.dataset && !hasFinished) return { action: "finish", body: { tab } };
    if (!isFollowed() || arriving || !isSettled || here() === shared) return null;
    shared = null; // until the reply comes, the room may be at either address
    const body = { tab, turn: ++turn, address: here(), starts, sent_in: passThrough(here()) };
    return { action: "show", body };
  }

  function hear(state, write) {
    const hadKey = hasKey;
    hasKey = state.inbox !== null; // without WORDLENS_KEY, each start makes a new one
    if (!hasKey) return;
    if (!hadKey) refresh();
    const before = known;
    known = state;
    if (state.detour && (leads || here() === state.address)) enterStudentText();
    if (write?.action === "lead") isClaiming = false;
    if (write?.action === "finish") isStopping = false;
    if (!leads || isClaiming) return;

    if (state.leader === null) { // the server has restarted
      setLeading(true);
      refresh();
    } else if (state.leader !== tab) {
      setLeading(false);
      isReplaced = true;
    } else if (write?.action === "lead") {
      tickSoon();
    } else if (write?.action === "finish") {
      hasFinished = true;
    } else if (write) {
      [shared, starts] = [write.body.address, false];
      if (!state.detour) leaveStudentText(shared);
      if (write.body.starts && isFollowed()) refresh(); // its vote may be fresh
    } else if (state.address !== before.address) {
      // A turn of this tab's own, whose reply was lost or which came late, is no reason to move.
      if (state.moved_by === tab) shared = null;
      else followRoom(state);
    } else if (state.version !== before.version && isFollowed()) {
      refresh();
    }
  }

  /** Another tab or a program has moved the room. Notes and the like give way only to a pick. */
  async function followRoom({ address, detour }) {
    if (bar.dataset.place === "private" && !detour) return;
    const own = arriving = visit(address ?? bar.dataset.joinPage);
    const hasArrived = await own;
    if (arriving !== own) return;
    arriving = null;
    if (hasArrived && !detour) leaveStudentText(here());
    if (hasArrived && address) [shared, starts] = [here(), false];
  }

  function paint() {
    const showsStudentText = leads && hasKey && Boolean(known.detour) && isFollowed();
    bar.classList.toggle("linked", leads);
    bar.classList.toggle("locked", !hasKey);
    bar.classList.toggle("replaced", isReplaced);
    bar.classList.toggle("unsaved", Boolean(known.unsaved));
    bar.classList.toggle("student-text", showsStudentText);
    bar.querySelector("[data-step-to]").hidden = !showsStudentText;
  }

  on(bar.querySelector("[data-links]"), "click", () => {
    isStopping = leads;
    setLeading(!leads);
    tickSoon();
  });
  on(window, "popstate", () => starts = false);
  on(document, "click", ({ target }) => {
    if (!target.closest("[data-carries-on]")) return;
    setLeading(true);
    starts = false;
  });

  return { arrive, nextWrite, hear, paint };
}
