import { h } from "./dom.js";

const LONGEST_DELAY = 600;

/**
 * The delay in the page's address. If it cannot be read there is none, and `parent` says why: to run live when a delay
 * was meant would show the players' moves to the audience as they are made.
 */
export function delayAsked(parent) {
  const delays = new URLSearchParams(location.search).getAll("delay");
  const [delay = "0"] = delays;
  if (delays.length < 2 && /^\d+(\.\d+)?$/.test(delay) && Number(delay) <= LONGEST_DELAY) return delay;
  const advice = `Give it once, in seconds from 0 to ${LONGEST_DELAY}, as in delay=30.`;
  parent.append(h("p.mistyped", { role: "alert" }, `The delay “${delays.join(", ")}” cannot be read. ${advice}`));
  return null;
}
