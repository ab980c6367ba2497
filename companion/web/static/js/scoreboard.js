// The names and the score, and the list of turns.

import { h } from "./dom.js";
import { chip, die } from "./pieces.js";
import { rollName } from "./words.js";

export function scoreboard({ names, colours, score, length, game, crawford, mover, doing, pips }) {
  const side = (player) =>
    h(
      player === mover ? ".side.moving" : ".side",
      {},
      chip(colours[player]),
      h(
        ".who",
        {},
        h(names[player].length > 9 ? ".name.long" : ".name", { dir: "auto" }, names[player]),
        h(".label", {}, [player === mover && doing, pips && `${pips[player]} pips`].filter(Boolean).join(" · ")),
      ),
      h(".points", { "aria-label": `Score ${score[player]}`, role: "img" }, score[player]),
    );
  const stake = h(
    ".stake.label",
    {},
    h("b", {}, length ? `To ${length}` : "Money"),
    h("span", {}, crawford ? "Crawford" : game > 0 && `Game ${game}`),
  );
  return [side(0), stake, side(1)];
}

/** With no match in hand, as just after a restart, there is no score: 0–0 would be false. */
export const scoreOf = (state) => (state.live || state.over ? state.score : ["–", "–"]);

/** The part of a state that the scoreboard shows. */
export function standing(state) {
  const doubled = state.phase === "doubled";
  const doing = { to_throw: "To throw", to_play: "To play", doubled: "To reply" }[state.phase];
  return {
    names: state.settings.players,
    colours: state.seating.colours,
    score: scoreOf(state),
    length: state.settings.length,
    game: state.game,
    crawford: state.crawford && !state.result,
    pips: state.pips,
    mover: doing ? (doubled ? 1 - state.offer : state.turn) : null,
    doing,
  };
}

/** The part of a state that the board shows. A fault is drawn as it lies, with the way to mend it. */
export function boardOf(state) {
  const { alert, advice, engine_play } = state;
  const shown = alert ?? advice;
  const isVoid = alert?.kind === "void_throw";
  return {
    position: shown?.position ?? state.position,
    seating: state.seating,
    names: state.settings.players,
    mover: alert?.mend[0]?.player ?? (advice ?? engine_play?.moves[0])?.player ?? state.turn,
    dice: isVoid
      ? { player: alert.player, values: [null, null], void: true }
      : state.roll && { player: state.turn, values: state.roll },
    cube: state.settings.cube && !state.crawford && { ...state.cube, offered: state.offer },
    arrows: alert?.mend ?? (advice ?? engine_play)?.moves ?? [],
    trail: shown || state.phase !== "to_throw" ? [] : state.trail,
  };
}

export function tagsOf(turn) {
  return [
    (turn.illegal || turn.kind === "illegal_play") && h("span.tag.illegal", {}, turn.illegal ? "Illegal" : "Called"),
    turn.kind === "void_throw" && h("span.tag.brass", {}, "Void"),
    (turn.conflict || turn.check?.doubt === "conflict") && h("span.tag.conflict", {}, "Conflict"),
    turn.check?.doubt === "question" && h("span.tag", {}, "Question"),
    turn.check?.doubt === "gap" && h("span.tag", {}, "Gap"),
    turn.mark === "inferred" && h("span.tag", {}, "Inferred"),
    turn.mark === "made_up" && h("span.tag", {}, "No throw"),
    turn.revised && h("span.tag", {}, "Revised"),
    turn.corrected && h("span.tag.brass", {}, "Corrected"),
  ];
}

/** One line of the record; a button if there is an `onclick`. */
export function turnLine(turn, names, colours, onclick) {
  const colour = colours[turn.player];
  const called = { illegal_play: "Illegal play", void_throw: "Void throw" }[turn.kind];
  return h(
    "li",
    {},
    h(
      onclick ? "button.turn.plain" : ".turn",
      { onclick },
      h("span.unseen", {}, `${names[turn.player] ?? ""} ${turn.roll ? rollName(turn.roll) : ""} `),
      h(
        "span.roll",
        { "aria-hidden": "true" },
        turn.roll
          ? [...turn.roll]
              .sort()
              .reverse()
              .map((value) => die(value, colour))
          : colour && chip(colour),
      ),
      h(turn.kind === "play" ? "span.moves" : "span.moves.remark", {}, called ?? turn.text),
      tagsOf(turn),
    ),
  );
}
