// Everyone who has played, and one player's results, trend and head-to-heads.

import { post } from "./api.js";
import { actions, button, cancel, field, form, select, sheet } from "./controls.js";
import { h, redraw, replace, svg } from "./dom.js";
import { icon } from "./icons.js";
import { locale, number, tr, trc, trn } from "./language.js";
import { listScreen, matchRow, searchBox, wordsOf } from "./matches.js";
import { quizAddress } from "./quiz.js";
import { NAMELESS, folded, playerAddress, plays, scoreName } from "./words.js";

const ESTIMATE = tr("PR is GNU Backgammon’s estimate, from the matches that have been analysed. Lower is better.");

const PR = trc("performance rating", "PR");
const kept = { query: "" }; // for coming back to

/** Each match from each side, the oldest first. */
function appearances(matches) {
  const time = (match) => (match.evening ? Date.parse(match.started) : 0);
  return [...matches]
    .sort((one, other) => time(one) - time(other) || one.id - other.id)
    .flatMap((match) =>
      [0, 1].map((side) => ({
        match,
        name: match.known_as[side],
        opponent: match.known_as[1 - side],
        won: match.state === "finished" ? match.score[side] > match.score[1 - side] : null,
        rating: match.ratings?.[side].pr != null && match.ratings[side],
      })),
    );
}

/** By name, whatever its case, with the most matches first. The newest spelling is used. */
function byName(played, nameOf) {
  const groups = new Map();
  for (const one of played) groups.set(folded(nameOf(one)), [...(groups.get(folded(nameOf(one))) ?? []), one]);
  return [...groups.values()].map((group) => [nameOf(group.at(-1)), group]).sort((a, b) => b[1].length - a[1].length);
}

const wins = (played) => scoreName([true, false].map((won) => played.filter((one) => one.won === won).length));

/** A long match counts for more than a short one. */
function meanRating(played) {
  const rated = played.flatMap((one) => one.rating || []);
  const sum = (of) => rated.reduce((total, rating) => total + of(rating), 0);
  if (!rated.length) return "–";
  return number(sum(({ pr, decisions }) => pr * decisions) / sum(({ decisions }) => decisions), 1);
}

function table(label, groups) {
  const row = ([name, played]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: playerAddress(name), dir: "auto" }, name)),
      [played.length, wins(played), meanRating(played)].map((cell) => h("td", {}, cell)),
    );
  const heads = [label, tr("Matches"), tr("Won–lost"), PR].map((head) => h("th.label", { scope: "col" }, head));
  return h("table.standings", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, groups.map(row)));
}

function trend(played) {
  const rated = played.filter((one) => one.rating);
  if (rated.length < 2) return h("p.quiet", {}, tr("The trend shows once two matches have been analysed."));
  const top = Math.max(5, Math.ceil(Math.max(...rated.map((one) => one.rating.pr)) / 5) * 5);
  const spots = rated.map(({ rating }, i) => `${(1000 * i) / (rated.length - 1)} ${200 - (200 * rating.pr) / top}`);
  const figures = rated.map((one) => number(one.rating.pr, 1));
  const end = (i) => h("span", {}, `${rated.at(i).match.evening ?? tr("No date")} · ${figures.at(i)}`);
  return h(
    "figure.graph.panel.trend",
    {},
    h("figcaption.label", {}, tr("PR, match by match, from 0 to {top}", { top })),
    svg(
      "svg",
      {
        viewBox: "0 0 1000 200",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `${PR}: ${figures.join(", ")}`,
      },
      svg("path", { class: "rule", d: "M0 0H1000M0 100H1000M0 200H1000" }),
      svg("path", { class: "line", d: `M${spots.join("L")}` }),
      svg("path", { class: "line spots", d: spots.map((spot) => `M${spot}h0`).join("") }),
    ),
    h(".row.spread.small.quiet", {}, end(0), end(-1)),
  );
}

const nobody = (text) => h(".empty", {}, icon("die"), h("h2", {}, text));

export function playersScreen() {
  const body = h(".stack");
  let groups = [];
  function draw() {
    const found = groups.filter(([name]) => wordsOf(kept.query).every((word) => folded(name).includes(word)));
    redraw(body, [found, groups.length], () =>
      found.length
        ? [table(tr("Player"), found), h("p.quiet.small", {}, ESTIMATE)]
        : nobody(groups.length ? tr("Nobody has that name") : tr("Nobody yet")),
    );
  }
  const element = h(".matches.page", {}, h("h1", {}, tr("Players")), searchBox(tr("Name"), kept, draw), body);
  return listScreen(element, body, (matches) => {
    const named = appearances(matches).filter((one) => !NAMELESS.includes(one.name));
    groups = byName(named, (one) => one.name);
    draw();
  });
}

/** Names that share a word with this one come first, as the likeliest to be its other spellings. */
function mergeSheet(name, everyone, version) {
  const words = (one) => folded(one).split(/[\s,._-]+/);
  const alike = (other) => words(other).some((word) => word.length > 1 && words(name).includes(word));
  const others = everyone
    .filter((other) => folded(other) !== folded(name) && !NAMELESS.includes(other))
    .sort((one, other) => alike(other) - alike(one) || one.localeCompare(other, locale));
  const options = [["", ""], ...others.map((other) => [other, other])];
  sheet(
    tr("Merge another spelling"),
    form(
      ({ spelling }) => post("players/merge", { spelling, name, version }),
      h("p.quiet", {}, tr("Its matches will count for {name}. No match is changed, and you can undo it.", { name })),
      field(tr("The other spelling"), select({ name: "spelling", required: true }, options, "")),
      actions(cancel(), h("button.primary", {}, tr("Merge"))),
    ),
  );
}

function spellings(name, everyone, { merged, version }, state) {
  const row = ({ spelling }) =>
    h(
      "li.change",
      {},
      h("span", {}, tr("Also spelt {spelling}", { spelling: h("bdi", {}, spelling) })),
      plays(state) &&
        button(tr("Undo"), () => post("players/unmerge", { spelling, version }), {
          "aria-label": tr("Undo: {change}", { change: spelling }),
        }),
    );
  const own = merged.filter((one) => folded(one.known_as) === folded(name));
  const merge = () => mergeSheet(name, everyone, version);
  return h(
    ".spellings",
    {},
    h("ul", {}, own.map(row)),
    plays(state) && button(tr("Merge another spelling"), merge, { icon: "swap", kind: "plain" }),
  );
}

export function playerScreen(_, asked) {
  const [body, title] = [h(".stack"), h("h1", {}, asked)];
  const heading = h(".row.spread", {}, title, h("a.button.plain", { href: "#/players" }, tr("All players")));
  return listScreen(h(".matches.page", {}, heading, body), body, (matches, state, { names }) => {
    const name = names.merged.find(({ spelling }) => folded(spelling) === folded(asked))?.known_as ?? asked;
    const all = appearances(matches);
    const played = all.filter((one) => folded(one.name) === folded(name));
    const everyone = byName(all, (one) => one.name).map(([other]) => other);
    replace(title, name);
    if (!played.length) return redraw(body, null, () => nobody(tr("No matches under this name")));
    const figure = (label, value) => h("", {}, h("dt.label", {}, label), h("dd", {}, value));
    redraw(body, [played, everyone, names, state.live, state.match], () => [
      h(".panel", {}, h("dl.figures", {}, figure(tr("Won–lost"), wins(played)), figure(PR, meanRating(played)))),
      trend(played),
      h("p.quiet.small", {}, ESTIMATE),
      plays(state) &&
        played.some((one) => one.rating) &&
        h(".row", {}, h("a.button", { href: quizAddress(name) }, icon("bulb"), tr("Quiz"))),
      spellings(name, everyone, names, state),
      h("h2", {}, tr("Head to head")),
      table(
        tr("Opponent"),
        byName(played, (one) => one.opponent),
      ),
      h("h2", {}, trn("{count} match", "{count} matches", played.length)),
      h(
        "ol.rows",
        {},
        played.reverse().map(({ match }) => matchRow(match, state, match.evening)),
      ),
    ]);
  });
}
