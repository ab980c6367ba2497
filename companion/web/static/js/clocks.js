// The clock on the table's page: a strip beside the board, and a screen for a phone that lies between the players.

import { command, post } from "./api.js";
import { clockFace } from "./clock.js";
import { actions, button, iconButton, toast } from "./controls.js";
import { h, preferences, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { chip } from "./pieces.js";
import { timeSheet } from "./rulings.js";
import { plays } from "./words.js";

const STOPS = {
  pause: "Paused",
  call: "Stopped for the call",
  ruling: "Stopped",
  restart: "Stopped by a restart",
  time: "Out of time",
};

export const outOfTime = (state) => state.live && state.clock?.stopped === "time";

/** It names no version: a press must count whatever the referee has just written. */
const tell = (type, fields) => post("commands", { type, ...fields }).catch((error) => toast(error.message));

/** A player's side of the clock. It answers as the finger lands, like a real one. */
function half() {
  const [face, who] = [clockFace(), h("span.who")];
  let player;
  const press = () => element.disabled || tell("end_turn", { player });
  const element = h(
    "button.half",
    { type: "button", onpointerdown: (event) => event.button || press(), onclick: (event) => event.detail || press() },
    who,
    face.element,
  );
  function show(state, whose) {
    player = whose;
    const [name, colour] = [state.settings.players[player], state.seating.colours[player]];
    redraw(who, [name, colour], () => [chip(colour), h("span.name", { dir: "auto" }, name)]);
    face.show(state.clock, player);
    element.disabled = !plays(state) || state.over;
    element.dataset.player = player;
  }
  return { element, show };
}

function stopButton({ clock }) {
  const start = { pause: () => tell("pause", { paused: false }) }[clock.stopped];
  return clock.stopped
    ? iconButton("Start the clock", "play", start ?? (() => tell("stop_clock", { stopped: false })), {
        disabled: ["call", "time"].includes(clock.stopped),
      })
    : iconButton("Stop the clock", "pause", () => tell("stop_clock"), { disabled: !clock.running });
}

const stopFacts = (state) => [state.clock.stopped, state.clock.running, plays(state), state.live];

export function clockStrip() {
  const [halves, middle] = [[half(), half()], h(".between")];
  const element = h(".clock-strip", { role: "group", "aria-label": "Clock" }, halves[0].element, middle, halves[1].element);
  function show(state) {
    element.hidden = !state.clock;
    if (!state.clock) return;
    halves.forEach((one, player) => one.show(state, player));
    redraw(middle, stopFacts(state), () => [
      plays(state) && state.live && stopButton(state),
      state.live && h("a.button.round", { href: "#/clock", "aria-label": "Large clock", title: "Large clock" }, icon("full")),
    ]);
  }
  return { element, show };
}

export function timeCard(state) {
  const { player } = state.clock;
  return h(
    "section.call.alarm.red",
    { role: "alert" },
    h("h2", {}, icon("clock"), "Out of time"),
    h("p.reason", {}, `${state.settings.players[player]} loses the match once this is confirmed.`),
    plays(state) &&
      actions(
        button("Confirm the loss", () => command("forfeit")),
        !state.hushed && button("Give more time", () => timeSheet(state)),
      ),
  );
}

export function clockScreen(state) {
  const [far, near, middle, late] = [half(), half(), h(".between"), h(".late")];
  const element = h(".clock-screen", {}, h("h1.unseen", {}, "The clock"), far.element, middle, near.element, late);

  function update(next = state) {
    state = next;
    const turned = preferences.get("clock turned", false);
    const first = Number(state.seating.aces[0] < 12 !== turned);
    near.show(state, first);
    far.show(state, 1 - first);
    const { clock, score, settings, alert } = state;
    const standing = `${score[first]}–${score[1 - first]} to ${settings.length}`;
    const note = alert?.text ?? STOPS[clock.stopped] ?? (clock.running ? "" : "Press your side to start the other’s time");
    redraw(middle, [stopFacts(state), standing, note], () => [
      h("a.button.round", { href: "#/", "aria-label": "Back to the board", title: "Back to the board" }, icon("back")),
      h("p", { role: "status" }, h("b", {}, standing), h("span.small", {}, note)),
      iconButton("Change sides", "swap", () => (preferences.set("clock turned", !turned), update())),
      plays(state) && stopButton(state),
    ]);
    redraw(late, outOfTime(state), () => outOfTime(state) && timeCard(state));
  }

  return { element, update };
}
