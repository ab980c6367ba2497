// The screen that stands beside the board during a match.

import { aids, tutorCard } from "./aids.js";
import { command } from "./api.js";
import { Board } from "./board.js";
import { alertCard, momentCard, questionCards } from "./calls.js";
import { clockStrip, outOfTime, timeCard } from "./clocks.js";
import { correctMenu, correctTurn, moreMenu, resignSheet } from "./commands.js";
import { attempt, button, closeSheet } from "./controls.js";
import { h, preferences, redraw } from "./dom.js";
import { isEditable } from "./edits.js";
import { Draft } from "./entry.js";
import { boardOf, scoreboard, standing, turnLine } from "./scoreboard.js";
import { soundLocked, soundWanted } from "./sound.js";
import { ALERTS, byHand, enginesTurn, plays } from "./words.js";

export function playScreen(state) {
  const board = new Board();
  const [scores, call, alarm, question, turns] = [
    h(".scoreboard"),
    h(),
    h(),
    h(".questions"),
    h("section.turns", { "aria-label": "This game’s plays", tabindex: 0 }),
  ];
  const [clock, late] = [clockStrip(), h()];
  const [help, helping, tutor] = [aids(() => update()), h(), h()];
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
    ".play.layout",
    {},
    h("h1.unseen", {}, "The table"),
    scores,
    h(".board-area", {}, board.element),
    h(".aside", {}, h(".calls", {}, tools, clock.element, late, tutor, call, helping, alarm, question, wake), turns),
  );
  let draft, draftKey;

  function update(next = state) {
    state = next;
    const names = state.settings.players;
    const hand = byHand(state);
    const tapping = plays(state) && hand.checkers && state.phase === "to_play" && state.turn != null;
    const rules = { guided: !state.hushed, hitAndRun: state.settings.hit_and_run };
    const key = tapping && !enginesTurn(state) && !state.advice && JSON.stringify([state.position, state.turn, state.roll, rules]);
    if (key !== draftKey) {
      if (draft && document.querySelector("dialog")?.draft === draft) closeSheet(); // it asks about a turn that is over
      [draft, draftKey] = [key && new Draft(state.position, state.turn, state.roll, update, rules), key];
    }
    // That a device is lost is said at the top, and must not stand in the way of going on by hand.
    const alert = hand.checkers && state.alert?.kind === "lost" ? null : state.alert;
    const { arrows, facts: helpFacts, draw: drawHelp } = help.follow(state);
    const drawn = { ...boardOf({ ...state, alert }), ...(draft && draft.shown) };
    board.show({ ...drawn, turned: preferences.get("turned", false), ...(arrows.length && !draft?.moves?.length && { arrows }) });
    redraw(helping, helpFacts, () => drawHelp && drawHelp());
    redraw(tutor, state.advice, () => state.advice && tutorCard(state));
    [helping.hidden, tutor.hidden] = [!drawHelp, !state.advice];
    redraw(scores, standing(state), () => scoreboard(standing(state)));
    const { phase, text, roll, turn, offer, result, settings, cube, seating, score, match } = state;
    const facts = [phase, text, roll, turn, offer, result, settings, cube, seating, score, match, hand, key];
    redraw(call, [facts, state.turns.at(-1), draft && [draft.text, draft.chosen, draft.why]], () => momentCard(state, draft));
    redraw(alarm, [alert, hand], () => alert && alertCard(state));
    [call.hidden, alarm.hidden] = [Boolean(alert) && !(hand.checkers && plays(state)), !alert];
    clock.show(state);
    redraw(late, [outOfTime(state), text], () => outOfTime(state) && timeCard(state));
    late.hidden = !outOfTime(state);
    call.hidden ||= outOfTime(state) || Boolean(state.advice && settings.engine);
    redraw(question, [state.questions, state.turns.slice(-3).map((one) => one.number)], () => questionCards(state));
    redraw(turns, [state.turns, names, seating], () => turnList(state, (number) => correctTurn(state, number)));
    element.dataset.tone = alert ? ALERTS[alert.kind].tone : "";
    element.classList.toggle("by-hand", hand.dice);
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
      plays(state) && isEditable(turn) ? attempt(() => correct(turn.number)) : null,
    );
  return [
    h("h2.label", {}, "Plays, newest first"),
    state.turns.length
      ? h("ol", {}, state.turns.map(line).reverse())
      : h("p.quiet.small", {}, "Each play is written here as the dice are lifted."),
  ];
}
