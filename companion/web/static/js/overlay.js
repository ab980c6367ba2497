// The page for a streaming program. It is always a watcher's, and the server holds it back by the delay.

import { follow } from "./api.js";
import { Board } from "./board.js";
import { h, redraw } from "./dom.js";
import { addShading, chip, cube, die, paint } from "./pieces.js";
import { boardOf } from "./scoreboard.js";
import { ALERTS, lengthName } from "./words.js";

const options = new URLSearchParams(location.search);
const withBoard = options.get("board") !== "off";
const board = new Board();
const strip = h(".strip");
const overlay = h(".overlay", { hidden: true }, strip, withBoard && board.element);

function plate(state, player) {
  const colour = state.seating.colours[player];
  const holds =
    state.offer === player
      ? 2 * state.cube.value
      : state.offer == null && state.cube.owner === player && state.cube.value;
  return h(
    state.turn === player ? ".plate.moving" : ".plate",
    {},
    chip(colour),
    h("span.name", {}, state.settings.players[player]),
    !withBoard && [state.turn === player && state.roll?.map((value) => die(value, colour)), holds && cube(holds)],
    h("b", {}, state.score[player]),
  );
}

function show(state) {
  const { settings, alert, crawford, game } = state;
  paint(state.colours);
  overlay.hidden = false;
  board.show({ ...boardOf(state), turned: options.has("turned") });
  const centred = state.cube.owner == null && state.cube.value > 1 && `Cube ${state.cube.value}`;
  redraw(strip, { ...state, status: null }, () => [
    plate(state, 0),
    plate(state, 1),
    h(
      "p.label",
      {},
      h(
        "span",
        {},
        [lengthName(settings.length), crawford ? "Crawford" : game && `Game ${game}`, centred]
          .filter(Boolean)
          .join(" · "),
      ),
      alert ? h("b", {}, ALERTS[alert.kind].title) : h("span.name", {}, state.text.replace(/\.$/, "")),
    ),
  ]);
}

addShading();
document.body.append(overlay);
follow({
  query: { as: "watcher", delay: Math.min(Math.max(Number(options.get("delay")) || 0, 0), 600) },
  onState: show,
  onLink() {},
});
