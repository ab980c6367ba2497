// Everything that a player can tell the referee, beyond what the moment itself offers.

import { command, download, get } from "./api.js";
import { choices, closeSheet, confirm, field, form, item, select, sheet, toast } from "./controls.js";
import { h } from "./dom.js";
import { changeTurn, isEditable } from "./edits.js";
import { VALUES, dicePad, ownDice, turnSheet } from "./entry.js";
import { forfeitSheet, penaltySheet, scoreSheet, timeSheet } from "./rulings.js";
import { settingsForm } from "./settings.js";
import { byHand, playerOptions } from "./words.js";

export function rollPad(state, then = () => {}) {
  const { colours } = state.seating;
  const opening = ["set_up", "opening"].includes(state.phase) && state.turn == null;
  const asks = opening
    ? state.settings.players.map((name, player) => ({ text: `Tap ${name}’s opening die`, colour: colours[player] }))
    : ownDice(colours[state.turn]);
  return dicePad(asks, (roll) => command("roll", { roll }).then(then));
}

export async function correctTurn(state, number) {
  const match = await get(`matches/${state.match}`);
  const wanted = (step) => isEditable(step) && (number ?? step.number) === step.number;
  const game = match.played.findLast(({ steps }) => steps.some(wanted));
  if (!game) throw new Error("There is no play to correct yet.");
  changeTurn(match, game, game.steps.findLast(wanted));
}

export function correctMenu(state) {
  if (!state.roll) return correctTurn(state);
  return menu("Correct", [
    item("The roll on the board", "die", () =>
      sheet(
        "The roll is",
        dicePad(ownDice(state.seating.colours[state.turn]), (roll) => command("correct", { roll }).then(closeSheet)),
      ),
    ),
    item("The last play", "edit", () => correctTurn(state)),
    h("p.quiet.small.hint", {}, "For an earlier play, tap it in the list."),
  ]);
}

export function resignSheet(state) {
  sheet(
    "Resign",
    form(
      ({ player, value }) => command("resign", { player: Number(player), value: Number(value) }),
      choices("Who resigns", "player", playerOptions(state)),
      choices("For", "value", VALUES, 1),
      h("button.primary.large", {}, "Resign the game"),
    ),
  );
}

function cubeSheet(state) {
  const replies = [["take", "Take"], ["pass", "Pass"], ...(canBeaver(state) ? [["beaver", "Beaver"]] : [])];
  const doubled = state.offer != null;
  sheet(
    "The cube",
    form(
      ({ player, action }) => command("cube", { player: Number(player), action }),
      choices("Who", "player", playerOptions(state), doubled ? 1 - state.offer : state.turn),
      choices("Does what", "action", doubled ? replies : [["double", "Double"]], doubled ? "take" : "double"),
      h("button.primary.large", {}, "Enter it"),
    ),
  );
}

export const canBeaver = ({ settings }) => settings.beavers && !settings.length;

export function takeBoardSheet(state) {
  const { aces, colours } = state.seating;
  const homes = [
    ["", "As it seems"],
    [23, "Bottom right"],
    [12, "Bottom left"],
    [11, "Top right"],
    [0, "Top left"],
  ];
  const values = [1, 2, 4, 8, 16, 32, 64].map((value) => [value, value]);
  const owners = [["", "Neither"], ...playerOptions(state)];
  const playing = state.game > 0 && !state.result;
  const send = ({ player, home, value, owner }) =>
    command("take_board", {
      player: Number(player),
      home: home ? Number(home) : null,
      cube: value && [Number(value), owner ? Number(owner) : null],
    });
  sheet(
    playing ? "Take the board as seen" : "Start from the board",
    h("p.quiet", {}, "The record goes on from the checkers as they lie now."),
    form(
      send,
      choices("Who is on turn", "player", playerOptions(state), state.turn),
      field(
        "Dark’s home, in the camera’s picture",
        select({ name: "home" }, homes, playing ? aces[colours.indexOf("dark")] : ""),
      ),
      state.settings.cube &&
        h(
          ".pair",
          {},
          field("Cube", select({ name: "value" }, values, playing ? state.cube.value : 1)),
          field("Held by", select({ name: "owner" }, owners, playing ? (state.cube.owner ?? "") : "")),
        ),
      h("button.primary.large", {}, "Take the board"),
    ),
  );
}

function enterPlaySheet(state) {
  const { position, seating, hushed, settings, roll } = state;
  const enter = (player) =>
    turnSheet(
      "Enter a play",
      { position, seating, hushed, settings, player, roll },
      ({ roll, moves, stand }) => command("play", { roll, moves, stand, player }),
    );
  if (state.turn != null) return enter(state.turn);
  return menu(
    "Whose play?",
    playerOptions(state).map(([player, name]) => item(name, "next", () => enter(player))),
  );
}

async function saveClip() {
  await download("camera/clip", "POST");
  closeSheet();
  toast("The clip is saved on the table, and a copy is in your downloads.");
}

const menu = (title, items) => sheet(title, h(".menu", {}, items));
const heading = (text) => h("p.label", {}, text);

export function moreMenu(state) {
  const sees = !byHand(state).checkers;
  const paused = state.phase === "paused";
  menu("Tell the referee", [
    heading("By hand"),
    item("Enter a roll", "die", () => sheet("Enter a roll", rollPad(state, closeSheet))),
    item("Enter a play", "edit", () => enterPlaySheet(state)),
    state.settings.cube && item("Enter a cube action", "cube", () => cubeSheet(state)),
    sees && item("End the turn", "check", () => command("end_turn")),
    heading("Put right"),
    item("Void the throw", "cocked", () => command("void_throw")),
    item("Swap colours", "swap", () => command("swap_colours")),
    sees && item("Take the board as seen", "eye", () => takeBoardSheet(state)),
    (state.camera || state.sensors) && !state.hushed && item("Save the last two minutes", "film", saveClip),
    !state.over && [
      heading("Rulings"),
      !state.hushed && [
        state.clock && item("Set the clock", "clock", () => timeSheet(state)),
        item("Penalty points", "plus", () => penaltySheet(state)),
        item("Set the score", "edit", () => scoreSheet(state)),
      ],
      state.settings.length > 0 && item("Forfeit the match", "stop", () => forfeitSheet(state)),
    ],
    heading("The match"),
    item(paused ? "Go on" : "Pause", paused ? "play" : "pause", () => command("pause", { paused: !paused })),
    !state.hushed &&
      item("Names and settings", "more", () =>
        sheet(
          "Names and settings",
          settingsForm(state.settings, [], "Save", (settings) => command("change_settings", { settings })),
        ),
      ),
    item("End the match", "flag", () =>
      confirm("End the match?", "It is saved as it stands.", "End it", () => command("end_match")),
    ),
  ]);
}
