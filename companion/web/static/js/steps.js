// The cards beside the board in a review: one step of the match, or one mistake.

import { address } from "./api.js";
import { button, sheet } from "./controls.js";
import { h } from "./dom.js";
import { die } from "./pieces.js";
import { tagsOf } from "./scoreboard.js";
import { clockTime } from "./words.js";

const KEYS = [
  ["← →", "Step through the match"],
  ["N, P", "The next or the previous turn to check"],
  ["1 to 9", "Choose, and go on to the next to check"],
  ["E", "Correct this turn"],
  ["I, A", "Add a turn before or after this one"],
  ["Delete", "Take this turn out"],
  ["U", "Undo the last change"],
  ["V", "Enlarge the pictures"],
];

export function keysSheet() {
  const rows = KEYS.map(([name, does]) => [h("dt", {}, name), h("dd", {}, does)]);
  sheet("Keys", h("dl.keys", {}, rows));
}

export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);

const picture = (match, { number, caption }, more) =>
  h("img", { src: address(`matches/${match.id}/evidence/${number}`), alt: caption, ...more });

export function picturesSheet(match, step) {
  if (!step.pictures.length) throw new Error("There is no picture of this turn.");
  const figure = (one) => h("figure", {}, h("figcaption.label", {}, one.caption), picture(match, one));
  sheet("What the camera saw", h(".enlarged", {}, step.pictures.map(figure))).classList.add("wide");
}

function pictures(match, step) {
  const thumbnail = (one) =>
    h(
      "button.evidence",
      { type: "button", onclick: () => picturesSheet(match, step) },
      picture(match, one, { onerror: (event) => event.target.parentElement.remove() }),
      h("span", { "aria-hidden": "true" }, one.caption),
    );
  return step.pictures.length > 0 && h(".pictures", {}, step.pictures.map(thumbnail));
}

function checkBox({ doubt, text, choices }, choose) {
  const choice = ({ label }, i) => button([key(i + 1), label], () => choose(i), { kind: "choice" });
  return h(
    `.check.${doubt}`,
    { role: "group", "aria-label": "To check" },
    h("p", {}, text),
    h(".alternatives", {}, choices.map(choice)),
  );
}

export function stepCard(match, step, colours, choose) {
  const { time, roll, player } = step;
  return h(
    "section.call.step",
    { "aria-live": "polite" },
    h(
      ".moment",
      {},
      roll &&
        h(
          ".roll",
          {},
          roll.map((value) => die(value, colours[player])),
        ),
      h(
        "",
        {},
        h(".row", {}, h("span.label.name", {}, match.players[player]), tagsOf(step)),
        h(step.mend || step.kind === "note" ? "p" : "h2", {}, step.text),
        time && h("p.small.quiet.time", {}, `${clockTime(time.seconds)} ${time.file ? `in ${time.file}` : "into the match"}`),
      ),
    ),
    pictures(match, step),
    step.check && checkBox(step.check, choose),
  );
}

export function mistakeCard(match, { player, played, best, loss, kind }) {
  return h(
    "section.call",
    {},
    h("p.label.name", {}, `${match.players[player]} lost ${loss.toFixed(3)}`),
    h(
      ".pair",
      {},
      [
        ["Played", played],
        [kind === "play" ? "Better, as drawn" : "Better", best],
      ].map(([label, text]) => h("", {}, h("p.quiet.small", {}, label), h("p.verdict-play", {}, text))),
    ),
  );
}

/** What the board shows of a step, or of the moment before a mistake. */
export function boardOfStep(step, mistake) {
  if (!mistake)
    return {
      position: step.conflict ? step.before : step.after,
      mover: step.player,
      arrows: step.mend ?? [],
      trail: step.conflict ? [] : step.moves,
      dice: step.roll && { player: step.player, values: step.roll },
      cube: { ...step.cube, offered: step.kind === "double" ? step.player : null },
    };
  const replying = mistake.kind === "cube" && ["take", "pass"].includes(mistake.played);
  return {
    position: mistake.position,
    mover: mistake.player,
    arrows: mistake.best_moves,
    dice: mistake.kind === "play" && { player: mistake.player, values: mistake.roll },
    cube: { ...mistake.cube, offered: replying ? 1 - mistake.player : null },
  };
}
