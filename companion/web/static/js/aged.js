import { timeLeft } from "./clock.js";

/** A state's clock as it reads now. A hub gives the state's `age`, and nobody knows the time of a table that is offline. */
export function clockNow(state) {
  const { clock, age, online } = state;
  if (!clock?.running || age == null) return clock;
  if (!online) return { ...clock, running: false };
  state.heard ??= performance.now();
  const { left, delay } = timeLeft(clock, clock.player, age + (performance.now() - state.heard) / 1000);
  return { ...clock, delay, left: clock.left.map((other, player) => (player === clock.player ? left : other)) };
}
