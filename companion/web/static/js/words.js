import { plural } from "./dom.js";

export const ALERTS = {
  illegal_play: { title: "Illegal play", icon: "stop", tone: "red", sound: "illegal" },
  void_throw: { title: "Void throw", icon: "cocked", tone: "amber", sound: "void" },
  double: { title: "No double", icon: "cube", tone: "amber", sound: "void" },
  set_up: { title: "Check the set-up", icon: "warning", tone: "amber", sound: "void" },
  board: { title: "Check the board", icon: "warning", tone: "amber", sound: "void" },
  lost: { title: "Lost track", icon: "question", tone: "blue", sound: "question" },
};

export const plays = (state) => state.role !== "watcher";
export const rollName = (roll) => `${Math.max(...roll)}-${Math.min(...roll)}`;
export const lengthName = (length) => (length ? `${length}-point match` : "Money session");
export const scoreName = (score) => `${score[0]}–${score[1]}`;

export function resultName({ winner, points, how }, names) {
  const way = { dropped: " on a pass", resigned: " by resignation" }[how] ?? "";
  return `${names[winner]} wins ${plural(points, "point")}${way}`;
}

/** Such as "Ann: 7 → 8", each side counting its own points. */
export function mendName({ player, from, to }, names) {
  const where = (point) => (point === 25 ? "bar" : point === 0 ? "tray" : point);
  return `${names[player]}: ${where(from)} → ${where(to)}`;
}
