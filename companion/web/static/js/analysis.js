// GNU Backgammon's view of a match: error rates, luck, the swings, and the worst plays.

import { get, post, request } from "./api.js";
import { button } from "./controls.js";
import { h, plural, redraw, svg } from "./dom.js";
import { icon } from "./icons.js";
import { playerAddress, rollName } from "./words.js";

const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** `show(game, turn, mistake)` puts a moment of the match on the board. */
export function analysisPanel(id, mayStart, show) {
  const element = h("section.analysis.page", { "aria-label": "Analysis", hidden: true });
  const bar = h("progress", { "aria-label": "Analysis" });
  const path = `matches/${id}/analysis`;
  let match,
    timer,
    open = true;

  function take(report) {
    clearTimeout(timer);
    if (report.state === "running" && open) timer = setTimeout(refresh, 600);
    if (report.total) Object.assign(bar, { max: report.total, value: report.done });
    element.hidden = !mayStart && report.state !== "done";
    redraw(element, report.state === "running" || report, () => [h("h2", {}, "Analysis"), body(report)]);
  }

  function body(report) {
    if (report.state === "done") return findings(report, match, show);
    if (report.state === "running")
      return h(
        ".working",
        {},
        bar,
        button("Stop", () => request("DELETE", path).then(take)),
      );
    return h(
      ".row.spread",
      {},
      h(
        report.state === "failed" ? "p.refusal" : "p.quiet",
        {},
        report.error ?? "GNU Backgammon rates each player’s errors and luck, and finds the worst plays.",
      ),
      button("Analyse", () => post(path).then(take), {
        icon: "chart",
        kind: "primary",
        disabled: report.state === "barred",
      }),
    );
  }

  function refresh(loaded = match) {
    match = loaded;
    get(path).then(take, () => open && (timer = setTimeout(refresh, 2000)));
  }

  return { element, refresh, close: () => ((open = false), clearTimeout(timer)) };
}

function findings(report, match, show) {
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
          h("span.quiet.small", {}, `Game ${one.game} · ${one.kind === "cube" ? "cube" : rollName(one.roll)}`),
        ),
        h("span", {}, h("span.label", {}, "Played"), one.played),
        h("span", {}, h("span.label", {}, "Better"), one.best),
        h("b", {}, `−${one.loss.toFixed(3)}`),
      ),
    );
  return [
    report.warning && h("p.trouble", {}, icon("warning"), report.warning),
    h(
      ".ratings",
      {},
      report.players.map((player, i) =>
        h(
          ".panel",
          {},
          h("h3.name", {}, h("a", { href: playerAddress(names[i]) }, names[i])),
          h("p.quiet.small", {}, `${player.rating} · ${plural(player.pr_decisions, "decision")}`),
          h("dl.figures", {}, figure("PR", player.pr?.toFixed(1) ?? "–"), figure("Luck", signed(player.luck))),
        ),
      ),
    ),
    graph(report.graph, names, show),
    h(
      "",
      {},
      h("h3.label", {}, "The worst plays"),
      report.mistakes.length ? h("ol", {}, report.mistakes.map(mistake)) : h("p.quiet", {}, "None worth the name."),
    ),
    h(
      "p.quiet.small",
      {},
      `PR, the performance rating, is GNU Backgammon’s estimate at ${report.plies} plies: 500 times the equity lost for each decision that counts. Lower is better. Luck is the equity that the dice gave.`,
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
  const title = chances ? "Chance of winning the match" : "Equity";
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
        "aria-label": `${title}, turn by turn`,
        onclick,
      },
      svg("path", { class: "area", d: `M0 100L${line}L1000 100z` }),
      svg("path", { class: "rule", d: `M0 0H1000M0 100H1000M0 200H1000${games}` }),
      svg("path", { class: "line", d: `M${line}` }),
    ),
    edge(1),
  );
}
