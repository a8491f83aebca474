// The room's bar. Each tab keeps asking the server how the room stands, so one that slept or lost
// the network simply catches up. What it does about the answer is its role's business.

import { request, serverFound, serverLost } from "./requests.js";
import { student } from "./room-student.js";
import { teacher } from "./room-teacher.js";

const TICK_MILLISECONDS = 1000;
const POLLS_A_SECOND = 100; // in a larger room, the phones take turns
const ROLES = { student, teacher };

let bar, role, listening, page, ticking;
let isBusy = false;
let isWanted = false; // another tick, as soon as this one ends
let isLost = false;
let rest = 0; // how many ticks to let pass

export function room(element) {
  bar = element;
  listening?.abort(); // the bar of another role has gone
  const { signal } = listening = new AbortController();
  const on = (target, name, heard) => target.addEventListener(name, heard, { signal });
  role = ROLES[bar.dataset.role](bar, on, tickSoon);
  ticking ??= setInterval(() => rest-- > 0 || tick(), TICK_MILLISECONDS);
  return afterUpdate;
}

/** Most updates leave the page where it was. All of them wipe the bar's classes. */
function afterUpdate() {
  const main = document.querySelector("main");
  const isNewPage = main !== page;
  page = main;
  role.arrive(isNewPage);
  paint();
  if (isNewPage) tickSoon();
}

function paint() {
  bar.classList.toggle("lost", isLost);
  role.paint();
}

function tickSoon() {
  paint();
  isWanted = true;
  tick();
}

async function tick() {
  if (isBusy || !bar.isConnected || document.hidden) return;
  const asker = role;
  // After a gap the room may be another, so the tab looks before it says anything.
  const write = isLost ? null : asker.nextWrite();
  [isBusy, isWanted] = [true, false];
  const { content: state, isRefused } = await ask(write);
  isBusy = false;
  isLost = !state;
  const hasRest = state && bar.dataset.role === "student";
  rest = hasRest ? Math.ceil(state.present / POLLS_A_SECOND) - 1 : 0;
  if (isLost) serverLost();
  else serverFound();
  if (state && asker === role) {
    showCounts(state);
    role.hear(state, isRefused ? null : write);
  }
  paint();
  if (isWanted) tick();
}

async function ask(write) {
  const { api } = bar.dataset;
  if (!write) return request(bar, api, { headers: { "Cache-Control": "no-cache" } });
  const reply = await request(bar, `${api}/${write.action}`, {
    verb: "post",
    headers: { "Content-Type": "application/json" },
    values: { json: JSON.stringify(write.body) },
  });
  return reply.status >= 400 && reply.status < 500 ? { ...await ask(), isRefused: true } : reply;
}

// The room's routes take JSON. The forms in the bar have no such field, and are sent as usual.
htmx.defineExtension("json", { encodeParameters: (_xhr, values) => values.get("json") });

function showCounts(state) {
  const { present, idle, crowd } = state;
  const counts = { present, idle, crowd, inbox: state.inbox?.length ?? 0 };
  for (const [name, count] of Object.entries(counts)) {
    for (const slot of document.querySelectorAll(`[data-${name}]`)) slot.textContent = count;
  }
  for (const note of document.querySelectorAll("[data-shown-if]")) {
    note.hidden = !state[note.dataset.shownIf];
  }
}

document.addEventListener("visibilitychange", () => bar && tick());
document.addEventListener("page-outdated", () => bar && tickSoon());
