// Sheets for what a director decides: penalty points, a forfeit, the score and the time.

import { post } from "./api.js";
import { choices, field, form, sheet } from "./controls.js";
import { h } from "./dom.js";

const toTable = (command) => post("commands", command);
const players = (state) => [...state.settings.players.entries()];
const number = (name, value, min, max) =>
  h("input", { type: "number", inputmode: "numeric", name, value, min, max, required: true });

/** Every field is a number. A ruling names no version, since play goes on while it is typed. */
function ruling(send, title, label, toCommand, ...fields) {
  const numbers = (given) => Object.fromEntries(Object.entries(given).map(([name, text]) => [name, Number(text)]));
  const submit = (given) => send(toCommand(numbers(given)));
  sheet(title, form(submit, fields, h("button.primary.large", {}, label)));
}

export const penaltySheet = (state, send = toTable) =>
  ruling(
    send,
    "Penalty points",
    "Give them to the opponent",
    (given) => ({ type: "penalty", ...given }),
    choices("Against", "player", players(state)),
    field("Points", number("points", 1, 1, 999)),
  );

export const forfeitSheet = (state, send = toTable) =>
  ruling(
    send,
    "Forfeit the match",
    "Record the forfeit",
    (given) => ({ type: "forfeit", ...given }),
    choices("Who loses", "player", players(state)),
  );

export const scoreSheet = (state, send = toTable) =>
  ruling(
    send,
    "Set the score",
    "Set it",
    (given) => ({ type: "set_score", score: [given.score0, given.score1] }),
    h("p.quiet", {}, "It counts from the game in hand. Earlier games keep their scores."),
    h(
      ".pair",
      {},
      players(state).map(([player, name]) => field(name, number(`score${player}`, state.score[player], 0, 999999))),
    ),
  );

export const timeSheet = (state, send = toTable) =>
  ruling(
    send,
    "Set the clock",
    "Set it",
    ({ player, minutes, seconds }) => ({ type: "set_clock", player, seconds: 60 * minutes + seconds }),
    choices("Whose time", "player", players(state), state.clock.player),
    h(".pair", {}, field("Minutes", number("minutes", 1, 0, 1439)), field("Seconds", number("seconds", 0, 0, 59))),
  );
