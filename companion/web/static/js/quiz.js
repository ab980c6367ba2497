// A player's own blunders, asked again.

import { decisionName } from "./analysis.js";
import { get, post } from "./api.js";
import { Board } from "./board.js";
import { actions, button, iconButton } from "./controls.js";
import { boardOfDiagram, namesOf, questionOf, scoreboardOf } from "./diagram.js";
import { h, preferences, redraw, replace, typeset } from "./dom.js";
import { Draft } from "./entry.js";
import { icon } from "./icons.js";
import { number, tr, trn } from "./language.js";
import { closedNotice, positionLink } from "./position.js";
import { ranking } from "./ranking.js";
import { dotted } from "./words.js";

export const quizAddress = (name) => `#/quiz/${encodeURIComponent(name)}`;

const nothingToAsk = (title) =>
  h(
    ".empty",
    {},
    icon("bulb"),
    h("h2", {}, title),
    h("p.quiet", {}, tr("The questions are a player’s blunders in the matches that have been analysed.")),
    h("a", { href: "#/matches" }, tr("All matches")),
  );

/** A screen that loads again whenever a match without aids begins or ends, since the table then closes or opens it. */
function studyScreen(element, load) {
  let heard;
  const reload = () => load().catch((error) => replace(element, closedNotice(error.message)));
  function update({ live, helped }) {
    if ((live && !helped) !== heard) reload();
    heard = live && !helped;
  }
  return { element, update };
}

export function quizPlayersScreen() {
  const element = h(".matches.page");
  return studyScreen(element, async () => {
    const { players } = await get("quiz/players");
    const row = (name) =>
      h("li", {}, h("a.quiz-player", { href: quizAddress(name) }, h("span.name", {}, name), icon("next")));
    replace(
      element,
      h("h1", {}, tr("Quiz")),
      players.length
        ? [h("p.quiet", {}, tr("Choose whose blunders to practise.")), h("ol.rows", {}, players.map(row))]
        : nothingToAsk(tr("Nobody yet")),
    );
  });
}

export function quizScreen(_, player) {
  const board = new Board();
  const [element, scores, progress] = [h(".quiz"), h(".scoreboard"), h("p.quiet.small.progress")];
  const card = h("section.call", { "aria-live": "polite" });
  const layout = h(".layout", {}, scores, h(".board-area", {}, board.element), h(".aside", {}, card, progress));
  let question, draft;

  async function next() {
    const found = await get(`quiz?${new URLSearchParams({ player })}`);
    question = found.question;
    if (!question) return replace(element, h(".page", {}, nothingToAsk(tr("No blunders to practise"))));
    const { diagram, settings, choices, missed } = question;
    const { position, turn, roll } = diagram;
    draft = !choices && new Draft({ position, settings }, turn, roll, () => draft && drawQuestion());
    if (!element.contains(layout)) replace(element, h("h1.unseen", {}, tr("Quiz")), layout);
    replace(scores, scoreboardOf(diagram));
    progress.textContent = dotted(
      trn("{count} blunder", "{count} blunders", found.total),
      tr("Right last time: {count}", { count: found.known }),
      missed > 0 && trn("You have missed this one {count} time", "You have missed this one {count} times", missed),
    );
    drawQuestion();
  }

  const drawBoard = (more) =>
    board.show({ ...boardOfDiagram(question.diagram), turned: preferences.get("turned", false), ...more });

  function drawQuestion() {
    const { id, version, diagram, choices } = question;
    const choice = (action) => button(decisionName({ kind: "cube" }, action), () => answer(action), { kind: "large" });
    drawBoard(draft && draft.shown);
    redraw(card, [id, version, draft?.text, draft?.why], () => [
      h("h2", {}, typeset(questionOf(diagram))),
      choices ? actions(choices.map(choice)) : playSoFar(),
    ]);
  }

  const playSoFar = () => [
    h(draft.text ? "p.drafted" : "p.drafted.quiet", {}, draft.text || tr("Tap a checker, then where it goes.")),
    draft.why && h("p.why.small", {}, draft.why),
    actions(
      iconButton(tr("Undo"), "undo", () => draft.takeBack(), { "data-again": "undo", disabled: !draft.text }),
      button(tr("Done"), () => done(draft), { kind: "primary", disabled: !draft.text }),
    ),
  ];

  const done = (own) => own.finished().then(() => own === draft && answer(own.text));

  async function answer(choice) {
    const { id, version } = question;
    const result = await post("quiz", { player, id, version, choice }).catch(async (error) => {
      if (error.code === "outdated") await next();
      throw error;
    });
    draft = null;
    redraw(card, result, () => verdict(result));
    card.querySelector(".primary").focus({ preventScroll: true });
  }

  function verdict({ right, loss, choice, played, advice, match, number: turn }) {
    const { diagram, choices } = question;
    const tags = { [choice]: [tr("Your answer")] };
    tags[played] = [...(tags[played] ?? []), tr("In the match")];
    const said = (label, action) =>
      h("", {}, h("p.quiet.small", {}, label), h("p", {}, decisionName({ kind: "cube" }, action)));
    return [
      h(
        ".row.spread",
        {},
        right
          ? h("h2.right", {}, tr("That is right"))
          : h("h2.wrong", {}, tr("That loses {equity}", { equity: number(loss, 3) })),
        button(tr("Next question"), next, { kind: "primary" }),
      ),
      choices && h(".pair", {}, said(tr("Your answer"), choice), said(tr("In the match"), played)),
      ranking(advice, namesOf(diagram)[diagram.turn], (arrows) => drawBoard({ arrows }), tags),
      actions(
        h("a.button", { href: `#/matches/${match}/${turn}` }, tr("Review")),
        positionLink(diagram),
      ),
    ];
  }

  return studyScreen(element, next);
}
