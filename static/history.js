// The browser's history: writes that are paced, and the reader's place in each entry.

// Safari throws after 100 writes in 30 seconds. A burst and then this pace stay under that.
const BURST = 20;
const PACE_MILLISECONDS = 400;

let spentUntil = 0;
let waiting = null;
let entry = history.state?.entry ?? newEntry();

/** Put an address in the bar, as a new step for Back or in place of the present one. */
export function record(address, isStep) {
  if (isStep && !waiting?.isStep) savePlace();
  const wasWaiting = waiting;
  waiting = { address, isStep: isStep || waiting?.isStep };
  if (wasWaiting) return;
  const early = spentUntil - performance.now() - BURST * PACE_MILLISECONDS;
  if (early > 0) setTimeout(write, early);
  else write();
}

/** After Back or Forward, `show` gets a function that returns to the reader's place in that entry. */
export function onReturn(show) {
  addEventListener("popstate", () => {
    savePlace();
    waiting = null;
    entry = history.state?.entry ?? newEntry();
    show(returnToPlace);
  });
}

function write() {
  if (!waiting) return;
  const { address, isStep } = waiting;
  waiting = null;
  spentUntil = Math.max(spentUntil, performance.now()) + PACE_MILLISECONDS;
  // The browser would scroll on Back at once, before the page that it scrolls is there.
  history.scrollRestoration = "manual";
  if (isStep) entry = newEntry();
  history[isStep ? "pushState" : "replaceState"]({ entry }, "", address);
}

function newEntry() {
  return Math.random().toString(36).slice(2);
}

const folds = () => [...document.querySelectorAll("details.fold")];

/** How far a page is scrolled means little without the folds that were open. */
function savePlace() {
  const open = folds().filter((fold) => fold.open).map((fold) => fold.dataset.key);
  sessionStorage.setItem(`place-${entry}`, JSON.stringify({ top: scrollY, open }));
}

function returnToPlace() {
  const { top = 0, open = [] } = JSON.parse(sessionStorage.getItem(`place-${entry}`) ?? "{}");
  for (const fold of folds()) fold.open ||= open.includes(fold.dataset.key);
  scrollTo(0, top);
}

history.replaceState({ entry }, "");
// A reload, or coming back from another site, is the browser's own to restore.
addEventListener("pagehide", () => {
  savePlace();
  history.scrollRestoration = "auto";
});
if (history.scrollRestoration === "manual") returnToPlace();
