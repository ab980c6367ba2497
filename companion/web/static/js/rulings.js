// Sheets for what a director decides: penalty points, a forfeit, the score and the time.

import { post } from "./api.js";
import { choices, field, form, numberInput, sheet } from "./controls.js";
import { h } from "./dom.js";
import { playerOptions } from "./words.js";

const toTable = (command) => post("commands", command);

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
    choices("Against", "player", playerOptions(state)),
    field("Points", numberInput("points", 1, 1, 999)),
  );

export const forfeitSheet = (state, send = toTable) =>
  ruling(
    send,
    "Forfeit the match",
    "Record the forfeit",
    (given) => ({ type: "forfeit", ...given }),
    choices("Who loses", "player", playerOptions(state)),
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
      state.settings.players.map((name, i) => field(name, numberInput(`score${i}`, state.score[i], 0, 999999))),
    ),
  );

export const timeSheet = (state, send = toTable) =>
  ruling(
    send,
    "Set the clock",
    "Set it",
    ({ player, minutes, seconds }) => ({ type: "set_clock", player, seconds: 60 * minutes + seconds }),
    choices("Whose time", "player", playerOptions(state), state.clock.player),
    h(
      ".pair",
      {},
      field("Minutes", numberInput("minutes", 1, 0, 1439)),
      field("Seconds", numberInput("seconds", 0, 0, 59)),
    ),
  );
