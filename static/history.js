// The browser's history: writes that are paced, and each entry's scroll position.

// Safari throws after 100 writes in 30 seconds. A burst and then this pace stay under that.
const BURST = 20;
const PACE_MILLISECONDS = 400;

let spentUntil = 0;
let waiting = null;
let entry = history.state?.entry ?? newEntry();

/** Put an address in the bar, as a new step for Back or in place of the present one. */
export function record(address, isStep) {
  if (isStep && !waiting?.isStep) saveScroll();
  const wasWaiting = waiting;
  waiting = { address, isStep: isStep || waiting?.isStep };
  if (wasWaiting) return;
  const early = spentUntil - performance.now() - BURST * PACE_MILLISECONDS;
  if (early > 0) setTimeout(write, early);
  else write();
}

/** After Back or Forward, `show` gets the place to which that entry was scrolled. */
export function onReturn(show) {
  addEventListener("popstate", () => {
    saveScroll();
    waiting = null;
    entry = history.state?.entry ?? newEntry();
    show(Number(sessionStorage.getItem(`scroll-${entry}`)));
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

function saveScroll() {
  sessionStorage.setItem(`scroll-${entry}`, scrollY);
}

history.replaceState({ entry }, "");
// A reload, or coming back from another site, is the browser's own to restore.
addEventListener("pagehide", () => {
  saveScroll();
  history.scrollRestoration = "auto";
});
if (history.scrollRestoration === "manual") {
  scrollTo(0, Number(sessionStorage.getItem(`scroll-${entry}`)));
}
