// The screen that stands beside the board during a match.

import { command } from "./api.js";
import { Board } from "./board.js";
import { alertCard, momentCard, questionCards } from "./calls.js";
import { correctMenu, correctTurn, moreMenu, resignSheet } from "./commands.js";
import { attempt, button } from "./controls.js";
import { h, preferences, redraw } from "./dom.js";
import { Draft } from "./entry.js";
import { boardOf, scoreboard, standing, turnLine } from "./scoreboard.js";
import { soundLocked, soundWanted } from "./sound.js";
import { ALERTS, plays } from "./words.js";

export function playScreen(state) {
  const board = new Board();
  const [scores, call, question, turns] = [
    h(".scoreboard"),
    h(),
    h(".questions"),
    h("section.turns", { "aria-label": "This game’s plays", tabindex: 0 }),
  ];
  const wake = button("Tap for sound", () => {}, { icon: "mute", kind: "plain.wake" });
  const tool = (label, icon, work) => button(label, work, { icon, kind: "plain" });
  const tools = h(
    ".tools",
    {},
    tool("Undo", "undo", () => command("undo")),
    tool("Correct", "edit", () => correctMenu(state)),
    tool("Resign", "flag", () => resignSheet(state)),
    tool("More", "more", () => moreMenu(state)),
  );
  const element = h(
    ".play.stage",
    {},
    h("h1.unseen", {}, "The table"),
    scores,
    h(".felt", {}, board.element),
    h(".aside", {}, h(".calls", {}, call, question, tools, wake), turns),
  );
  let draft, draftKey;

  function update(next = state) {
    state = next;
    const names = state.settings.players;
    const tapping = plays(state) && state.status === "by_hand" && state.phase === "to_play" && state.turn != null;
    const key = tapping && JSON.stringify([state.position, state.turn, state.roll]);
    if (key !== draftKey)
      [draft, draftKey] = [tapping && new Draft(state.position, state.turn, state.roll, update, !state.hushed), key];

    board.show({ ...boardOf(state), turned: preferences.get("turned", false), ...(draft && draft.shown) });
    redraw(scores, standing(state), () => scoreboard(standing(state)));
    const { alert, phase, text, roll, turn, offer, result, settings, cube, seating, score, match, camera } = state;
    const facts = alert ?? [
      phase,
      text,
      roll,
      turn,
      offer,
      result,
      settings,
      cube,
      seating,
      score,
      match,
      camera,
      key,
      draft && [draft.text, draft.chosen],
    ];
    redraw(call, facts, () => (alert ? alertCard(state) : momentCard(state, draft)));
    redraw(question, [state.questions, state.turns.slice(-3).map((one) => one.number)], () => questionCards(state));
    redraw(turns, [state.turns, names, seating], () => turnList(state, (number) => correctTurn(state, number)));
    element.dataset.tone = alert ? ALERTS[alert.kind].tone : "";
    tools.hidden = !plays(state);
    wake.hidden = !(soundWanted() && soundLocked() && state.status !== "by_hand" && !state.hushed);
  }

  return { element, update };
}

function turnList(state, correct) {
  const line = (turn) =>
    turnLine(
      turn,
      state.settings.players,
      state.seating.colours,
      plays(state) && turn.kind === "play" ? attempt(() => correct(turn.number)) : null,
    );
  return [
    h("h2.label", {}, "Plays, newest first"),
    state.turns.length
      ? h("ol", {}, state.turns.map(line).reverse())
      : h("p.quiet.small", {}, "Each play is written here as the dice are lifted."),
  ];
}
