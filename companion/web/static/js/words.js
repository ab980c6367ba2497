import { h, plural } from "./dom.js";

export const ALERTS = {
  illegal_play: { title: "Illegal play", icon: "stop", tone: "red", sound: "illegal" },
  void_throw: { title: "Void throw", icon: "cocked", tone: "amber", sound: "void" },
  double: { title: "No double", icon: "cube", tone: "amber", sound: "void" },
  set_up: { title: "Check the set-up", icon: "warning", tone: "amber", sound: "void" },
  board: { title: "Check the board", icon: "warning", tone: "amber", sound: "void" },
  engine_play: { title: "Not its play", icon: "warning", tone: "amber", sound: "void" },
  lost: { title: "Lost track", icon: "question", tone: "blue", sound: "question" },
};

export const NAMELESS = ["Dark", "Light"];

export const ENGINE = 1;
export const ENGINE_NAME = "GNU BG";

/** Whether it is for the engine to act, and not for a person. */
export const enginesTurn = ({ settings, turn, offer, engine_play }) =>
  settings.engine && (Boolean(engine_play) || (offer == null ? turn : 1 - offer) === ENGINE);

export const plays = (state) => state.role !== "watcher";
export const playerOptions = (state) => [...state.settings.players.entries()];
export const rollName = (roll) => `${Math.max(...roll)}-${Math.min(...roll)}`;
export const lengthName = (length) => (length ? `${length}-point match` : "Money session");
export const roundName = (round) => (/^\d+$/.test(round) ? `Round ${round}` : round);
export const scoreName = (score) => `${score[0]}–${score[1]}`;

export const playerAddress = (name) => `#/players/${encodeURIComponent(name)}`;

/** Text without its case or its accents, for comparing. Going through capitals makes one letter of ı and i. */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ς", "σ")
    .trim();

export function clockTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (count) => String(count).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

/** What has to be tapped in, because nothing sees it: there is no such device, or it is lost. */
export function byHand({ status, camera, sensors }) {
  const [filmed, sensed] = [camera && status !== "camera_lost", sensors && status !== "sensors_lost"];
  const unwatched = status === "by_hand";
  const overBoard = filmed && camera === "board";
  return { dice: unwatched || !filmed, cube: unwatched || !overBoard, checkers: unwatched || !(overBoard || sensed) };
}

export function resultName({ winner, points, how }, names) {
  const way = { dropped: " on a pass", resigned: " by resignation" }[how] ?? "";
  return `${names[winner]} wins ${plural(points, "point")}${way}`;
}

/** Such as "Ann: 7 → 8", each side counting its own points. */
export function mendName({ player, from, to }, names) {
  const where = (point) => (point === 25 ? "bar" : point === 0 ? "tray" : point);
  return [h("bdi", {}, names[player]), `: ${where(from)} → ${where(to)}`];
}
