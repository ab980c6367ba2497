// Talking to the table. `?as=` on the page's address lowers its role for every request.

import { asSentence, language, tr } from "./language.js";

const role = new URLSearchParams(location.search).get("as");
const atHub = document.documentElement.dataset.server === "hub";
const UNREACHABLE = atHub ? tr("The hub cannot be reached.") : tr("The table cannot be reached.");
const PATIENCE_MS = 90000;
const SILENCE_MS = 12000; // the server speaks every five seconds
const TICKING_SILENCE_MS = 4000; // and a table every second, while its clock runs

/** Headers for every request. Only the camera’s page has any: a role’s secret is in a cookie. */
export const credentials = {};

export function address(path) {
  const url = new URL(`/api/${path}`, location.href);
  if (role && !url.searchParams.has("as")) url.searchParams.set("as", role);
  url.searchParams.set("lang", language);
  return url.href;
}

async function ask(method, path, body) {
  const json = body && !(body instanceof Blob);
  const waiting = new AbortController(); // AbortSignal.timeout is only in iOS 16 and later
  const timer = setTimeout(() => waiting.abort(), PATIENCE_MS);
  const options = {
    method,
    headers: { ...credentials, ...(json && { "content-type": "application/json" }) },
    body: json ? JSON.stringify(body) : body,
    signal: waiting.signal,
  };
  const response = await fetch(address(path), options).catch(() => null);
  clearTimeout(timer);
  if (!response) throw new Error(UNREACHABLE);
  if (response.ok) return response;
  const { status } = response;
  const { code, error = tr("The request failed with status {status}.", { status }) } = await response
    .json()
    .catch(() => ({}));
  throw Object.assign(new Error(asSentence(error)), { status, code });
}

export async function download(path, method = "GET") {
  const response = await ask(method, path);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export const request = async (method, path, body) => (await ask(method, path, body)).json();
export const getPicture = async (path) => (await ask("GET", path)).blob();
export const get = (path) => request("GET", path);
export const post = (path, body = {}) => request("POST", path, body);

/** Gives a function that awaits a request and has `take` hear its answer, unless a newer request has been made. */
export function newestOnly(take) {
  let newest;
  return async (asked) => {
    newest = asked;
    const answer = await asked;
    if (asked === newest) take(answer);
  };
}

/** The state on the screen. A sheet keeps the version that it was opened on. */
export const shown = { state: undefined };

/** For a command that means the same whatever the referee has just written, so long as the match is the same. */
export const tell = (type, fields) => post("commands", { type, ...fields, expect: { match: shown.state.match } });

/** The table refuses it if the record has changed since this page showed it, as when another phone was quicker. */
export async function postForShown(path, body = {}) {
  const sheet = document.querySelector("dialog");
  try {
    return await post(path, { version: sheet?.version ?? shown.state.version, ...body });
  } catch (error) {
    if (sheet && error.code === "outdated") sheet.version = null; // they have been told, and may insist
    throw error;
  }
}

export const command = (type, fields) => postForShown("commands", { type, ...fields });

/** Hear every state. Each is whole, so the first after a break catches the page up. */
export function follow({ query, onState, onLink, onEvent, onJournal, onDelay, givesWay }) {
  const tabs = new BroadcastChannel("stream");
  let source, watchdog;
  const expect = (ms) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => (onLink(false), connect()), ms);
  };
  const hangUp = () => {
    clearTimeout(watchdog);
    source?.close();
  };
  function connect() {
    hangUp();
    tabs.postMessage("connecting");
    source = new EventSource(address(`stream?${new URLSearchParams(query)}`));
    source.addEventListener("open", () => onLink(true));
    source.addEventListener("ping", () => expect(SILENCE_MS));
    source.addEventListener("state", (message) => {
      const state = JSON.parse(message.data);
      expect(state.clock?.running && !atHub ? TICKING_SILENCE_MS : SILENCE_MS);
      onState(state);
    });
    source.addEventListener("delay", (message) => onDelay?.(JSON.parse(message.data).seconds));
    source.addEventListener("event", (message) => onEvent?.(JSON.parse(message.data)));
    source.addEventListener("journal", (message) => onJournal?.(JSON.parse(message.data).match));
    source.addEventListener("error", () => (hangUp(), onLink(false), expect(1000)));
    expect(SILENCE_MS);
  }
  // A browser allows six connections to one host, so a tab in the background gives way to a newer one.
  if (givesWay) tabs.onmessage = () => document.hidden && hangUp();
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  addEventListener("online", connect);
  connect();
}
