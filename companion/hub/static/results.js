// Every match of an event, and the downloads.

import { address, get } from "/static/js/api.js";
import { attempt } from "/static/js/controls.js";
import { h, redraw } from "/static/js/dom.js";
import { icon } from "/static/js/icons.js";
import { listing, name } from "./listing.js";

const STATES = { open: "In play", left: "No winner", superseded: "Superseded", finished: "" };
const FORFEITS = { time: "On time", penalty: "On penalty points", ruling: "Forfeit" };
const SEPARATOR = (0.5).toLocaleString().includes(",") ? ";" : ","; // as a spreadsheet in this language expects

export function resultsScreen(states) {
  const element = h(".page");
  let chosen, seen;

  const row = (one) => [
    one.round,
    one.table,
    name(one.first, one.won === 0),
    h("span.score", {}, `${one.first_score}–${one.second_score}`),
    name(one.second, one.won === 1),
    one.length || "Money",
    h("span.quiet", {}, FORFEITS[one.forfeit] ?? STATES[one.state]),
    one.games > 0 &&
      one.state !== "superseded" &&
      h(
        "a.button.round.plain",
        { href: address(`tables/${one.table}/matches/${one.key}/file`), download: true, "aria-label": "Match file" },
        icon("download"),
      ),
  ];

  async function load() {
    const { results } = await get("results");
    const events = [...new Set(results.map(({ event }) => event))];
    const event = chosen ?? results.at(-1)?.event;
    const shown = results.filter((one) => one.event === event);
    const late = [...states.values()].filter((state) => state.position && (state.behind || !state.online));
    const download = (label, file, more) =>
      h(
        "a.button",
        { href: address(`${file}?${new URLSearchParams({ event, ...more })}`), download: true },
        icon("download"),
        label,
      );
    const choose = ({ target }) => ((chosen = target.value), load());
    const choice = () =>
      h(
        "select.host",
        { "aria-label": "Event", onchange: attempt(choose) },
        events.map((value) => h("option", { value, selected: value === event }, value || "No event")),
      );
    redraw(element, [shown, events, late.map(({ table }) => table)], () => [
      shown.length > 0 &&
        h(
          ".row",
          {},
          events.length > 1 && choice(),
          download("Results as CSV", "results.csv", { separator: SEPARATOR }),
          download("All match files", "results.zip"),
        ),
      late.length > 0 &&
        h("p.note", {}, `There may be more to come from table ${late.map(({ table }) => table).join(", ")}.`),
      shown.length
        ? listing(["Round", "Table", "Player 1", "Score", "Player 2", "Length", "", ""], shown.map(row))
        : h("p.quiet", {}, "No match has begun yet."),
    ]);
  }

  function update() {
    const now = JSON.stringify(
      [...states.values()].map(({ match, score, over, online, behind }) => [match, score, over, online, behind]),
    );
    if (now !== seen) attempt(load)();
    seen = now;
  }
  update();
  return { element, update };
}
