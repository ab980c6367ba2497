// Stepping through a match, with the camera's picture beside each play.

import { analysisPanel } from "./analysis.js";
import { download, get, post, request } from "./api.js";
import { Board } from "./board.js";
import { evidence, questionCard } from "./calls.js";
import { button, confirm, iconButton, sheet } from "./controls.js";
import { h, preferences, redraw, replace } from "./dom.js";
import { correctSheet } from "./entry.js";
import { icon } from "./icons.js";
import { die } from "./pieces.js";
import { scoreboard, tagsOf, turnLine } from "./scoreboard.js";
import { plays, resultName, scoreName } from "./words.js";

const isMarked = (step) =>
  step.questions.length > 0 ||
  step.illegal ||
  step.mark === "inferred" ||
  ["illegal_play", "void_throw", "note", "board"].includes(step.kind);

export function reviewScreen(state, id, startAt) {
  const board = new Board();
  const [scores, card, controls, question, list] = [
    h(".scoreboard"),
    h(),
    h(".stepper"),
    h(".questions"),
    h("section.turns", { "aria-label": "The match’s plays" }),
  ];
  const stage = h(
    ".stage",
    { hidden: true },
    scores,
    h(".felt", {}, board.element),
    h(".aside", {}, h(".calls", {}, controls, card, question), list),
  );
  const analysis = analysisPanel(id, plays(state), (game, turn, mistake) => {
    const rolled = steps.filter((step) => step.game === game - 1 && step.kind === "play");
    const step = rolled[Math.min(Math.max(turn - 1, 0), rolled.length - 1)];
    go(step ? steps.indexOf(step) : at, mistake);
    scrollTo({ top: 0, behavior: "smooth" });
  });
  const element = h(".review", {}, h("h1.unseen", {}, "Review"), stage, analysis.element);
  let match,
    steps = [],
    at = 0,
    lines = [],
    heard;

  async function load(number = steps[at]?.number) {
    match = await get(`matches/${id}`);
    steps = match.played.flatMap((game, index) => game.steps.map((step) => ({ ...step, game: index, questions: [] })));
    for (const asked of match.questions)
      (steps.find((step) => step.number >= asked.about) ?? steps.at(-1))?.questions.push(asked);
    if (!steps.length)
      return replace(
        element,
        h(
          ".page.empty",
          {},
          icon("die"),
          h("h2", {}, "Nothing has been played in this match"),
          h(".row", {}, fileItems()),
        ),
      );
    lines = steps.map((step, index) =>
      turnLine(step, match.players, match.played[step.game].seating.colours, () => go(index)),
    );
    replace(
      list,
      match.played.map((game, index) => [
        h("h2.label", {}, `Game ${index + 1} · ${scoreName(game.score)}${game.crawford ? " · Crawford" : ""}`),
        h(
          "ol",
          {},
          lines.filter((_, i) => steps[i].game === index),
        ),
        game.result && h("p.result.small", {}, icon("cup"), resultName(game.result, match.players)),
      ]),
    );
    if (!element.contains(stage)) replace(element, stage, analysis.element);
    stage.hidden = false;
    go(
      Math.max(
        steps.findIndex((step) => step.number === number),
        0,
      ),
    );
    analysis.refresh(match);
  }

  const send = (command) => post(`matches/${id}/commands`, command).then(() => load());
  const nextMarked = () => [...steps.keys()].find((i) => i > at && isMarked(steps[i])) ?? steps.findIndex(isMarked);

  function go(index, mistake) {
    at = Math.min(Math.max(index, 0), steps.length - 1);
    const step = steps[at];
    const { seating, score, crawford } = match.played[step.game];
    const names = match.players;
    const shown = mistake
      ? {
          position: mistake.position,
          mover: mistake.player,
          arrows: mistake.best_moves,
          dice: mistake.roll && mistake.kind === "play" && { player: mistake.player, values: mistake.roll },
        }
      : {
          position: step.after,
          mover: step.player,
          arrows: step.mend ?? [],
          trail: step.moves,
          dice: step.roll && { player: step.player, values: step.roll },
        };
    const cube = match.settings.cube &&
      !crawford && { ...step.cube, offered: step.kind === "double" && !mistake ? step.player : null };
    board.show({ seating, names, cube, turned: preferences.get("turned", false), ...shown });
    replace(
      scores,
      scoreboard({
        names,
        colours: seating.colours,
        score,
        length: match.length,
        game: step.game + 1,
        crawford,
        mover: shown.mover,
      }),
    );
    redraw(card, [step, mistake], () => (mistake ? mistakeCard(mistake) : stepCard(step, seating)));
    redraw(question, step.questions, () => step.questions.map((asked) => questionCard(id, asked, send)));
    redraw(controls, steps.filter(isMarked).length, stepper);
    lines.forEach((line, i) => (line.firstChild.ariaCurrent = i === at ? "step" : null));
    list.scrollTo({ top: lines[at].offsetTop - list.clientHeight / 2 });
  }

  function stepper() {
    const marked = steps.filter(isMarked).length;
    return [
      iconButton("Previous game", "first", () =>
        go(steps.findIndex((step) => step.game === steps[Math.max(at - 1, 0)].game)),
      ),
      iconButton("Previous play", "back", () => go(at - 1)),
      iconButton("Next play", "next", () => go(at + 1)),
      iconButton("Next game", "last", () => go(steps.findLastIndex((step) => step.game === steps[at].game) + 1)),
      button([icon("warning"), marked], () => go(nextMarked()), {
        disabled: !marked,
        title: "Next marked play",
        "aria-label": `Next marked play, of ${marked}`,
      }),
      plays(state) &&
        iconButton("Go to the analysis", "chart", () => analysis.element.scrollIntoView({ behavior: "smooth" })),
      iconButton("Download and more", "download", () => sheet("This match", h(".menu", {}, fileItems()))),
    ];
  }

  function stepCard(step, seating) {
    const fix = () => correctSheet(step, { seating, names: match.players, hushed: match.hushed }, send);
    return h(
      "section.call.step",
      { "aria-live": "polite" },
      h(
        ".moment",
        {},
        step.roll &&
          h(
            ".roll",
            {},
            step.roll.map((value) => die(value, seating.colours[step.player])),
          ),
        h(
          "",
          {},
          h(".row", {}, h("span.label.name", {}, match.players[step.player]), tagsOf(step)),
          h(step.mend || step.kind === "note" ? "p" : "h2", {}, step.text),
        ),
        plays(state) && step.kind === "play" && iconButton("Correct this play", "edit", fix, { kind: "round.plain" }),
      ),
      step.pictures.length > 0 &&
        h(
          ".pictures",
          {},
          step.pictures.map((number) =>
            evidence(id, number, number === step.number ? "What the camera saw" : "The throw"),
          ),
        ),
    );
  }

  function mistakeCard({ player, played, best, loss, kind }) {
    return h(
      "section.call",
      {},
      h("p.label.name", {}, `${match.players[player]} lost ${loss.toFixed(3)}`),
      h(
        ".pair",
        {},
        [
          ["Played", played],
          [kind === "play" ? "Better, as drawn" : "Better", best],
        ].map(([label, text]) => h("", {}, h("p.quiet.small", {}, label), h("p.verdict-play", {}, text))),
      ),
    );
  }

  function fileItems() {
    const item = (label, picture, work, kind = "plain") => button(label, work, { icon: picture, kind });
    const file = (format) => () => download(`matches/${id}/file?format=${format}`);
    const playing = state.live && state.match === id;
    const remove = () => request("DELETE", `matches/${id}`).then(() => (location.hash = "#/matches"));
    return [
      steps.length > 0 && [
        item("Download as .mat", "download", file("mat")),
        item("Download as .sgf", "download", file("sgf")),
      ],
      plays(state) &&
        match.state === "open" &&
        !playing &&
        item("Resume at the table", "play", () => post(`matches/${id}/resume`).then(() => (location.hash = "#/"))),
      state.role === "director" &&
        !playing &&
        item(
          "Delete",
          "bin",
          () =>
            confirm("Delete this match?", "Its record and its pictures cannot be brought back.", "Delete it", remove),
          "plain.danger",
        ),
    ];
  }

  function onKey(event) {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: steps.length - 1 }[event.key];
    if (to == null || !steps.length || event.altKey || event.metaKey || document.querySelector("dialog")) return;
    event.preventDefault();
    go(to);
  }

  function update(next) {
    state = next;
    const now = JSON.stringify([state.live, state.match === id && [state.turns, state.questions]]);
    if (now === heard) return;
    heard = now;
    load(match ? undefined : startAt).catch(
      (error) =>
        match ??
        replace(
          element,
          h(
            ".page.empty",
            {},
            icon("warning"),
            h("h2", {}, error.message),
            h("a", { href: "#/matches" }, "All matches"),
          ),
        ),
    );
  }

  addEventListener("keydown", onKey);
  return { element, update, close: () => (removeEventListener("keydown", onKey), analysis.close()) };
}
