// GNU Backgammon's view of a match: error rates, luck, the swings, and the worst plays.

import { get, newestOnly, post, request } from "./api.js";
import { button } from "./controls.js";
import { h, redraw, svg } from "./dom.js";
import { cautionLine } from "./downloads.js";
import { number, sentences, tr, trc, trn } from "./language.js";
import { CUBE_ACTIONS, dotted, gameName, playerAddress, rollName } from "./words.js";

const signed = (value) => `${value < 0 ? "−" : "+"}${number(Math.abs(value), 2)}`;

const DECISIONS = { ...CUBE_ACTIONS, "no double": trc("cube decision", "No double") };

/** The analysis names a cube decision by a code, and a play by its notation. */
export const decisionName = ({ kind }, choice) => (kind === "cube" ? DECISIONS[choice] : choice);

const WORST = 12;

/** `show(game, turn, mistake)` puts a moment of the match on the board. `heard` is given each report. */
export function analysisPanel(id, mayStart, show, heard) {
  const element = h("section.analysis.page", { "aria-label": tr("Analysis"), hidden: true });
  const bar = h("progress", { "aria-label": tr("Analysis") });
  const path = `matches/${id}/analysis`;
  let match,
    timer,
    open = true;

  const ask = newestOnly(take);
  const change = (asked) => ask(asked).finally(() => open && refresh()); // a poll may have overtaken it

  function take(report) {
    clearTimeout(timer);
    if (report.state === "running" && open) timer = setTimeout(refresh, 600);
    if (report.total) Object.assign(bar, { max: report.total, value: report.done });
    element.hidden = !mayStart && report.state !== "done";
    redraw(element, report.state === "running" || report, () => [
      h("h2", {}, tr("Analysis")),
      report.cautions?.map(cautionLine),
      body(report),
    ]);
    if (open) heard(report);
  }

  function body(report) {
    if (report.state === "done") return findings(report, match, show);
    if (report.state === "running")
      return h(
        ".working",
        {},
        bar,
        button(tr("Stop"), () => change(request("DELETE", path))),
      );
    return h(
      ".row.spread",
      {},
      h(
        report.state === "failed" ? "p.refusal" : "p.quiet",
        {},
        report.error ?? tr("GNU Backgammon rates each player’s errors and luck, and finds the worst plays."),
      ),
      button(tr("Analyse"), () => change(post(path)), {
        icon: "chart",
        kind: "primary",
        disabled: report.state === "barred",
      }),
    );
  }

  function refresh(loaded = match) {
    match = loaded;
    ask(get(path)).catch(() => open && (timer = setTimeout(refresh, 2000)));
  }

  /** Marks how far along the graph the review is, from 0 to 1. */
  const point = (share) =>
    element.querySelector(".cursor")?.setAttribute("d", share >= 0 ? `M${1000 * share} 0V200` : "");

  return { element, refresh, point, close: () => ((open = false), clearTimeout(timer)) };
}

export function findings(report, match, show) {
  const names = match.players;
  const figure = (label, value) => h("", {}, h("dt.label", {}, label), h("dd", {}, value));
  const mistake = (one) =>
    h(
      "li",
      {},
      h(
        "button.plain.mistake",
        { onclick: () => show(one.game, one.turn, one) },
        h(
          "span.who",
          {},
          h("span.name", {}, names[one.player]),
          h("span.quiet.small", {}, dotted(gameName(one.game), one.kind === "cube" ? tr("Cube") : rollName(one.roll))),
        ),
        h("span", {}, h("span.label", {}, tr("Played")), decisionName(one, one.played)),
        h("span", {}, h("span.label", {}, tr("Better")), decisionName(one, one.best)),
        h("b", {}, `−${number(one.loss, 3)}`),
      ),
    );
  return [
    report.warning && cautionLine(report.warning),
    h(
      ".ratings",
      {},
      report.players.map((player, i) =>
        h(
          ".panel",
          {},
          h("h3.name", {}, h("a", { href: playerAddress(names[i]) }, names[i])),
          h(
            "p.quiet.small",
            {},
            dotted(player.rating, trn("{count} decision", "{count} decisions", player.pr_decisions)),
          ),
          h(
            "dl.figures",
            {},
            figure(trc("performance rating", "PR"), player.pr == null ? "–" : number(player.pr, 1)),
            figure(tr("Luck"), signed(player.luck)),
          ),
        ),
      ),
    ),
    graph(report.graph, names, show),
    h(
      "",
      {},
      h("h3.label", {}, tr("The worst plays")),
      report.mistakes.length
        ? h("ol", {}, report.mistakes.slice(0, WORST).map(mistake))
        : h("p.quiet", {}, tr("None worth the name.")),
    ),
    h(
      "p.quiet.small",
      {},
      sentences(
        trn(
          "PR, the performance rating, is GNU Backgammon’s estimate at {count} ply.",
          "PR, the performance rating, is GNU Backgammon’s estimate at {count} plies.",
          report.plies,
        ),
        tr("It is 500 times the equity lost for each decision that counts, so lower is better."),
        tr("Luck is the equity that the dice gave."),
      ),
    ),
  ];
}

function graph(points, names, show) {
  if (points.length < 2) return null;
  const chances = points.every((point) => point.chance != null);
  const reach = Math.max(1, ...points.map((point) => Math.abs(point.equity)));
  const x = (i) => (1000 * i) / (points.length - 1);
  const y = (point) => 100 - 100 * (chances ? 2 * point.chance - 1 : point.equity / reach);
  const line = points.map((point, i) => `${x(i).toFixed(1)} ${y(point).toFixed(1)}`).join("L");
  const games = points.flatMap((point, i) => (i && point.game !== points[i - 1].game ? `M${x(i)} 0V200` : [])).join("");
  const title = chances ? tr("Chance of winning the match") : tr("Equity");
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const point = points[Math.round(((event.clientX - box.left) / box.width) * (points.length - 1))];
    if (point) show(point.game, point.turn);
  };
  const edge = (player) =>
    h("p.small.quiet.name", {}, `${player ? "↓" : "↑"} ${names[player]} ${chances ? "100%" : signed(reach)}`);
  return h(
    "figure.graph.panel",
    {},
    h("figcaption.label", {}, title),
    edge(0),
    svg(
      "svg",
      {
        viewBox: "0 0 1000 200",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": title,
        onclick,
      },
      svg("path", { class: "area", d: `M0 100L${line}L1000 100z` }),
      svg("path", { class: "rule", d: `M0 0H1000M0 100H1000M0 200H1000${games}` }),
      svg("path", { class: "line", d: `M${line}` }),
      svg("path", { class: "cursor" }),
    ),
    edge(1),
  );
}
