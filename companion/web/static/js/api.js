// Talking to the table. `?as=` on the page's address lowers its role for every request.

const role = new URLSearchParams(location.search).get("as");
const SILENCE_MS = 12000; // the server speaks every five seconds

export function address(path, query = {}) {
  const search = String(new URLSearchParams({ ...(role && { as: role }), ...query }));
  return `/api/${path}${search && `?${search}`}`;
}

export async function request(method, path, body) {
  let response;
  try {
    response = await fetch(address(path), { method, headers: body && { "content-type": "application/json" }, body: JSON.stringify(body) });
  } catch {
    throw new Error("The table cannot be reached.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw Object.assign(new Error(answer.error ?? `The table answered ${response.status}.`), { status: response.status });
  return answer;
}

export const get = (path) => request("GET", path);
export const post = (path, body = {}) => request("POST", path, body);
export const command = (type, fields) => post("commands", { type, ...fields });

/** Hear every state. Each is whole, so the first after a break catches the page up. */
export function follow({ query, onState, onLink, restWhenHidden }) {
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
    // A browser allows six connections to one host, so tabs in the background give theirs up.
    if (restWhenHidden && document.hidden && source) return;
    source = new EventSource(address("stream", query));
    source.addEventListener("open", () => onLink(true));
    source.addEventListener("ping", () => expect(SILENCE_MS));
    source.addEventListener("state", (message) => (expect(SILENCE_MS), onState(JSON.parse(message.data))));
    source.addEventListener("error", () => (hangUp(), onLink(false), expect(1000)));
    expect(SILENCE_MS);
  }
  if (restWhenHidden) document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}
