// The drawn board. A position is two lists of 26 counts, one a player: off, their points 1 to 24, the bar.

import { redraw, svg } from "./dom.js";
import { HEIGHT, RIM, ROW, Side, WIDTH, fromEdge, halfX, placeX, trayX } from "./geometry.js";
import { sentences, tr, trn } from "./language.js";
import { arrow, checker, cubeFace, dieFace, woodwork } from "./pieces.js";

export const pointName = (point) => (point === 25 ? "bar" : point === 0 ? "off" : String(point));
const at = (x, y, more = "") => ({ transform: `translate(${x} ${y}) ${more}` });

export class Board {
  constructor() {
    this.layers = Object.fromEntries(
      ["numbers", "checkers", "cube", "dice", "arrows", "taps"].map((name) => [
        name,
        svg("g", { class: `${name}-layer` }),
      ]),
    );
    this.element = svg(
      "svg",
      { class: "board", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group" },
      woodwork(),
      Object.values(this.layers),
    );
    this.checkers = [[], []];
    // The drawing shrinks with the screen, but its numbers must stay legible.
    new ResizeObserver(([{ target }]) => {
      const { width, height } = target.getBoundingClientRect();
      if (width && height) target.style.setProperty("--pixel", `${Math.max(WIDTH / width, HEIGHT / height)}px`);
    }).observe(this.element);
  }

  /**
   * seating: {colours, aces}. dice: {player, values, void}. cube: {value, owner, offered}.
   * arrows: [{player, from, to, kind}], from `position`. trail: the same, for moves that led to it.
   * taps: {player, chosen, reach, onTap}, while a play is entered by hand. busy: while taps wait for the table.
   */
  show({ position, seating, names, mover, dice, cube, arrows = [], trail = [], taps, busy, turned }) {
    const aces = seating.aces.map((ace) => (turned ? 23 - ace : ace));
    this.sides = aces.map((ace) => new Side(ace));
    this.element.setAttribute("aria-label", inWords(position, names));
    position.forEach((counts, player) => this.place(player, counts, seating.colours[player]));
    const numbered = this.sides[mover ?? this.sides.findIndex((side) => !side.top)];
    redraw(this.layers.numbers, numbered, () => numbers(numbered));
    redraw(
      this.layers.dice,
      [dice, aces, seating.colours],
      () => dice && this.dice(dice, seating.colours[dice.player]),
    );
    redraw(this.layers.cube, [cube, aces], () => cube && this.cube(cube));
    redraw(this.layers.arrows, [arrows, trail, position, aces], () => [
      this.arrows(position, arrows),
      this.trail(position, trail),
    ]);
    this.onTap = taps?.onTap;
    this.element.setAttribute("aria-busy", Boolean(busy));
    redraw(this.layers.taps, [taps, position, aces], () => taps && this.taps(position, taps));
  }

  /** Checkers that can stay do, so that only the moved ones slide. */
  place(player, counts, colour) {
    const slots = counts.flatMap((count, point) => Array.from({ length: count }, (_, height) => `${point}:${height}`));
    const pieces = this.checkers[player];
    const spare = pieces.filter((piece) => !slots.includes(piece.slot));
    for (const slot of slots) {
      const [point, height] = slot.split(":").map(Number);
      let piece = pieces.find((one) => one.slot === slot);
      if (!piece) {
        piece = spare.shift() ?? pieces[pieces.push({ element: checker() }) - 1];
        piece.slot = slot;
        this.layers.checkers.append(piece.element); // on top, and laid out before it starts to slide
        if (piece.element.style.transform) piece.element.getBoundingClientRect();
      }
      const [x, y] = this.sides[player].spot(point, height);
      const room = point === 25 ? 3 : ROW;
      const numbered = point > 0 && counts[point] > room && height === counts[point] - 1;
      const buried = point > 0 && height >= room - 1 && height < counts[point] - 1;
      piece.element.setAttribute(
        "class",
        `checker ${colour}${point ? "" : " off"}${numbered ? " numbered" : ""}${buried ? " buried" : ""}`,
      );
      piece.element.style.transform = `translate(${x}px, ${y}px)`;
      piece.element.querySelector("text").textContent = numbered ? counts[point] : "";
    }
    for (const piece of spare) piece.element.remove();
    this.checkers[player] = pieces.filter((piece) => !spare.includes(piece));
  }

  dice({ player, values, void: isVoid }, colour) {
    const x = halfX(!this.sides[player ?? 0].top); // the thrower's right hand
    return [
      values.map((value, i) =>
        svg(
          "g",
          at(x + (i ? 44 : -44), HEIGHT / 2, `rotate(${isVoid && i ? 28 : i ? 5 : -4})`),
          dieFace(value, colour),
        ),
      ),
      isVoid &&
        svg(
          "g",
          { class: "void-mark", ...at(x, HEIGHT / 2) },
          ["halo", "ink"].map((name) => svg("path", { class: name, d: "M-92-42 92 42M-92 42 92-42" })),
        ),
    ];
  }

  cube({ value, owner, offered }) {
    const [x, y] =
      offered != null
        ? [halfX(this.sides[offered].top), HEIGHT / 2]
        : [trayX(!this.sides[0].homeRight), owner == null ? HEIGHT / 2 : fromEdge(this.sides[owner].top, 34)];
    return svg(
      "g",
      at(x, y, offered != null ? "scale(1.35)" : ""),
      cubeFace(offered != null ? 2 * value : value === 1 ? 64 : value),
    );
  }

  arrows(position, moves) {
    const counts = structuredClone(position);
    return moves.map(({ player, from, to, kind = "mend" }) => {
      const side = this.sides[player];
      return arrow(
        side.spot(from, Math.max(--counts[player][from], 0)),
        side.spot(to, counts[player][to]++),
        kind,
        to > 0,
      );
    });
  }

  /** One arrow for each checker that moved, however many dice it took. */
  trail(position, moves) {
    const before = structuredClone(position);
    const journeys = [];
    for (const { player, from, to } of moves) {
      before[player][from]++;
      before[player][to]--;
      const begun = journeys.find((journey) => journey.to === from);
      if (begun) begun.to = to;
      else journeys.push({ player, from, to, kind: "trail" });
    }
    return this.arrows(before, journeys);
  }

  taps(position, { player, chosen, reach }) {
    const side = this.sides[player];
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
    return Array.from({ length: 26 }, (_, i) => 25 - i).map((point) => {
      const [x, y, width, height] = side.area(point);
      const count = position[player][point];
      const [cx, cy] = side.spot(point, point === chosen ? count - 1 : count);
      const onkeydown = (event) => {
        if (event.key === "Enter" || event.key === " ") this.onTap(point);
        else if (event.key in step) this.layers.taps.children[(51 - point + step[event.key]) % 26].focus();
        else return;
        event.preventDefault();
        event.stopPropagation();
      };
      return svg(
        "g",
        {
          class: "tap",
          role: "button",
          tabindex: point === 25 ? 0 : -1,
          "data-point": point,
          "aria-pressed": String(point === chosen),
          "aria-label": placeInWords(point, count),
          onclick: () => this.onTap(point),
          onkeydown,
        },
        svg("rect", { x, y, width, height, rx: 6 }),
        point === chosen && svg("circle", { class: "chosen", cx, cy, r: 30 }),
        reach.includes(point) && svg("circle", { class: "reach", cx, cy, r: 22 }),
      );
    });
  }
}

function numbers(side) {
  return Array.from({ length: 24 }, (_, i) => {
    const place = side.place(i + 1);
    return svg(
      "text",
      { x: placeX(place), y: place < 12 ? RIM / 2 : HEIGHT - RIM / 2, "aria-hidden": "true" },
      String(i + 1),
    );
  });
}

export function placeInWords(point, count) {
  if (point === 25) return trn("Bar, {count} checker", "Bar, {count} checkers", count);
  if (point === 0) return trn("Off, {count} checker", "Off, {count} checkers", count);
  return trn("Point {point}, {count} checker", "Point {point}, {count} checkers", count, { point });
}

function inWords(position, names) {
  const side = (counts, player) => {
    const places = counts.flatMap((count, point) => (count ? placeInWords(point, count) : []));
    return `${names[player]}: ${places.reverse().join("; ")}.`;
  };
  return sentences(tr("The board."), ...position.map(side));
}
