// The card beside the board: what is happening, what is wrong, or what the referee wants to know.

import { address, command, postForShown, shown, tell } from "./api.js";
import { canBeaver, rollPad, takeBoardSheet } from "./commands.js";
import { actions, button, closeSheet, item, sheet } from "./controls.js";
import { h, typeset } from "./dom.js";
import { downloadMatch } from "./downloads.js";
import { icon } from "./icons.js";
import { tr, trc, trn } from "./language.js";
import { cube, die } from "./pieces.js";
import {
  ALERTS,
  CUBE_ACTIONS,
  ENGINE,
  VALUES,
  byHand,
  enginesTurn,
  mendName,
  plays,
  resultName,
  rollName,
  scoreName,
  withoutStop,
} from "./words.js";

const LONG_HEADING = 30; // characters
const primary = { kind: "primary" };

export function alertCard(state) {
  const { kind, text, mend } = state.alert;
  const { title, icon: picture, tone } = ALERTS[kind];
  const stands = ["illegal_play", "void_throw", "engine_play"].includes(kind);
  const sees = !byHand(state).checkers;
  return h(
    `section.call.alarm.${tone}`,
    { role: "alert" },
    h("h2", {}, icon(picture), title),
    h("p.reason", {}, typeset(text)),
    mend.length > 0 &&
      stands &&
      h(
        "ul.mend",
        { "aria-label": tr("To mend it") },
        mend.map((move) => h("li", {}, mendName(move, state.settings.players))),
      ),
    plays(state) &&
      actions(
        stands && button(tr("Let it stand"), () => command("let_stand")),
        sees &&
          kind === "illegal_play" &&
          button(tr("Wrong roll?"), () => sheet(tr("The roll is"), rollPad(state, closeSheet))),
        sees &&
          ["lost", "board", "set_up"].includes(kind) &&
          button(tr("Take the board as seen"), () => takeBoardSheet(state)),
      ),
  );
}

function evidence(match, number, label) {
  const picture = (more) => h("img", { src: address(`matches/${match}/evidence/${number}`), alt: label, ...more });
  const frame = h(
    "button.evidence",
    { type: "button", onclick: () => sheet(label, picture()).classList.add("wide") },
    picture({ onerror: () => frame.remove() }),
  );
  return frame;
}

/** One player's resignations share a heading, and each keeps only its value. */
function grouped({ options, resignations }, names) {
  const answers = options.map((label, option) => {
    const { player = null, value } = resignations[option] ?? {};
    return { option, label, player, short: value ? VALUES[value - 1][1] : typeset(label) };
  });
  return [...new Set(answers.map(({ player }) => player))].map((player) => ({
    stem: player != null && tr("{name} resigned", { name: names[player] }),
    answers: answers.filter((answer) => answer.player === player),
  }));
}

function questionCard(match, question, names) {
  const { number, text } = question;
  const answer = ({ option, label, short }) =>
    button(short, () => tell("answer", { question: number, option }), {
      "aria-label": label,
      ...(!option && { ...primary, icon: "check" }),
    });
  return h(
    "section.call.question",
    { role: "group", "aria-label": tr("Question") },
    h("p.label", {}, icon("question"), tr("A question")),
    h(".asked", {}, h("h2", {}, typeset(text)), evidence(match, number, tr("What the camera saw"))),
    grouped(question, names).map(({ stem, answers }) =>
      h(stem ? ".answers.short" : ".answers", {}, stem && h("p.small.quiet", {}, stem), actions(answers.map(answer))),
    ),
    h("p.quiet.small", {}, tr("The ticked answer stands until you give another.")),
  );
}

/** The newest question, until play has gone on past it. The others wait behind a button. */
export function questionCards({ match, questions, turns, settings }) {
  const card = (question) => questionCard(match, question, settings.players);
  const fresh = questions.slice(-1).filter(({ number }) => turns.filter((turn) => turn.number > number).length < 3);
  const earlier = questions.slice(0, questions.length - fresh.length).reverse();
  const open = () => sheet(tr("Earlier questions"), earlier.map(card));
  return [
    fresh.map(card),
    earlier.length > 0 &&
      button(trn("{count} earlier question", "{count} earlier questions", earlier.length), open, {
        icon: "question",
        kind: "earlier",
      }),
  ];
}

/**
 * For a player it has three rows of fixed heights, and no control lies where the one before it in play did:
 * Double is in the first, the dice are in the second, and Done, Take and Pass are in the third.
 */
export function momentCard(state, draft) {
  if (state.phase === "over") return endCard(state);
  const colour = state.seating.colours[state.turn];
  const between = ["set_up", "opening"].includes(state.phase);
  const pieces =
    state.phase === "doubled"
      ? cube(2 * state.cube.value)
      : state.phase === "to_play" && state.roll.map((value) => die(value, colour));
  const result = between && state.result && resultName(state.result, state.settings.players);
  const won = result && h("p.result", {}, icon("cup"), result);
  const hand = byHand(state);
  const entering = plays(state) && hand.dice;
  // While a player is closed out, a cube on the board could be either side's double.
  const double = plays(state) && (hand.cube || state.closed_out) && state.may_double && !enginesTurn(state);
  const throwing = between || (state.phase === "to_throw" && !(enginesTurn(state) && state.settings.engine_rolls));
  const middle = draft ? drafted(draft) : entering && throwing && rollPad(state);
  return h(
    entering ? "section.call.entering" : "section.call",
    {},
    h(
      ".moment",
      {},
      pieces && h(".roll", {}, pieces),
      h(state.text.length > LONG_HEADING ? "h2.long" : "h2", {}, typeset(withoutStop(state.text))),
      double && button(CUBE_ACTIONS.double, () => command("cube", { action: "double" }), { icon: "cube" }),
    ),
    entering && h("", {}, middle),
    (plays(state) && (draft ? draftControls(draft) : offers(state))) || won || enginesLast(state),
  );
}

/** With no board to make it on, the engine's turn is over at once, so it stays in view for a while. */
function enginesLast({ turns, phase, settings }) {
  const { by, player, roll, text } = turns.at(-1) ?? {};
  const said = `${settings.players[ENGINE]}: ${roll ? `${rollName(roll)}, ` : ""}${text}`;
  return by === "engine" && player === ENGINE && phase === "to_throw" && h("p.result", {}, typeset(said));
}

function offers(state) {
  const reply = (action) => button(CUBE_ACTIONS[action], () => command("cube", { action }));
  if (state.phase === "paused")
    return actions(button(tr("Go on"), () => tell("pause", { paused: false }), { ...primary, icon: "play" }));
  if (state.settings.engine && state.phase === "to_play" && state.turn == null) {
    const player = state.engine_play ? 1 - ENGINE : ENGINE;
    return actions(
      button(tr("No, {name} starts", { name: state.settings.players[player] }), () => command("starter", { player })),
    );
  }
  if (enginesTurn(state)) return null;
  if (state.phase === "doubled") return actions(reply("take"), reply("pass"), canBeaver(state) && reply("beaver"));
  if (state.closed_out && state.phase === "to_throw" && (state.settings.engine || byHand(state).dice)) {
    const pass = button(tr("End the turn"), () => command("end_turn", { player: state.turn }));
    return h(".pair", {}, pass, enginesLast(state));
  }
  return (
    state.phase === "to_play" && byHand(state).dice && actions(button(tr("End the turn"), () => command("end_turn")))
  );
}

const drafted = (draft) =>
  h(
    draft.moves.length ? "p.drafted" : "p.drafted.quiet",
    {},
    draft.text || (!draft.why && tr("Tap a checker, then where it went")),
    draft.why && h("span.why.small", { role: "status" }, draft.why),
  );

function draftControls(draft) {
  const { player, roll } = draft;
  const send = (more) => command("play", { moves: draft.text, player, roll, ...more });
  const done = async () => {
    const { version } = shown.state;
    await draft.finished();
    try {
      await send({ version });
    } catch (error) {
      if (error.code !== "illegal_play") throw error;
      sheet(
        tr("That is not legal"),
        h("p", {}, typeset(error.message)),
        actions(
          button(tr("It stood"), () => send({ stand: true })),
          button(tr("Change it"), () => {}, primary),
        ),
      ).draft = draft;
    }
  };
  return h(
    ".pair",
    {},
    button(trc("a move being entered", "Take back"), () => draft.takeBack(), {
      disabled: !draft.moves.length && draft.chosen == null,
      "data-again": "back",
    }),
    button(draft.moves.length ? tr("Done") : tr("No move"), done, draft.moves.length ? primary : {}),
  );
}

function endCard(state) {
  const won = state.winner != null;
  const score = won && state.winner ? [...state.score].reverse() : state.score;
  return h(
    "section.call.end",
    {},
    icon(won ? "cup" : "flag"),
    h(
      "h2",
      {},
      won
        ? typeset(tr("{name} wins {score}", { name: state.settings.players[state.winner], score: scoreName(score) }))
        : typeset(tr("Play has ended at {score}", { score: scoreName(score) })),
    ),
    plays(state) &&
      actions(
        button(tr("Rematch"), () => postForShown("rematch"), primary),
        h("a.button", { href: "#/setup" }, tr("New match")),
      ),
    state.match != null &&
      actions(
        h("a.button.plain", { href: `#/matches/${state.match}` }, icon("film"), tr("Review")),
        state.game > 0 && item(tr("Download"), "download", () => downloadMatch(state.match)),
      ),
  );
}
