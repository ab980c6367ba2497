// The position screen: any position, from a photo, an ID, a match or an empty board, with GNU Backgammon's advice.

import { get, post, request } from "./api.js";
import { attempt, button, choices, field, form, iconButton, item, sheet, toast } from "./controls.js";
import { copySheet } from "./copying.js";
import { EMPTY, STARTING, boardOfDiagram, namesOf, scoreboardOf } from "./diagram.js";
import { h, redraw, replace } from "./dom.js";
import { icon } from "./icons.js";
import { tr, trc, trn } from "./language.js";
import { chip } from "./pieces.js";
import { positionEditor } from "./position_editor.js";
import { positionForm } from "./position_form.js";
import { ranking } from "./ranking.js";
import { CHECKERS } from "./words.js";

const PAUSE_MS = 350; // after a change, before GNU Backgammon is asked
const PHOTO_MB = 40;

let diagram = STARTING; // kept for coming back to
let photo;

/** A link that opens the screen with this diagram. */
export const positionLink = (given) =>
  h("a.button", { href: "#/position", onclick: () => (diagram = given) }, tr("Position"));

export const closedNotice = (text) => h(".page.empty", {}, icon("stop"), h("h2", {}, text));

/** The address is #/position, #/position/ID or #/position/MATCH/TURN. */
async function addressed() {
  const rest = location.hash.slice("#/position/".length);
  if (history.state?.diagram) return history.state.diagram;
  if (/^\d+\/\d+$/.test(rest)) return get(`matches/${rest.replace("/", "/position/")}`);
  return rest ? post("position", { id: rest }) : diagram;
}

export function positionScreen() {
  const editor = positionEditor((position, touched) =>
    edit({ position, unsure: diagram.unsure?.filter((place) => !touched.includes(place)) }),
  );
  const fields = positionForm(edit);
  const [scores, checks, advice] = [h(".scoreboard"), h(), h("section.call.advice", { "aria-live": "polite" })];
  const chooser = h("input", { type: "file", accept: "image/*", hidden: true, onchange: attempt(openChosen) });
  const undo = iconButton(tr("Undo"), "undo", () => show(earlier.pop()), { "data-again": "undo" });
  const tools = toolChoices();
  const layout = h(
    ".layout",
    { hidden: true },
    scores,
    h(".board-area", {}, editor.element),
    h(".aside", {}, h(".editing-tools", {}, tools, undo), sources(), checks, fields.element, advice),
  );
  const notice = h();
  const earlier = [];
  let timer, heard;
  let asked = 0; // counts the positions shown, so that a late answer about an earlier one is dropped

  function toolChoices() {
    const adding = (colour) => [colour, h("span.row", {}, icon("plus"), chip(colour))];
    const options = [
      ["move", trc("a checker, in the editor", "Move")],
      ...Object.keys(CHECKERS).map(adding),
      ["remove", trc("a checker, in the editor", "Remove")],
    ];
    const element = choices(tr("What a tap on the board does"), "tool", options, "move");
    element.firstChild.classList.add("unseen");
    element.addEventListener("change", () => useTool());
    return element;
  }

  function useTool(name) {
    if (name) tools.querySelector(`[value=${name}]`).checked = true;
    const { value } = tools.querySelector(":checked");
    editor.use(value in CHECKERS ? diagram.seating.colours.indexOf(value) : value);
  }

  function sources() {
    return h(
      ".tools.editing",
      {},
      item(tr("Photo"), "camera", () => chooser.click()),
      item(trc("of a position", "ID"), "keys", idSheet),
      item(trc("the starting position", "Start"), "first", () => begin(STARTING)),
      item(trc("a board with no checkers", "Empty"), "bin", () => begin(EMPTY, "light")),
      item(tr("Copy"), "copy", () => copySheet(diagram)),
      chooser,
    );
  }

  // Where a position comes from

  function begin(next, tool = "move") {
    earlier.push(diagram);
    show(next);
    useTool(tool);
  }

  const openId = async (id) => begin(await post("position", { id }));

  function idSheet() {
    const typed = { name: "id", required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const input = h("input", { ...typed, maxlength: 4000 });
    // A field of one line may run the lines of what is pasted together.
    input.addEventListener("paste", (event) => {
      event.preventDefault();
      const text = event.clipboardData.getData("text").replace(/\s+/g, " ").slice(0, input.maxLength);
      input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
    });
    const label = tr("An XGID, a GNU Backgammon ID or an OGID");
    sheet(
      tr("Paste an ID"),
      form(({ id }) => openId(id), field(label, input), h("button.primary.large", {}, tr("Open it"))),
    );
    input.focus();
  }

  function openChosen() {
    const [file] = chooser.files;
    chooser.value = "";
    return file && openPhoto(file);
  }

  async function openPhoto(file) {
    if (file.size > PHOTO_MB * 1e6) throw new Error(tr("A photo may have {size} MB at most.", { size: PHOTO_MB }));
    toast(tr("Reading the photo…"));
    const read = await request("PUT", `position/photo?${new URLSearchParams({ name: file.name })}`, file);
    document.querySelector(".toast")?.remove();
    photo = URL.createObjectURL(file);
    begin({ ...read, photo });
  }

  function onPaste({ target, clipboardData }) {
    if (layout.hidden || target.closest?.("dialog, input[type=number]")) return;
    const [[file], text] = [clipboardData.files, clipboardData.getData("text").slice(0, 4000)];
    attempt(() => (text.trim() ? openId(text) : file && openPhoto(file)))();
  }

  // Showing it

  function edit(changes) {
    earlier.push(diagram);
    show({ ...diagram, ...changes });
  }

  function show(next) {
    [diagram, undo.disabled] = [next, !earlier.length];
    drawBoard([]);
    replace(scores, scoreboardOf(diagram));
    fields.show(diagram);
    useTool();
    redraw(checks, diagram.unsure && [diagram.photo, doubts()], () => diagram.unsure && photoCard());
    advice.hidden = Boolean(diagram.unsure);
    advice.ariaBusy = "true";
    asked++;
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS);
  }

  function drawBoard(arrows) {
    editor.show({ ...boardOfDiagram(diagram), arrows, unsure: diagram.unsure ?? [] });
  }

  function doubts() {
    const { position, unsure, doubtful_fit } = diagram;
    const off = (name, player) =>
      position[player][0] > 0 &&
      trn(
        "{count} of {name}’s checkers was not seen, and counts as borne off.",
        "{count} of {name}’s checkers were not seen, and count as borne off.",
        position[player][0],
        { name },
      );
    return [
      doubtful_fit && tr("The grid may not fit the photo. Check every one."),
      unsure.length > 0 && tr("Check the points that are marked with a question mark."),
      ...namesOf(diagram).map(off),
    ].filter(Boolean);
  }

  /** One miscounted point makes it another position, so there is no advice until a person has looked. */
  function photoCard() {
    const picture = () => h("img", { src: photo, alt: tr("Photo"), onerror: ({ target }) => target.remove() });
    const enlarge = () => sheet(tr("Photo"), picture()).classList.add("wide");
    return h(
      "section.call.photo-check",
      {},
      doubts().map((text) => h("p.doubt", {}, text)),
      h("p.small", {}, tr("Compare the board with the photo, and set who is on roll, the cube and the score.")),
      photo && diagram.photo === photo && button(picture(), enlarge, { kind: "evidence" }),
      button(tr("It is right"), () => edit({ unsure: null }), { kind: "primary", icon: "check" }),
    );
  }

  async function ask() {
    const [own, about, was] = [asked, diagram, location.hash];
    const answer = (...parts) => {
      if (own !== asked) return;
      replace(advice, h("h2.label", { translate: "no" }, "GNU Backgammon"), parts);
      advice.ariaBusy = "false";
    };
    try {
      const { xgid } = await post("position/ids", about);
      if (own !== asked || location.hash !== was) return; // a link has been followed meanwhile
      history.replaceState({ diagram }, "", about.unsure ? "#/position" : `#/position/${xgid}`);
      admit();
      if (about.unsure) return;
      if (about.position.some((side) => !side.slice(1).some(Boolean)))
        return answer(h("p.quiet", {}, tr("Put checkers of both colours on the board.")));
      const found = await post("position/hint", about);
      answer(ranking(found, namesOf(about)[about.turn], (moves) => own === asked && drawBoard(moves)));
    } catch (error) {
      if (own !== asked) return;
      admit(error);
      answer(h("p.refusal", {}, error.message));
    }
  }

  /** Shows the screen, or else why the table keeps it closed. */
  function admit(error) {
    layout.hidden = error?.status === 403;
    replace(notice, layout.hidden && closedNotice(error.message));
  }

  async function load() {
    if (!location.hash.startsWith("#/position")) return;
    const own = ++asked;
    const found = await addressed().catch((error) => error);
    if (own !== asked) return;
    if (found.status === 403) return admit(found);
    if (found instanceof Error) toast(found.message);
    // Another position in the place of one that cannot be opened could be taken for it.
    show(found instanceof Error ? EMPTY : found);
    clearTimeout(timer);
    ask();
  }

  /** The table is asked again whenever a match begins or ends, or its aids change. */
  function update({ live, helped }) {
    const now = live && !helped;
    if (now !== heard) load();
    heard = now;
  }

  const listening = new AbortController();
  addEventListener("paste", onPaste, { signal: listening.signal });
  addEventListener("hashchange", load, { signal: listening.signal });
  return {
    element: h(".position", {}, h("h1.unseen", {}, tr("Position")), notice, layout),
    update,
    close: () => (listening.abort(), clearTimeout(timer), asked++),
  };
}
