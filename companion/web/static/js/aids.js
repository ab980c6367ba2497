// Hints, the legal plays and the tutor: what GNU Backgammon would do, as a card and as arrows.

import { command, get, post } from "./api.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { enginesTurn, plays } from "./words.js";

/** What was last asked for, until the moment that it is about has passed. */
export function aids(onChange) {
  let moment, asked;

  async function ask(title, request) {
    const about = moment;
    const { choices } = await request;
    if (about === moment) show({ title, choices, chosen: 0 });
  }

  function show(next) {
    asked = next;
    onChange();
  }

  const choice = ({ text, loss }, index) =>
    h(
      "li",
      {},
      h(
        "button.turn.plain",
        { type: "button", "aria-current": index === asked.chosen, onclick: () => show({ ...asked, chosen: index }) },
        h("span.moves", {}, text),
        loss > 0 && h("span.quiet.small", {}, `−${loss.toFixed(3)}`),
      ),
    );

  const card = () =>
    h(
      "section.call.aid",
      {},
      h(
        ".row.spread",
        {},
        h("h2.label", {}, asked.title),
        iconButton("Close", "close", () => show(null), { kind: "round.plain" }),
      ),
      h("ol", {}, asked.choices.map(choice)),
    );

  const buttons = ({ phase }) =>
    h(
      ".row.fill",
      {},
      button("Hint", () => ask("GNU Backgammon’s hint", post("hint")), { icon: "bulb" }),
      phase === "to_play" && button("My legal plays", () => ask("Legal plays", get("plays")), { icon: "more" }),
    );

  return {
    /** Gives the arrows, and the facts and the drawing of the card. */
    follow(state) {
      const { position, turn, roll, offer, phase } = state;
      const now = JSON.stringify([position, turn, roll, offer, phase]);
      if (now !== moment) [moment, asked] = [now, null];
      const deciding = ["to_play", "doubled"].includes(phase) || state.may_double;
      const offered = state.helped && plays(state) && deciding && !enginesTurn(state) && !state.advice && !state.alert;
      return {
        arrows: offered && asked ? asked.choices[asked.chosen].moves : [],
        facts: [offered, asked, phase],
        draw: offered && (() => (asked ? card() : buttons(state))),
      };
    },
  };
}

export const tutorCard = (state) =>
  h(
    "section.call.question",
    { role: "alert" },
    h("p.label", {}, icon("bulb"), "The tutor"),
    h("p.reason", {}, state.advice.text),
    plays(state) &&
      h(
        ".row.fill",
        {},
        button("Take it back", () => command("take_back"), { kind: "primary", icon: "undo" }),
        button("Play on", () => command("play_on")),
      ),
  );
