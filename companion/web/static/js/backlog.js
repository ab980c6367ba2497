// Analysing every match that has no analysis yet: the offer, the progress, and what could not be analysed.

import { get, newestOnly, post, request } from "./api.js";
import { button } from "./controls.js";
import { h, redraw, typeset } from "./dom.js";
import { asSentence, listed, tr, trn } from "./language.js";

const POLL_MS = 1000;

export function backlogPanel() {
  const element = h("section.backlog", { "aria-label": tr("Analysis"), hidden: true });
  const [bar, doing] = [h("progress", { "aria-label": tr("Analysis") }), h("p.small.quiet")];
  let timer,
    open = true;

  const failure = ({ id, players, error }) =>
    h("p.small", {}, h("a", { href: `#/matches/${id}` }, listed(players)), " ", typeset(asSentence(error)));

  const offer = (left) =>
    h(
      ".row.spread",
      {},
      h("p.small.quiet", {}, trn("{count} match has not been analysed.", "{count} matches have not been analysed.", left)),
      button(tr("Analyse all"), () => change(post("analyses")), { icon: "chart", kind: "small" }),
    );

  function take({ state, left, done, part, failed }) {
    const [busy, total] = [state !== "idle", Math.max(done + left, 1)];
    clearTimeout(timer);
    if (busy && open) timer = setTimeout(refresh, POLL_MS);
    Object.assign(bar, { max: total, value: done + (part ?? 0) });
    doing.textContent =
      state === "waiting"
        ? tr("The analysis waits until the match at the table is over.")
        : tr("Analysing match {number} of {total}", { number: Math.min(done + 1, total), total });
    element.hidden = !(busy || left);
    const stop = () => change(request("DELETE", "analyses"));
    redraw(element, [busy || left, failed], () => [
      busy ? [doing, h(".working", {}, bar, button(tr("Stop"), stop, { kind: "small" }))] : offer(left),
      failed.map(failure),
    ]);
  }

  const ask = newestOnly(take);
  const refresh = () => ask(get("analyses")).catch(() => {}); // the list asks again when the table is back
  const change = (asked) => ask(asked).finally(() => open && refresh()); // a poll may have overtaken it
  return { element, refresh, close: () => ((open = false), clearTimeout(timer)) };
}
