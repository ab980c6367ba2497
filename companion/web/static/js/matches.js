// Every match in the journal, evening by evening.

import { download, get } from "./api.js";
import { button } from "./controls.js";
import { h, plural, replace } from "./dom.js";
import { icon } from "./icons.js";
import { lengthName } from "./words.js";

const EVENINGS_AT_ONCE = 20;
const SOURCES = { video: "From a video", import: "Imported" };

function eveningName(evening) {
  const day = new Date(`${evening}T06:00`);
  const age = Math.floor((Date.now() - day) / 864e5);
  if (age === 0 || age === 1) return age ? "Last night" : "Tonight";
  return day.toLocaleDateString(undefined, {
    weekday: "long",
    day: "numeric",
    month: "long",
    year: age > 300 ? "numeric" : undefined,
  });
}

export function matchesScreen(state) {
  const list = h(".stack.evenings");
  let known,
    room = EVENINGS_AT_ONCE;

  function row(match) {
    const ahead = (player) => match.score[player] > match.score[1 - player];
    const playing = state.live && match.id === state.match;
    const tag = playing ? "Being played" : { open: "Open", left: "Unfinished" }[match.state];
    return h(
      "li",
      {},
      h(
        "a.match",
        { href: `#/matches/${match.id}` },
        h(
          ".tally",
          {},
          [0, 1].map((player) =>
            h(
              ahead(player) ? "p.ahead" : "p",
              {},
              h("span.name", {}, match.players[player]),
              h("b", {}, match.score[player]),
            ),
          ),
        ),
        h(
          ".about.small.quiet",
          {},
          h("p", {}, lengthName(match.length)),
          h(
            "p",
            {},
            [match.started.slice(11, 16), plural(match.games, "game"), SOURCES[match.source]]
              .filter(Boolean)
              .join(" · "),
          ),
          tag && h("span.tag.brass", {}, tag),
        ),
        icon("next"),
      ),
    );
  }

  function draw(matches) {
    const evenings = [...new Set(matches.map((match) => match.evening))].sort().reverse();
    replace(
      list,
      !matches.length &&
        h(
          ".empty",
          {},
          icon("die"),
          h("h2", {}, "No matches yet"),
          h("p.quiet", {}, "Every match played at this table is kept here."),
        ),
      evenings.slice(0, room).map((evening) =>
        h(
          "section",
          {},
          h(
            ".row.spread",
            {},
            h("h2", {}, eveningName(evening)),
            button("Download all", () => download(`evenings/${evening}`), { icon: "download", kind: "plain.small" }),
          ),
          h("ol", {}, matches.filter((match) => match.evening === evening).map(row)),
        ),
      ),
      evenings.length > room && button("Earlier evenings", () => ((room += EVENINGS_AT_ONCE), draw(matches))),
    );
  }

  function update(next) {
    state = next;
    const now = JSON.stringify([state.match, state.live, state.score, state.game]);
    if (now === known) return;
    known = now;
    get("matches").then(
      ({ matches }) => draw(matches),
      (error) => replace(list, h("p.refusal", {}, error.message)),
    );
  }

  return { element: h(".matches.page", {}, h("h1", {}, "Matches"), list), update };
}
