// Stepping through a match beside the camera's pictures, and putting its record right.

import { analysisPanel } from "./analysis.js";
import { download, get, post, request } from "./api.js";
import { Board } from "./board.js";
import { attempt, button, confirm, iconButton, item, sheet, toast } from "./controls.js";
import { h, preferences, redraw, replace } from "./dom.js";
import { addTurn, changeTurn, isEditable, saveEdit } from "./edits.js";
import { icon } from "./icons.js";
import { scoreboard, turnLine } from "./scoreboard.js";
import { settingsForm } from "./settings.js";
import { boardOfStep, key, keysSheet, mistakeCard, picturesSheet, stepCard } from "./steps.js";
import { plays, resultName, scoreName } from "./words.js";

const lastSeen = new Map(); // the step at which each match was left

const isFault = (step) => step.illegal || ["illegal_play", "void_throw", "note"].includes(step.kind);
const notice = (picture, text, ...more) => h(".page.empty", {}, icon(picture), h("h2", {}, text), more);

export function reviewScreen(state, id, startAt) {
  const board = new Board();
  const [scores, card, stepper, tools, tabs, list] = [
    h(".scoreboard"),
    h(),
    h(".stepper"),
    h(".tools.editing"),
    h(".tabs"),
    h("section.turns", { "aria-label": "The match’s plays" }),
  ];
  const layout = h(
    ".layout",
    {},
    scores,
    h(".board-area", {}, board.element),
    h(".aside", {}, h(".calls", {}, stepper, plays(state) && tools, card), h(".listing", {}, tabs, list)),
  );
  const analysis = analysisPanel(id, plays(state), (game, turn, mistake) => {
    const rolled = steps.filter((step) => step.game === game - 1 && step.kind === "play" && !step.conflict);
    const step = rolled[Math.min(Math.max(turn - 1, 0), rolled.length - 1)];
    go(step ? steps.indexOf(step) : at, mistake);
    scrollTo({ top: 0, behavior: "smooth" });
  });
  const element = h(".review");
  let match, heard, loading;
  let [steps, lines, at, tab] = [[], new Map(), 0, "all"];

  /** A load that a newer one overtakes ends with that one, so whoever waits for it never acts on the old steps. */
  function load(number = steps[at]?.number) {
    const own = get(`matches/${id}`)
      .catch(failed)
      .then((loaded) => (own === loading ? loaded && show(loaded, number) : loading));
    return (loading = own);
  }

  /** Stays on the step with this number, or in its place if it has gone. */
  function show(loaded, number) {
    const stayed = match && steps[at]?.number;
    match = loaded;
    steps = match.played.flatMap((game, index) => game.steps.map((step) => Object.assign(step, { game: index })));
    if (!steps.length)
      return replace(element, notice("die", "Nothing has been played in this match", h(".row", {}, menuItems()), changeList()));
    if (!element.contains(layout)) replace(element, h("h1.unseen", {}, "Review"), layout, analysis.element);
    const found = steps.findIndex((step) => step.number === (stayed ?? number));
    drawList();
    go(found < 0 ? at : found);
    analysis.refresh(match);
  }

  function failed(error) {
    if (match && error.status !== 404) return;
    const text = error.status === 404 ? "This match has been deleted" : error.message;
    [match, steps] = [null, []];
    analysis.close();
    document.querySelector("dialog")?.close();
    replace(element, notice("warning", text, h("a", { href: "#/matches" }, "All matches")));
  }

  // Moving about

  function go(index, mistake) {
    at = Math.min(Math.max(index, 0), steps.length - 1);
    const step = steps[at];
    const { seating, score, crawford } = match.played[step.game];
    const { players: names, length } = match;
    const shown = boardOfStep(step, mistake);
    const cube = match.settings.cube && !crawford && shown.cube;
    lastSeen.set(id, step.number);
    board.show({ ...shown, seating, names, cube, turned: preferences.get("turned", false) });
    const { colours } = seating;
    replace(scores, scoreboard({ names, colours, score, length, game: step.game + 1, crawford, mover: shown.mover }));
    redraw(card, [step, mistake, names, colours], () =>
      mistake ? mistakeCard(match, mistake) : stepCard(match, step, colours, choose),
    );
    redraw(stepper, steps.filter(isMarked).length, stepperButtons);
    [correct.disabled, remove.disabled, undo.disabled] = [!isEditable(step), !isRemovable(step), !match.changes.length];
    for (const [one, line] of lines) line.firstChild.ariaCurrent = one === step ? "step" : null;
    if (lines.has(step)) list.scrollTo({ top: lines.get(step).offsetTop - list.clientHeight / 2 });
  }

  const isMarked = (step) => step.check || isFault(step);
  const isRemovable = (step) => (isEditable(step) || ["board", "note"].includes(step.kind)) && !step.first;

  /** The next step of a kind from `start` on, going round the end. */
  function seek(wanted, start, direction = 1) {
    const order = steps.map((_, i) => (start + i * direction + steps.length) % steps.length);
    return order.find((index) => wanted(steps[index]));
  }

  function toCheck(start, direction) {
    const next = seek((step) => step.check, start, direction);
    if (next == null) toast("Nothing is left to check.");
    else go(next);
  }

  function stepperButtons() {
    const marked = steps.filter(isMarked).length;
    return [
      iconButton("Previous game", "first", () =>
        go(steps.findIndex((step) => step.game === steps[Math.max(at - 1, 0)].game)),
      ),
      iconButton("Previous play", "back", () => go(at - 1)),
      iconButton("Next play", "next", () => go(at + 1)),
      iconButton("Next game", "last", () => go(steps.findLastIndex((step) => step.game === steps[at].game) + 1)),
      button([icon("warning"), marked], () => go(seek(isMarked, at + 1)), {
        disabled: !marked,
        title: "Next marked play",
        "aria-label": `Next marked play, of ${marked}`,
      }),
      iconButton("Go to the analysis", "chart", () => analysis.element.scrollIntoView({ behavior: "smooth" }), {
        hidden: !plays(state),
      }),
      iconButton("This match", "dots", () => sheet("This match", h(".menu", {}, menuItems()))),
    ];
  }

  // The list

  function drawList() {
    const counts = { all: "", check: steps.filter((step) => step.check).length, changes: match.changes.length };
    const open = (name) => () => {
      tab = name;
      drawList();
      if (name === "check" && counts.check) toCheck(at);
      else go(at);
    };
    redraw(tabs, [counts, tab], () =>
      Object.entries({ all: "All", check: "To check", changes: "Changes" }).map(([name, label]) =>
        button([label, counts[name] > 0 && h("b", {}, counts[name])], open(name), {
          kind: "plain",
          "aria-pressed": String(name === tab),
        }),
      ),
    );
    tabs.hidden = !plays(state);
    const line = (step) => turnLine(step, match.players, match.played[step.game].seating.colours, () => go(steps.indexOf(step)));
    const listed = tab === "changes" ? [] : steps.filter((step) => tab === "all" || step.check);
    lines = new Map(listed.map((step) => [step, line(step)]));
    const section = (game, index) =>
      game.steps.some((step) => lines.has(step)) && [
        h("h2.label", {}, `Game ${index + 1} · ${scoreName(game.score)}${game.crawford ? " · Crawford" : ""}`),
        h(
          "ol",
          {},
          game.steps.map((step) => lines.get(step)),
        ),
        tab === "all" && game.result && h("p.result.small", {}, icon("cup"), resultName(game.result, match.players)),
      ];
    const nothing = h("p.quiet.small", {}, tab === "check" ? "Nothing needs a look." : "Nothing has been changed.");
    replace(list, (tab === "changes" ? changeList() : lines.size > 0 && match.played.map(section)) || nothing);
  }

  function changeList() {
    const row = ({ number, text }) =>
      h(
        "li.change",
        {},
        h("span", {}, text),
        button("Undo", () => revert(number), { "aria-label": `Undo: ${text}` }),
      );
    return match.changes.length > 0 && h("ol", {}, match.changes.map(row));
  }

  // Editing

  const reload = () => load();
  const game = () => match.played[steps[at].game];
  const save = (command, saved = reload) => saveEdit(match, command, saved);

  function revert(number) {
    const { text } = match.changes.find((change) => change.number === number);
    return save({ type: "revert", number }, () => load().then(() => toast(`Undone. ${text}`)));
  }

  function choose(index) {
    const choice = steps[at].check?.choices[index];
    return choice && save(choice.command, () => load().then(() => steps.length && toCheck(at)));
  }

  function add(offset) {
    const known = new Set(steps.map((step) => step.number));
    const showAdded = () => {
      const added = steps.findIndex((step) => !known.has(step.number));
      if (added >= 0) go(added);
    };
    addTurn(match, game(), game().steps.indexOf(steps[at]) + offset, () => load().then(showAdded));
  }

  // Pressing it again goes further back, so it passes over the undoing of other changes.
  const lastChange = () => (match.changes.find((change) => !change.undoes) ?? match.changes[0]).number;
  const correct = item("Correct", "edit", () => changeTurn(match, game(), steps[at], reload));
  correct.setAttribute("aria-label", "Correct this turn");
  const before = item("Add before", "plus", () => add(0));
  const after = item("Add after", "plus", () => add(1));
  const remove = item("Take out", "bin", () => save({ type: "delete", number: steps[at].number }));
  const undo = item("Undo", "undo", () => revert(lastChange()));
  tools.append(correct, before, after, remove, undo);

  function menuItems() {
    const file = (format) => () => download(`matches/${id}/file?format=${format}`);
    const playing = state.live && state.match === id;
    const erase = () => request("DELETE", `matches/${id}`).then(() => (location.hash = "#/matches"));
    const count = steps[at]?.game + 1;
    const details = () => {
      const opened = match;
      const change = (settings) => saveEdit(opened, { type: "change_settings", settings }, reload);
      sheet("Names, length and header", settingsForm(match.settings, [], "Save", change));
    };
    return [
      steps.length > 0 && [
        item("Download as .mat", "download", file("mat")),
        item("Download as .sgf", "download", file("sgf")),
      ],
      plays(state) && [
        !match.hushed && item("Names, length and header", "edit", details),
        steps.length > 0 && [
          item(`Swap colours in game ${count}`, "swap", () => save({ type: "swap_game", game: count })),
          item(["Keys", key("?")], "keys", keysSheet, { kind: "plain.for-keys" }),
        ],
        match.state === "open" &&
          !playing &&
          item("Resume at the table", "play", () => post(`matches/${id}/resume`).then(() => (location.hash = "#/"))),
      ],
      state.role === "director" &&
        !playing &&
        item(
          "Delete",
          "bin",
          () => confirm("Delete this match?", "Its record and its pictures cannot be brought back.", "Delete it", erase),
          { kind: "plain.danger" },
        ),
    ];
  }

  const act = attempt((work) => work());

  function onKey(event) {
    if (!steps.length || event.altKey || event.metaKey || event.ctrlKey || document.querySelector("dialog")) return;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: steps.length - 1 }[event.key];
    const name = event.key.toLowerCase();
    const pressed = { e: correct, i: before, a: after, delete: remove, backspace: remove, u: undo }[name];
    const work = {
      n: () => toCheck(at + 1),
      p: () => toCheck(at - 1, -1),
      v: () => picturesSheet(match, steps[at]),
      "?": keysSheet,
    }[name];
    if (to != null) go(to);
    else if (!plays(state) || event.repeat) return;
    else if (pressed) pressed.click();
    else if (work) act(work);
    else if (/^[1-9]$/.test(name)) act(() => choose(name - 1));
    else return;
    event.preventDefault();
  }

  function update(next) {
    state = next;
    const now = JSON.stringify([state.live, state.match === id && state.version]);
    if (now === heard) return;
    heard = now;
    load(match ? undefined : startAt || lastSeen.get(id));
  }

  addEventListener("keydown", onKey);
  return {
    element,
    update,
    journalChanged: (changed = id) => changed === id && load(),
    close: () => (removeEventListener("keydown", onKey), analysis.close()),
  };
}
