// The card beside the board: what is happening, what is wrong, or what the referee wants to know.

import { address, command, postForShown } from "./api.js";
import { canBeaver, rollPad, takeBoardSheet } from "./commands.js";
import { actions, button, closeSheet, sheet } from "./controls.js";
import { h, plural } from "./dom.js";
import { icon } from "./icons.js";
import { cube, die } from "./pieces.js";
import { ALERTS, ENGINE, byHand, enginesTurn, mendName, plays, resultName, rollName, scoreName } from "./words.js";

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
    h("p.reason", {}, text),
    mend.length > 0 &&
      stands &&
      h(
        "ul.mend",
        { "aria-label": "To mend it" },
        mend.map((move) => h("li", {}, mendName(move, state.settings.players))),
      ),
    plays(state) &&
      actions(
        stands && button("Let it stand", () => command("let_stand")),
        sees && kind === "illegal_play" && button("Wrong roll?", () => sheet("The roll is", rollPad(state, closeSheet))),
        sees &&
          ["lost", "board", "set_up"].includes(kind) &&
          button("Take the board as seen", () => takeBoardSheet(state)),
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

/** Answers that begin alike, such as "Ann resigned a gammon", share a heading and keep only their ends. */
function grouped(labels) {
  const stems = labels.map((label) => label.match(/^(.+ resigned) a /)?.[1] ?? "");
  return [...new Set(stems)].map((stem) => ({
    stem,
    answers: labels.flatMap((label, option) =>
      stems[option] === stem ? { option, label, short: stem ? label.slice(stem.length + 3).split(" ")[0] : label } : [],
    ),
  }));
}

function questionCard(match, { number, text, options }, send) {
  const answer = ({ option, label, short }) =>
    button(short, () => send({ type: "answer", question: number, option }), {
      "aria-label": label,
      ...(!option && { ...primary, icon: "check" }),
    });
  return h(
    "section.call.question",
    { role: "group", "aria-label": "Question" },
    h("p.label", {}, icon("question"), "A question"),
    h(".asked", {}, h("h2", {}, text), evidence(match, number, "What the camera saw")),
    grouped(options).map(({ stem, answers }) =>
      h(stem ? ".answers.short" : ".answers", {}, stem && h("p.small.quiet", {}, stem), actions(answers.map(answer))),
    ),
    h("p.quiet.small", {}, "The ticked answer stands until you give another."),
  );
}

/** The newest question, until play has gone on past it. The others wait behind a button. */
export function questionCards({ match, questions, turns }) {
  const card = (question) => questionCard(match, question, (answer) => postForShown("commands", answer));
  const fresh = questions.slice(-1).filter(({ number }) => turns.filter((turn) => turn.number > number).length < 3);
  const earlier = questions.slice(0, questions.length - fresh.length).reverse();
  const open = () => sheet("Earlier questions", earlier.map(card));
  return [
    fresh.map(card),
    earlier.length > 0 &&
      button(plural(earlier.length, "earlier question"), open, { icon: "question", kind: "earlier" }),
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
      h("h2", {}, state.text.replace(/\.$/, "")),
      double && button("Double", () => command("cube", { action: "double" }), { icon: "cube" }),
    ),
    entering && h("", {}, middle),
    (plays(state) && (draft ? draftControls(draft) : offers(state))) || won || enginesLast(state),
  );
}

/** With no board to make it on, the engine's turn is over at once, so it stays in view for a while. */
function enginesLast({ turns, phase, settings }) {
  const { by, player, roll, text } = turns.at(-1) ?? {};
  const said = `${settings.players[ENGINE]}: ${roll ? `${rollName(roll)}, ` : ""}${text}`;
  return by === "engine" && player === ENGINE && phase === "to_throw" && h("p.result", {}, said);
}

function offers(state) {
  const reply = (label, action) => button(label, () => command("cube", { action }));
  if (state.phase === "paused")
    return actions(button("Go on", () => command("pause", { paused: false }), { ...primary, icon: "play" }));
  if (state.settings.engine && state.phase === "to_play" && state.turn == null) {
    const player = state.engine_play ? 1 - ENGINE : ENGINE;
    return actions(button(`No, ${state.settings.players[player]} starts`, () => command("starter", { player })));
  }
  if (enginesTurn(state)) return null;
  if (state.phase === "doubled")
    return actions(reply("Take", "take"), reply("Pass", "pass"), canBeaver(state) && reply("Beaver", "beaver"));
  if (state.closed_out && state.phase === "to_throw" && (state.settings.engine || byHand(state).dice)) {
    const pass = button("End the turn", () => command("end_turn", { player: state.turn }));
    return h(".pair", {}, pass, enginesLast(state));
  }
  return state.phase === "to_play" && byHand(state).dice && actions(button("End the turn", () => command("end_turn")));
}

const drafted = (draft) =>
  h(
    draft.moves.length ? "p.drafted" : "p.drafted.quiet",
    {},
    draft.text || (!draft.why && "Tap a checker, then where it went"),
    draft.why && h("span.why.small", { role: "status" }, draft.why),
  );

function draftControls(draft) {
  const { player, roll } = draft;
  const send = async (stand) => {
    try {
      await command("play", { moves: draft.text, player, roll, stand });
    } catch (error) {
      if (error.code !== "illegal_play" || stand) throw error;
      sheet(
        "That is not legal",
        h("p", {}, error.message),
        actions(
          button("It stood", () => send(true)),
          button("Change it", () => {}, primary),
        ),
      ).draft = draft;
    }
  };
  return h(
    ".pair",
    {},
    button("Take back", () => draft.takeBack(), {
      disabled: !draft.moves.length && draft.chosen == null,
      "data-again": "back",
    }),
    button(draft.moves.length ? "Done" : "No move", () => send(false), draft.moves.length ? primary : {}),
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
        ? `${state.settings.players[state.winner]} wins\u00a0${scoreName(score)}`
        : `Play has ended at ${scoreName(score)}`,
    ),
    plays(state) &&
      actions(
        button("Rematch", () => postForShown("rematch"), primary),
        h("a.button", { href: "#/setup" }, "New match"),
      ),
    state.match != null &&
      actions(
        h("a.button.plain", { href: `#/matches/${state.match}` }, icon("film"), "Review"),
        state.game > 0 &&
          h(
            "a.button.plain",
            { href: address(`matches/${state.match}/file`), download: true },
            icon("download"),
            "Download",
          ),
      ),
  );
}
