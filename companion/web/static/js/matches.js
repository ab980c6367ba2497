// Every match in the journal, evening by evening.

import { get } from "./api.js";
import { backlogPanel } from "./backlog.js";
import { button } from "./controls.js";
import { h, keptPlace, redraw } from "./dom.js";
import { downloadEvening } from "./downloads.js";
import { icon } from "./icons.js";
import { importButton, importResults, takeDrops } from "./imports.js";
import { locale, number, tr, trc, trn } from "./language.js";
import { spaceNote, verificationLine } from "./signoff.js";
import { dotted, folded, lengthName, plays } from "./words.js";

const EVENINGS_AT_ONCE = 20;
const SOURCES = { video: tr("From a video"), import: tr("Imported") };
const STATES = { open: trc("state of a match", "Open"), left: tr("Unfinished") };
const LONG_DATE = new Intl.DateTimeFormat(locale, { dateStyle: "full" });
const SHORT_DATE = new Intl.DateTimeFormat(locale, { day: "2-digit", month: "2-digit", year: "numeric" });
const kept = { query: "", room: EVENINGS_AT_ONCE }; // for coming back to

const dayOf = (date) => new Date(`${date}T06:00`);

export function eveningName(evening) {
  if (!evening) return tr("No date");
  const age = Math.floor((Date.now() - dayOf(evening)) / 864e5);
  if (age === 0 || age === 1) return age ? tr("Last night") : tr("Tonight");
  return dayOf(evening).toLocaleDateString(locale, {
    weekday: "long",
    day: "numeric",
    month: "long",
    year: age > 300 || age < 0 ? "numeric" : undefined,
  });
}

/** All that a match can be found by. A date is there as files, this device and people write it. */
function searchText({ players, known_as, event, origin, evening, started }) {
  const days = evening ? [...new Set([evening, started.slice(0, 10)])] : [];
  const written = (day) => [day, day.replaceAll("-", "."), LONG_DATE.format(dayOf(day)), SHORT_DATE.format(dayOf(day))];
  return folded([...players, ...known_as, event, origin, ...days.flatMap(written), eveningName(evening)].join(" "));
}

/** A short number is a day of the month, not part of a year. */
const has = (text, word) =>
  /^\d\d?$/.test(word) ? text.split(/[\s,]+/).includes(String(Number(word))) : text.includes(word);

export function matchRow(match, state, when = match.evening && match.started.slice(11, 16)) {
  const ahead = (player) => match.score[player] > match.score[1 - player];
  const playing = state.live && match.id === state.match;
  const tag = playing ? tr("Being played") : match.interrupted ? tr("Video interrupted") : STATES[match.state];
  const side = (player) =>
    h(
      ahead(player) ? "p.ahead" : "p",
      {},
      h("span.name", {}, match.players[player]),
      match.ratings?.[player].pr != null &&
        h("small.quiet", {}, tr("PR {rating}", { rating: number(match.ratings[player].pr, 1) })),
      h("b", {}, match.score[player]),
    );
  return h(
    "li",
    {},
    h(
      "a.match",
      { href: `#/matches/${match.id}` },
      h(".tally", {}, side(0), side(1)),
      h(
        ".about.small.quiet",
        {},
        match.event && h("p.name", {}, match.event),
        h("p", {}, lengthName(match)),
        h("p", {}, dotted(when, trn("{count} game", "{count} games", match.games), SOURCES[match.source])),
        tag && h("span.tag.brass", {}, tag),
      ),
      icon("next"),
      verificationLine(match),
    ),
  );
}

/** A screen that is drawn from the list of matches, again whenever that changes, and keeps its place. */
export function listScreen(element, body, draw) {
  const place = keptPlace();
  let known, state, loading, outdated;
  /** One request at a time, since an import of many files changes the list faster than it can be fetched. */
  async function load() {
    outdated = true;
    if (loading) return;
    for (loading = true; outdated; ) {
      outdated = false;
      await get("matches").then(
        async (answer) => (await draw(answer.matches, state, answer), place.restore()),
        (error) => redraw(body, error.message, () => h("p.refusal", {}, error.message)),
      );
    }
    loading = false;
  }
  function update(next) {
    state = next;
    const now = JSON.stringify([state.match, state.live, state.score, state.game, state.settings]);
    if (now !== known) load();
    known = now;
  }
  return { element, update, journalChanged: load, close: place.save };
}

export const wordsOf = (query) =>
  folded(query)
    .split(/[\s,]+/)
    .filter(Boolean);

/** What is typed is kept as `kept.query`. */
export const searchBox = (placeholder, kept, changed) =>
  h("input", {
    type: "search",
    value: kept.query,
    placeholder,
    "aria-label": tr("Search"),
    autocomplete: "off",
    oninput: (event) => ((kept.query = event.target.value), changed()),
  });

export function matchesScreen(first) {
  const list = h(".stack.evenings");
  let [all, state, space] = [[]];
  const search = searchBox(tr("Name, event or date"), kept, draw);

  function draw() {
    if (!state) return; // what has been typed is used once the list has come
    const words = wordsOf(kept.query);
    const found = all.filter((match) => words.every((word) => has((match.text ??= searchText(match)), word)));
    const evenings = [...new Set(found.map((match) => match.evening ?? ""))].sort().reverse();
    const [title, hint] = all.length
      ? [tr("No match fits that"), tr("Try part of a name or an event, or a date such as 2025-03-14.")]
      : [tr("No matches yet"), tr("Every match played at this table is kept here.")];
    const section = (evening) =>
      h(
        "section",
        {},
        h(
          ".row.spread",
          {},
          h("h2", { translate: "no" }, eveningName(evening)),
          evening &&
            !words.length &&
            button(tr("Download all"), () => downloadEvening(evening), {
              icon: "download",
              kind: "plain.small",
            }),
        ),
        h(
          "ol.rows",
          {},
          found.filter((match) => (match.evening ?? "") === evening).map((match) => matchRow(match, state)),
        ),
      );
    redraw(list, [found, words, title, kept.room, evenings.map(eveningName), state.live, state.match, space], () => [
      !found.length && h(".empty", {}, icon("die"), h("h2", {}, title), h("p.quiet", {}, hint)),
      evenings.slice(0, kept.room).map(section),
      evenings.length > kept.room && button(tr("Earlier evenings"), () => ((kept.room += EVENINGS_AT_ONCE), draw())),
      plays(first) && spaceNote(space),
      plays(first) && h("p.quiet.small.for-drops", {}, tr("Drop match files, or a folder of them, here to import them.")),
    ]);
  }

  const players = h("a.button.plain", { href: "#/players" }, icon("chart"), tr("Players"));
  const video = plays(first) && h("a.button.plain", { href: "#/video" }, icon("film"), tr("Open a video"));
  const [chooser, backlog] = plays(first) ? [importButton(), backlogPanel()] : [];
  const heading = h(".row.spread", {}, h("h1", {}, tr("Matches")), h(".row", {}, chooser, video, players));
  const element = h(".matches.page", {}, heading, backlog && [importResults, backlog.element], search, list);
  const screen = listScreen(element, list, (matches, now, answer) => {
    [all, state, space] = [matches, now, answer.video_space];
    draw();
    return backlog?.refresh(); // it lies above the list, so the place is restored after it
  });
  const listening = new AbortController();
  if (plays(first)) takeDrops(listening.signal);
  return { ...screen, close: () => (screen.close(), backlog?.close(), listening.abort()) };
}
