// Tapping in a roll or a play.

import { post } from "./api.js";
import { Board, pointName } from "./board.js";
import { attempt, choices, field, form, select, sheet, toggle } from "./controls.js";
import { h, preferences, redraw, replace } from "./dom.js";
import { tr, trc } from "./language.js";
import { die } from "./pieces.js";
import { CUBE_ACTIONS, VALUES } from "./words.js";

const ANSWER_MS = 4000; // for which taps wait to hear where a checker may go

/** Six dice to tap twice, or two digits to type. `asks` are the prompts and colours for the two taps. */
export function dicePad(asks, onRoll) {
  let first = null;
  const prompt = h("p.label", { "aria-live": "polite" });
  const faces = h(".faces");
  const tap = (value) => {
    const roll = first && [first, value];
    first = roll ? null : value;
    draw();
    if (roll) attempt(() => onRoll(roll))();
  };
  function draw() {
    const { text, colour } = asks[first ? 1 : 0];
    replace(
      prompt,
      h("span.ask", {}, text),
      first &&
        h(
          "button.plain.again",
          { type: "button", onclick: () => ((first = null), draw()) },
          tr("Not a {die}", { die: first }),
        ),
    );
    redraw(faces, first, () =>
      [1, 2, 3, 4, 5, 6].map((value) =>
        h(
          "button.plain",
          {
            type: "button",
            "data-die": value,
            "data-again": "die",
            "aria-pressed": String(value === first),
            onclick: () => tap(value),
          },
          die(value, colour),
        ),
      ),
    );
  }
  draw();
  return h(".pad", { role: "group", "aria-label": tr("Dice") }, prompt, faces);
}

export const ownDice = (colour) => [
  { text: tr("Tap the first die"), colour },
  { text: tr("Tap the second die"), colour },
];

addEventListener("keydown", (event) => {
  if (
    !/^[1-6]$/.test(event.key) ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.target.matches("input, select")
  )
    return;
  (document.querySelector("dialog") ?? document).querySelector(`[data-die="${event.key}"]`)?.click();
});

/** A play in the making. It takes any move at all, since what was really played must be possible to log. */
export class Draft {
  constructor({ position, settings, hushed }, player, roll, onChange) {
    Object.assign(this, { start: position, settings, hushed, player, roll, onChange });
    Object.assign(this, { moves: [], chosen: null, answer: null, asking: null, why: "" });
  }

  get position() {
    const position = structuredClone(this.start);
    const [own, other] = [position[this.player], position[1 - this.player]];
    for (const { from, to, hit } of this.moves) {
      own[from]--;
      own[to]++;
      if (hit) [other[25 - to], other[25]] = [0, other[25] + 1];
    }
    return position;
  }

  get text() {
    return this.moves.map(({ from, to, hit }) => `${pointName(from)}/${pointName(to)}${hit ? "*" : ""}`).join(" ");
  }

  /** Tap a checker, then where it goes. A second tap on it plays the higher die. */
  tap(point) {
    const { chosen, answer, asking } = this;
    if (asking) return void asking.then(() => this.tap(point));
    this.why = "";
    if (chosen == null) return this.pickUp(point);
    if (point === chosen) return this.go(answer ? answer.ways[0] : this.byHigherDie());
    const way = answer?.ways.find((moves) => moves.at(-1).to === point);
    this.why = answer?.refusals[point] ?? "";
    this.go(way?.slice(0, -1).some(({ hit }) => hit) ? way : this.straightTo(point));
  }

  /** Ends when every tap so far has had its effect. */
  async finished() {
    while (this.asking) await this.asking;
  }

  /** Nothing, where the checker could not even be put down. */
  straightTo(to) {
    const opposing = to > 0 ? this.position[1 - this.player][25 - to] : 0;
    return to === 25 || opposing > 1 ? [] : [{ from: this.chosen, to, hit: opposing === 1 }];
  }

  /** For when the table may not say what is legal, as in a silent match: this only counts pips. */
  byHigherDie() {
    const [high, low] = [Math.max(...this.roll), Math.min(...this.roll)];
    const dice = high === low ? [high, high, high, high] : [high, low];
    for (const { from, to } of this.moves) {
      const used = dice.findLastIndex((face) => face >= from - to);
      dice.splice(Math.max(used, 0), used < 0 ? Math.ceil((from - to) / high) : 1);
    }
    return dice.map((face) => (face ? this.straightTo(Math.max(this.chosen - face, 0)) : [])).find(([move]) => move);
  }

  /** The table says where it may go. Taps that come before its answer wait for it, in their order. */
  pickUp(point) {
    const { start, position, player, roll, settings } = this;
    if (point > 0 && position[player][point]) {
      Object.assign(this, { chosen: point, answer: null });
      if (!this.hushed && roll[0] && roll[1]) {
        const answered = post("continuations", { start, position, player, roll, point, settings }).catch(() => null);
        const givenUp = new Promise((resolve) => setTimeout(resolve, ANSWER_MS, null));
        this.asking = Promise.race([answered, givenUp]).then((answer) => {
          Object.assign(this, { answer, asking: null });
          this.onChange();
        });
      }
    }
    this.onChange();
  }

  go(moves = []) {
    this.moves.push(...moves);
    this.chosen = null;
    this.onChange();
  }

  takeBack() {
    if (this.asking) return void this.asking.then(() => this.takeBack());
    if (this.chosen == null) this.moves.pop();
    Object.assign(this, { chosen: null, why: "" });
    this.onChange();
  }

  /** What the board needs to show it. */
  get shown() {
    const taps = {
      player: this.player,
      chosen: this.chosen,
      reach: this.chosen == null || !this.answer ? [] : this.answer.ways.map((moves) => moves.at(-1).to),
      onTap: (point) => this.tap(point),
    };
    return { position: this.position, mover: this.player, taps, busy: Boolean(this.asking), arrows: [], trail: [] };
  }
}

const KINDS = { play: trc("kind of turn", "Play"), ...CUBE_ACTIONS, resign: tr("Resign") };

/**
 * A sheet on which a turn is tapped or typed from the position before it. With `kinds` it need not be a play, nor
 * this player's. `arrows` show the `moves` until they are changed. `save` gets {kind, player, roll, moves, stand, value}.
 */
export function turnSheet(title, given, save) {
  const { position, seating, roll, moves = "", arrows = [], hushed, kinds, kind = "play", value } = given;
  const names = given.settings.players;
  const [board, why] = [new Board(), h("p.why.small", { role: "status" })];
  const text = h("input", {
    name: "moves",
    value: moves,
    maxlength: 100,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: tr("No move"),
    oninput: takeTypedRoll,
  });
  const faces = [...(roll ? [] : [["", "–"]]), ...[1, 2, 3, 4, 5, 6].map((face) => [face, face])];
  const dice = [tr("First die"), tr("Second die")].map((name, i) =>
    select({ "aria-label": name, required: true }, faces, roll?.[i]),
  );
  let written = "";
  const tapped = () => {
    if (draft.text !== written) text.value = written = draft.text;
    why.textContent = draft.why;
    draw();
  };
  let draft = new Draft(given, given.player, [], tapped);
  const chosen = (name) => body.querySelector(`[name=${name}]:checked`)?.value;

  function takeTypedRoll() {
    const typed = text.value.match(/^\s*([1-6])-?([1-6]):?\s(.*)/);
    if (typed) [dice[0].value, dice[1].value, text.value] = typed.slice(1);
    draw();
  }

  function draw() {
    const [player, now] = [Number(chosen("player") ?? draft.player), chosen("kind") ?? kind];
    if (player !== draft.player) draft = new Draft(given, player, [], tapped);
    draft.roll = dice.map(({ value }) => Number(value));
    [forPlay.hidden, forPlay.disabled, takeBack.hidden] = Array(3).fill(now !== "play");
    forResigning.hidden = now !== "resign";
    stood.hidden = hushed || now === "resign";
    const play = { dice: { player, values: draft.roll.map((face) => face || null) }, ...draft.shown };
    const untouched = !draft.moves.length && draft.chosen == null;
    if (untouched && text.value === moves && player === given.player) play.arrows = arrows;
    takeBack.disabled = untouched;
    const turned = preferences.get("turned", false);
    board.show({ seating, names, turned, position, mover: player, ...(now === "play" && play) });
  }

  const forPlay = h(
    "fieldset.stack",
    {},
    h(
      "p.quiet.small",
      {},
      tr("Tap a checker, then where it went. Or type it, as in {example}.", { example: "31\u00a08/5\u00a06/5" }),
    ),
    h(
      ".roll-and-moves",
      {},
      h(".field", {}, h("span.label", {}, trc("two dice", "Roll")), h(".pair", {}, dice)),
      field(tr("Moves"), text),
    ),
    why,
  );
  const stood = toggle(tr("It stood, even if illegal"), "stand", false);
  const forResigning = choices(trc("value of a resignation", "For"), "value", VALUES, value ?? 1);
  const takeBack = h(
    "button",
    { type: "button", "data-again": "back", onclick: () => draft.takeBack() },
    trc("a move being entered", "Take back"),
  );
  const body = form(
    async (fields) => {
      await draft.finished();
      if (!body.isConnected) return; // it was closed meanwhile
      return save({
        kind: fields.kind ?? kind,
        player: draft.player,
        stand: "stand" in fields,
        ...(forPlay.hidden ? { value: Number(fields.value) } : { roll: draft.roll, moves: text.value.trim() }),
      });
    },
    kinds && [
      choices(tr("Who"), "player", [...names.entries()], given.player),
      choices(
        trc("kind of turn", "What"),
        "kind",
        kinds.map((one) => [one, KINDS[one]]),
        kind,
      ),
    ],
    forPlay,
    forResigning,
    stood,
    h(".row.fill.in-reach", {}, takeBack, h("button.primary", {}, tr("Save"))),
  );
  body.addEventListener("change", draw);
  draw();
  sheet(title, h(".editor", {}, board.element, body)).classList.add("wide");
  // On a phone the keyboard would cover the board.
  if (matchMedia("(pointer: coarse)").matches) return;
  (kind === "play" ? text : body.querySelector("[name=kind]:checked")).focus();
  if (kind === "play") text.select();
}
