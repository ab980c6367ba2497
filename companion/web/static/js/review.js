// Stepping through a match beside its video or the camera's pictures, and putting its record right.

import { analysisPanel } from "./analysis.js";
import { get } from "./api.js";
import { Board } from "./board.js";
import { attempt, closeSheet, iconButton, item, sheet, toast } from "./controls.js";
import { turnAddress } from "./diagram.js";
import { h, preferences, redraw, replace } from "./dom.js";
import { addTurn, changeTurn, isEditable, saveEdit } from "./edits.js";
import { icon } from "./icons.js";
import { sentences, tr } from "./language.js";
import { placeSteps, stepAt } from "./moments.js";
import { changeList, reviewList } from "./review_list.js";
import { reviewMenu } from "./review_menu.js";
import { scoreboard } from "./scoreboard.js";
import { boardOfStep, keysSheet, mistakeCard, picturesSheet, stepCard, stepOf, verdictsOf } from "./steps.js";
import { Verifier } from "./verify.js";
import { VideoPlayer } from "./video_player.js";
import { plays } from "./words.js";

const lastSeen = new Map(); // the step at which each match was left

const INTERRUPTED = tr("This match’s video was not followed to its end. Open the same video again to go on from here.");

const isFault = (step) => step.illegal || step.mended || ["illegal_play", "void_throw", "note"].includes(step.kind);
const notice = (picture, text, ...more) => h(".page.empty", {}, icon(picture), h("h2", {}, text), more);

/** The address is #/matches/ID/STEP, or #/matches/ID/tSECONDS for a time in the video. */
const stepInAddress = () => Number(location.hash.split("/")[3] ?? NaN);
const timeInAddress = () => Number(location.hash.split("/")[3]?.match(/^t(.+)/)?.[1]);

export function reviewScreen(state, id) {
  const board = new Board();
  const [scores, card, stepper, tools] = [h(".scoreboard"), h(".step-card"), h(".stepper"), h(".tools.editing")];
  const [layout, boardArea] = [h(), h(".board-area", {}, board.element)];
  const list = reviewList({
    go,
    revert,
    opened: (doubts) => (doubts ? toCheck(at) : showStep(at)),
  });
  const showMoment = (game, turn, mistake) => {
    const step = stepOf(match.played[game - 1]?.steps ?? [], turn, mistake);
    go(step ? steps.indexOf(step) : at, mistake);
    scrollTo({ top: 0, behavior: "smooth" });
  };
  const analysis = analysisPanel(id, plays(state), showMoment, (report) => {
    if (!steps.length) return;
    verdicts = verdictsOf(match, report);
    drawStep();
  });
  const [element, notes] = [h(".review"), h()];
  let match, heard, loading, addressed, player, mistake, drawn;
  let [steps, verdicts, at] = [[], new Map(), 0];
  const verifier = new Verifier(id, {
    get match() {
      return match;
    },
    get steps() {
      return steps;
    },
    get step() {
      return steps[at];
    },
    get player() {
      return player;
    },
    go: (step) => go(steps.indexOf(step)),
    save: (command, saved) => save(command, saved),
    load,
    redraw: () => steps.length && drawStep(),
  });

  /** A load that a newer one overtakes ends with that one, so whoever waits for it never acts on the old steps. */
  function load() {
    const path = `matches/${id}`;
    const own = Promise.all([get(path), plays(state) && get(`${path}/video`), verifier.refresh()])
      .catch(failed)
      .then((loaded) => (own === loading ? loaded && !listening.signal.aborted && show(...loaded) : loading));
    return (loading = own);
  }

  /** Begins at the step in the address. After that it stays on its step, or in its place if that has gone. */
  function show(loaded, video) {
    const first = Number.isNaN(stepInAddress()) ? lastSeen.get(id) : stepInAddress();
    const [wanted, opening] = [match ? steps[at]?.number : first, !match];
    const unchanged = loaded.version === match?.version;
    match = loaded;
    steps = match.played.flatMap((game, index) => game.steps.map((step) => Object.assign(step, { game: index })));
    if (!steps.length)
      return replace(
        element,
        notice("die", tr("Nothing has been played in this match"), h(".row", {}, menuItems()), changeList(match, revert)),
      );
    const found = steps.findIndex((step) => step.number === wanted);
    at = found < 0 ? Math.min(at, steps.length - 1) : found;
    const joined = takeVideo(video);
    if (!element.contains(layout)) replace(element, h("h1.unseen", {}, tr("Review")), notes, layout, analysis.element);
    replace(notes, match.interrupted && h("p.trouble", {}, icon("film"), INTERRUPTED));
    list.show(match, steps, plays(state));
    if (opening || joined || found < 0) go(at);
    else showStep(at, unchanged ? mistake : undefined);
    if (opening) followAddress();
    analysis.refresh(match);
  }

  /** Lays the screen out with the match's video or without one, and says whether a video has just joined it. */
  function takeVideo(video) {
    const joined = Boolean(video?.parts?.length) && !player;
    if (joined) {
      player = new VideoPlayer(id, { onTime: followVideo, onStale: load });
      const beside = h(".beside-video", {}, stepper, tools, list.element);
      layout.className = "with-video";
      replace(layout, scores, player.screen, player.controls, boardArea, card, verifier.element, beside);
    } else if (!layout.className) {
      const calls = h(".calls", {}, stepper, plays(state) && tools, card, verifier.element);
      layout.className = "layout";
      replace(layout, scores, boardArea, h(".aside", {}, calls, list.element));
    }
    if (player) {
      match.played.forEach((game, index) => (game.seating = video.seatings[index] ?? game.seating));
      placeSteps(steps, video);
      player.load(video);
    }
    return joined;
  }

  function failed(error) {
    if (match && error.status !== 404) return;
    const text = error.status === 404 ? tr("This match has been deleted") : error.message;
    [match, steps] = [null, []];
    player?.pause();
    closeSheet();
    replace(element, notice("warning", text, h("a", { href: "#/matches" }, tr("All matches"))));
  }

  // Moving about

  /** Takes the video along. While verifying it plays the turn. */
  function go(index, shownMistake) {
    showStep(index, shownMistake);
    const { span } = steps[at];
    if (span && verifier.active) player.playClip(span.start, span.end);
    else if (span) player.show(span.cue);
  }

  function followVideo(t, leads) {
    const step = leads && stepAt(steps, t);
    if (step && (step !== steps[at] || mistake)) showStep(steps.indexOf(step));
    else if (steps.length) drawBoard();
  }

  function showStep(index, shownMistake) {
    [at, mistake] = [Math.min(Math.max(index, 0), steps.length - 1), shownMistake];
    const step = steps[at];
    lastSeen.set(id, step.number);
    putInAddress(step);
    drawn = null;
    drawBoard();
    drawStep();
    redraw(stepper, steps.some(isMarked), stepperButtons);
    [correct.disabled, remove.disabled, undo.disabled] = [!isEditable(step), !isRemovable(step), !match.changes.length];
    position.disabled = !isEditable(step);
    list.point(step);
  }

  /** The board lies as it does in the video: a play is drawn as arrows until it has been made there. */
  function drawBoard() {
    const step = steps[at];
    const underWay = Boolean(step.span?.seen) && player.t < step.span.ended;
    if (drawn === underWay) return;
    drawn = underWay;
    const { seating, score, crawford } = match.played[step.game];
    const { players: names, length, settings } = match;
    const shown = boardOfStep(step, mistake, underWay);
    const cube = match.settings.cube && !crawford && shown.cube;
    board.show({ ...shown, seating, names, cube, turned: preferences.get("turned", false) });
    const { colours } = seating;
    replace(
      scores,
      scoreboard({ settings, names, colours, score, length, game: step.game + 1, crawford, mover: shown.mover }),
    );
  }

  /** The step's card, and all that shows what has been checked. */
  function drawStep() {
    const [step, { checked }] = [steps[at], verifier];
    const { colours } = match.played[step.game].seating;
    const mayVerify = plays(state) && !match.hushed;
    const filmed = Boolean(player?.about.parts.every((part) => part.found || part.copied));
    const about = { filmed, verdict: verdicts.get(step.number), checker: checked.get(step.number) };
    const uncheck = mayVerify && (() => verifier.uncheck(step));
    redraw(card, [step, mistake, match.players, colours, about, mayVerify, verifier.active], () =>
      mistake
        ? mistakeCard(match, mistake)
        : stepCard(match, step, colours, { ...about, choose: !verifier.active && choose, uncheck }),
    );
    analysis.point(about.verdict?.along);
    verifier.draw(mayVerify && !(state.live && state.match === id));
    element.classList.toggle("verifying", verifier.active);
    list.tick(checked);
    const kindOf = (one) => (checked.has(one.number) ? "checked" : one.check ? "doubt" : isFault(one) && "fault");
    const timed = steps.filter((one) => one.span?.seen);
    player?.mark(timed.map((one) => ({ from: one.span.cue, to: one.span.end, kind: kindOf(one) })));
  }

  const isOpen = () => location.hash.split("/", 3).join("/") === `#/matches/${id}`;

  /** It waits, since Safari refuses to change the address at the pace of a held key. A link followed meanwhile wins. */
  function putInAddress({ number }) {
    const was = isOpen() && location.hash;
    const put = () => location.hash === was && history.replaceState(null, "", `#/matches/${id}/${number}`);
    clearTimeout(addressed);
    addressed = setTimeout(put, 200);
  }

  function followAddress() {
    const index = steps.findIndex((step) => step.number === stepInAddress());
    if (!isOpen() || !steps.length) return;
    if (index >= 0) go(index);
    else if (player && timeInAddress() >= 0) (player.pause(), player.scrub(timeInAddress()));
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
    if (next == null) toast(tr("Nothing is left to check."));
    else go(next);
  }

  function stepperButtons() {
    const mover = (label, picture, index, more) =>
      iconButton(label, picture, () => go(index()), { "data-again": "step", ...more });
    return [
      mover(tr("Previous game"), "first", () =>
        steps.findIndex((step) => step.game === steps[Math.max(at - 1, 0)].game),
      ),
      mover(tr("Previous play"), "back", () => at - 1),
      mover(tr("Next play"), "next", () => at + 1),
      mover(tr("Next game"), "last", () => steps.findLastIndex((step) => step.game === steps[at].game) + 1),
      mover(tr("Next marked play"), "warning", () => seek(isMarked, at + 1), { disabled: !steps.some(isMarked) }),
      iconButton(tr("Go to the analysis"), "chart", () => analysis.element.scrollIntoView({ behavior: "smooth" }), {
        hidden: !plays(state),
      }),
      iconButton(tr("This match"), "dots", () => sheet(tr("This match"), h(".menu", {}, menuItems()))),
    ];
  }

  // Editing

  const reload = () => load();
  const game = () => match.played[steps[at].game];
  const save = (command, saved = reload) => verifier.sent.then(() => saveEdit(match, command, saved));

  function revert(number) {
    const { text } = match.changes.find((change) => change.number === number);
    return save({ type: "revert", number }, () => load().then(() => toast(sentences(tr("Undone."), text))));
  }

  function choose(index) {
    if (verifier.active) return verifier.choose(verifier.alternatives[index]);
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
  const correct = item(tr("Correct"), "edit", () => changeTurn(match, game(), steps[at], reload));
  correct.setAttribute("aria-label", tr("Correct this turn"));
  const before = item(tr("Add before"), "plus", () => add(0));
  const after = item(tr("Add after"), "plus", () => add(1));
  const remove = item(tr("Take out"), "bin", () => save({ type: "delete", number: steps[at].number }));
  const undo = item(tr("Undo"), "undo", () => revert(lastChange()));
  const position = item(tr("Position"), "board", () => (location.hash = turnAddress(id, steps[at].number)));
  tools.append(correct, before, after, remove, undo, position);

  const menuItems = () => reviewMenu(match, state, steps[at], player?.about, reload);

  const act = attempt((work) => work());

  const videoKeys = {
    " ": () => player.toggle(),
    r: () => steps[at].span && player.playClip(steps[at].span.start, steps[at].span.end),
    "+": () => player.changeSpeed(1),
    "=": () => player.changeSpeed(1),
    "-": () => player.changeSpeed(-1),
    ",": () => player.nudge(-0.2),
    ".": () => player.nudge(0.2),
    z: () => player.toggleZoom(),
  };

  function onKey(event) {
    if (event.key === "Enter" && event.repeat) return event.preventDefault(); // a held key must confirm nothing
    if (!steps.length || event.altKey || event.metaKey || event.ctrlKey || document.querySelector("dialog")) return;
    if (event.target.matches(event.key === " " ? "input:not([type=range]), select" : "input, select")) return;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: steps.length - 1 }[event.key];
    const name = event.key.toLowerCase();
    const pressed = { e: correct, i: before, a: after, delete: remove, backspace: remove, u: undo }[name];
    const work = {
      n: () => toCheck(at + 1),
      p: () => toCheck(at - 1, -1),
      v: () => picturesSheet(match, steps[at]),
      "?": keysSheet,
      enter: !event.target.closest("button, a, summary") && verifier.enter,
      escape: verifier.active && (() => verifier.stop()),
    }[name];
    if (to != null) go(to);
    else if (player && videoKeys[name]) (!event.repeat || ",.".includes(name)) && videoKeys[name]();
    else if (!plays(state) || event.repeat) return;
    else if (pressed) pressed.click();
    else if (work) act(work);
    else if (/^[1-9]$/.test(name)) act(() => choose(name - 1));
    else return;
    event.preventDefault();
  }

  function update(next) {
    state = next;
    const now = JSON.stringify([state.live, state.match, state.settings.silent, state.match === id && state.version]);
    if (now === heard) return;
    heard = now;
    load();
  }

  const listening = new AbortController();
  addEventListener("keydown", onKey, { signal: listening.signal });
  layout.addEventListener("click", (event) => {
    if (verifier.active && event.detail && !event.target.closest("input, select")) verifier.focus();
  });
  addEventListener("hashchange", followAddress, { signal: listening.signal });
  return {
    element,
    update,
    journalChanged: (changed = id) => changed === id && load(),
    close: () => (listening.abort(), clearTimeout(addressed), analysis.close(), player?.close()),
  };
}
