// Whether the server can be reached. Once it can again, "server-back" lets each error go.

import { announce } from "./dom.js";

export const UNREACHABLE = "The server cannot be reached. Is it still running?";
const SMALL_FILE = new URL("icon.svg", import.meta.url); // an exported site has it too
const TRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 4000;

let trying = null;

/** No reply at all, or a proxy's word that nothing stands behind it. */
export const isUnreachable = (status) => [0, 502, 503].includes(status);

export function serverLost() {
  trying ??= setInterval(tryServer, TRY_MILLISECONDS);
}

export function serverFound() {
  if (trying === null) return;
  clearInterval(trying);
  trying = null;
  announce(document, "server-back");
}

/** For short replies. On Wi-Fi that has gone quiet, a request would otherwise wait for minutes. */
export async function fetchBriefly(address, options) {
  const patience = new AbortController();
  const waiting = setTimeout(() => patience.abort(), PATIENCE_MILLISECONDS);
  try {
    const reply = await fetch(address, { ...options, cache: "no-store", signal: patience.signal });
    return { status: reply.status, text: await reply.text() };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(waiting);
  }
}

async function tryServer() {
  if (!document.hidden && !isUnreachable((await fetchBriefly(SMALL_FILE)).status)) serverFound();
}

addEventListener("offline", serverLost);
