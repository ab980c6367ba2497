// The bar along the top of the hub's pages.

import { h, redraw } from "/static/js/dom.js";
import { icon } from "/static/js/icons.js";
import { roundName } from "/static/js/words.js";

const part = (id) => document.getElementById(id);

export function showEvent({ event, round, troubles }) {
  redraw(part("event"), [event, round], () => [event || "Backgammon", round && h("span.quiet", {}, roundName(round))]);
  redraw(part("troubles"), troubles, () =>
    troubles.map((text) => h("p.trouble", {}, icon("warning"), text[0].toUpperCase() + text.slice(1))),
  );
}

/** Each is its words, its icon and whether it is bad. A page that has lost the hub says only that. */
export function showStatus(linked, statuses) {
  document.body.classList.toggle("offline", !linked);
  const shown = linked ? statuses.filter(Boolean) : [["Reconnecting", "offline", true]];
  redraw(part("status"), shown, () =>
    shown.map(([text, picture, bad]) => h(bad ? ".status.bad" : ".status", {}, picture && icon(picture), text)),
  );
}

export function stayAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
