// One table from close by, and what the director can do to it.

import { post, request } from "/static/js/api.js";
import { button, confirm, sheet } from "/static/js/controls.js";
import { h, redraw } from "/static/js/dom.js";
import { icon } from "/static/js/icons.js";
import { forfeitSheet, penaltySheet, timeSheet } from "/static/js/rulings.js";
import { roundName } from "/static/js/words.js";
import { Tile, hasPlay } from "./tiles.js";

/** The table obeys only if its record is still at this version. */
export const rule = (table, version, command) => post(`tables/${table}/rulings`, { version, command });

/** Gives the function that keeps the sheet up to date. */
export function tableSheet(first) {
  const { table } = first;
  const [tile, news, actions] = [new Tile(), h(".stack"), h(".row.fill")];
  let state;

  /** Play may go on while the director decides, but a ruling on one match must not fall on the next. */
  function ruling() {
    const about = state;
    return (command) => rule(table, (about.match && about.match === state.match ? state : about).version, command);
  }

  const holds = () => [state.phase === "paused", ["ruling", "restart"].includes(state.clock?.stopped)];

  function buttons() {
    const [paused, stopped] = holds();
    const ask = (title, text, label, type) => () => {
      const send = ruling();
      confirm(title, text, label, () => send({ type }));
    };
    const remove = () =>
      confirm(
        `Remove table ${table}?`,
        "Its code stops working and it gets a new one. Its matches stay.",
        "Remove it",
        () => request("DELETE", `tables/${table}`),
      );
    return [
      state.online && state.offered && button("Resume the match", () => ruling()({ type: "resume" }), { icon: "play" }),
      state.online &&
        state.live && [
          button(paused ? "Go on" : "Pause", () => ruling()({ type: "pause", paused: !paused }), {
            icon: paused ? "play" : "pause",
          }),
          button("Undo", () => rule(table, state.version, { type: "undo" }), { icon: "undo" }),
          state.clock &&
            button(
              stopped ? "Start the clock" : "Stop the clock",
              () => ruling()({ type: "stop_clock", stopped: !stopped }),
              {
                icon: "clock",
              },
            ),
          state.clock && button("Set the clock", () => timeSheet(state, ruling())),
          button("Penalty points", () => penaltySheet(state, ruling())),
          button("Forfeit", () => forfeitSheet(state, ruling())),
          button(
            "End the match",
            ask("End the match?", "It is saved as it stands, with no winner.", "End it", "end_match"),
          ),
        ],
      state.online && state.ready && !state.live && button("Forfeit", () => forfeitSheet(state, ruling())),
      hasPlay(state) && h("a.button.plain", { href: `/overlay?table=${table}`, target: "_blank" }, "Overlay"),
      hasPlay(state) && button("Remove", remove, { kind: "plain.danger" }),
    ];
  }

  function update(next) {
    state = next;
    tile.show(state);
    const coming =
      state.next && [roundName(state.next.round), state.next.players.join(" v ")].filter(Boolean).join(", ");
    const lines = [
      state.offered ? `The table has restarted with a match open: ${state.offered}.` : state.live && state.text,
      coming && `${state.ready ? "Set up for" : "Next"}: ${coming}.`,
      state.behind && state.online && "The hub is fetching part of this table’s record.",
    ];
    redraw(news, [lines, state.troubles], () => [
      lines.map((line) => line && h("p.quiet", {}, line)),
      state.troubles.map((text) => h("p.trouble", {}, icon("warning"), text)),
    ]);
    redraw(actions, [state.online, state.live, state.ready, state.offered, !state.clock, holds()], buttons);
  }

  update(first);
  sheet(`Table ${table}`, tile.element, news, actions).classList.add("close-up");
  return update;
}
