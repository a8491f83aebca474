// The room's bar. A leading teacher's address goes to the server, and followers go where it says.
// Each tab asks every second, so one that slept or lost the network simply catches up.

import { address, visit } from "./navigation.js";

const TICK_MILLISECONDS = 1000;
const here = () => address().pathname + address().search;
let bar, page, ticking, busy;
let shared; // the address that this teacher's tab last sent, or was sent to
let lastTick; // its address one tick ago: a sentence is shared once the typing pauses
let arriving = false;

export function room(element) {
  bar = element;
  bar.querySelector("[data-links]").addEventListener("click", () => {
    link(!sessionStorage.linked);
    sessionStorage.version = shared = "";
    tick();
  });
  ticking ??= setInterval(tick, TICK_MILLISECONDS);
  return arrive;
}

/** After every update. Most leave the page where it was. */
function arrive() {
  const { role, place } = bar.dataset;
  const main = document.querySelector("main");
  const isNewPage = main !== page;
  page = main;
  if (isNewPage && place === "door") Object.assign(sessionStorage, { linked: "yes", version: role === "teacher" ? bar.dataset.version : "" });
  if (role === "student") sessionStorage.linked ??= "yes";
  link(sessionStorage.linked);
  if (!isNewPage) return;
  lastTick = here();
  tick();
}

function link(on) {
  sessionStorage.linked = on ? "yes" : "";
  bar.classList.toggle("linked", Boolean(on));
}

async function tick() {
  if (busy || !bar.isConnected || document.hidden) return;
  const { role, place, api } = bar.dataset;
  const leads = role === "teacher" && sessionStorage.linked && place === "stage";
  const sends = leads && !arriving && here() !== shared && here() === lastTick;
  const address = lastTick = here();
  const patience = new AbortController();
  const waiting = setTimeout(() => patience.abort(), 4000);
  busy = true;
  try {
    const body = JSON.stringify({ address });
    const reply = await fetch(sends ? `${api}/show` : api, {
      signal: patience.signal,
      ...(sends && { method: "POST", headers: { "Content-Type": "application/json" }, body }),
    });
    if (!reply.ok) throw new Error(reply.statusText);
    const state = await reply.json();
    if (sends) [shared, sessionStorage.version] = [address, state.version];
    update(state);
    bar.classList.remove("lost");
  } catch {
    bar.classList.add("lost");
  } finally {
    clearTimeout(waiting);
    busy = false;
  }
}

function update({ address, version, joined, present, idle, inbox }) {
  const { role, place } = bar.dataset;
  if (role === "teacher" && !inbox) return visit(bar.dataset.signIn); // it has restarted, with a new key
  for (const count of document.querySelectorAll("[data-present]")) count.textContent = present;
  for (const count of document.querySelectorAll("[data-idle]")) count.textContent = idle;
  for (const count of document.querySelectorAll("[data-inbox]")) count.textContent = inbox.length;
  if (role === "student" && !joined) return visit(bar.dataset.door); // the server has restarted
  if (!sessionStorage.linked || place === "backstage" || version === sessionStorage.version) return;
  sessionStorage.version = version;
  if (!address || (role === "teacher" && address === shared)) return;
  follow(address);
}

async function follow(target) {
  const version = sessionStorage.version;
  arriving = true;
  const arrived = await visit(target);
  arriving = false;
  if (arrived) shared = here();
  else if (version === sessionStorage.version) sessionStorage.version = ""; // so the next tick tries again
}

// A student who goes somewhere else, or starts typing, is exploring until they ask to come back.
function explore({ isTrusted, target }) {
  if (isTrusted && bar?.dataset.role === "student" && target.closest("a[href], main input:not([type=radio], [type=range], [type=checkbox]), main textarea")) link(false);
}
document.addEventListener("click", (event) => event.target.closest("a[href]") && explore(event), true);
document.addEventListener("input", explore);
addEventListener("popstate", () => bar?.dataset.role === "student" && link(false));
// A vote that did not arrive must not look cast, and tapping it again must send it.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (elt.matches("form.poll") && xhr.status !== 200) elt.querySelectorAll(":checked").forEach((it) => { it.checked = false; });
});
document.addEventListener("visibilitychange", () => bar && tick());
