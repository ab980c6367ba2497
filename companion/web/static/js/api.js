// Talking to the table. `?as=` on the page's address lowers its role for every request.

const role = new URLSearchParams(location.search).get("as");
const server = document.documentElement.dataset.server ?? "table";
const PATIENCE_MS = 90000;
const SILENCE_MS = 12000; // the server speaks every five seconds

/** Headers for every request. Only the camera’s page has any: a role’s secret is in a cookie. */
export const credentials = {};

export function address(path) {
  const url = new URL(`/api/${path}`, location.href);
  if (role && !url.searchParams.has("as")) url.searchParams.set("as", role);
  return url.href;
}

const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

async function ask(method, path, body) {
  const json = body && !(body instanceof Blob);
  const options = {
    method,
    headers: { ...credentials, ...(json && { "content-type": "application/json" }) },
    body: json ? JSON.stringify(body) : body,
    signal: AbortSignal.timeout(PATIENCE_MS),
  };
  const response = await fetch(address(path), options).catch(() => {
    throw new Error(`The ${server} cannot be reached.`);
  });
  if (response.ok) return response;
  const { code, error = `The ${server} answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(sentence(error)), { status: response.status, code });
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

/** The version of the state on the screen. A sheet keeps the one that it was opened on. */
export const shown = { version: undefined };
const HARMLESS_TWICE = ["pause", "answer", "change_settings"];

/** The table refuses it if the record has changed since this page showed it, as when another phone was quicker. */
export async function postForShown(path, body = {}) {
  const sheet = HARMLESS_TWICE.includes(body.type) ? null : document.querySelector("dialog");
  try {
    return await post(path, { ...body, version: sheet?.version ?? shown.version });
  } catch (error) {
    if (sheet && error.code === "outdated") sheet.version = null; // they have been told, and may insist
    throw error;
  }
}

export const command = (type, fields) => postForShown("commands", { type, ...fields });

/** Hear every state. Each is whole, so the first after a break catches the page up. */
export function follow({ query, onState, onLink, onEvent, onJournal, givesWay }) {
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
    source.addEventListener("state", (message) => (expect(SILENCE_MS), onState(JSON.parse(message.data))));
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
