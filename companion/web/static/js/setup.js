// The first screen: is the board in view, who is playing, and for how long.

import { command, get, post } from "./api.js";
import { Board } from "./board.js";
import { viewfinder } from "./camera.js";
import { takeBoardSheet } from "./commands.js";
import { button } from "./controls.js";
import { h, preferences, redraw, replace } from "./dom.js";
import { icon } from "./icons.js";
import { cameraOffer } from "./invite.js";
import { boardOf } from "./scoreboard.js";
import { settingsForm } from "./settings.js";
import { byHand, lengthName, scoreName } from "./words.js";

const TYPING_MS = 4000; // since the last key, for which the form is not taken away
const OWN_TAGS = ["Match ID", "EventDate", "EventTime"];
const toTable = () => (location.hash = "#/");

export function setupScreen(state) {
  const camera = state.camera && viewfinder(state);
  const [shortcuts, players, casual] = [h(".shortcuts"), h(), h()];
  const [board, advice] = [new Board(), h("p.trouble", { role: "alert" })];
  const wrong = h(".stack.wrong", { hidden: true }, advice, board.element);
  const match = h(".stack", {}, h("h1", {}, "A new match"), players, casual, cameraOffer());
  const beside = h(".stack", { hidden: !camera }, wrong, camera?.element);
  const element = h(camera ? ".setup.page.with-camera" : ".setup.page", {}, shortcuts, beside, match);
  let last, form, typedAt, begun, starting;
  let [sending, sent] = [Promise.resolve(), []];

  /** The table hears of each change at once, since an opening throw may begin the match at any moment. */
  function prepare() {
    sending = sending.then(() => {
      if (!form?.matches(":valid") || (state.live && !begun)) return;
      const settings = form.settings();
      sent.push(JSON.stringify(settings.players));
      return post("commands", { type: begun ? "change_settings" : "prepare", settings }).catch(() => {});
    });
    return sending;
  }

  function typed() {
    typedAt = performance.now();
    history.replaceState(null, "", "#/setup");
    prepare();
  }

  /** A match that began with this form's names is this form's, and gets the rest of what is typed. */
  function matchBegan() {
    begun = sent.includes(JSON.stringify(state.settings.players)) && !starting;
    if (begun && JSON.stringify(form.settings()) !== JSON.stringify(state.settings)) prepare();
    leaveUnlessTyping();
  }

  function leaveUnlessTyping() {
    const typing = document.activeElement.matches("input:not([type])") && performance.now() - typedAt < TYPING_MS;
    if (begun && typing) setTimeout(leaveUnlessTyping, 500);
    else if (element.isConnected) toTable();
  }

  async function play(settings) {
    starting = true;
    try {
      await sending;
      await command(begun ? "change_settings" : "start_match", { settings }).then(toTable);
    } finally {
      starting = false;
    }
  }

  function shortcut(verb, picture, names, detail, work) {
    const words = h(
      "span.words",
      {},
      h("span.label", {}, `${verb} · ${detail}`),
      h("span.name", {}, `${names[0]} and ${names[1]}`),
    );
    const start = () => ((sent = []), work().then(toTable));
    return button([words, icon("next")], start, { icon: picture, kind: "shortcut" });
  }

  function update(next = state) {
    const began = next.live && !state.live;
    const changed = JSON.stringify(next.settings) !== JSON.stringify(state.settings);
    state = next;
    if (began) matchBegan();
    // A pairing from the hub, or another phone, has named the players.
    else if (changed && form && !state.live && !sent.includes(JSON.stringify(state.settings.players))) fill();
    const { offered, live, alert } = state;
    wrong.hidden = alert?.kind !== "set_up";
    beside.hidden = !camera && wrong.hidden;
    if (!wrong.hidden) {
      replace(advice, icon("warning"), alert.text);
      board.show({ ...boardOf(state), turned: preferences.get("turned", false) });
    }
    redraw(shortcuts, [offered, last, live, begun], () =>
      live
        ? !begun &&
          h(
            "p.trouble",
            {},
            icon("warning"),
            h(
              "span",
              {},
              "A match is ",
              h("a", { href: "#/" }, "under way"),
              ". Starting another leaves it as it stands.",
            ),
          )
        : [
            offered &&
              shortcut(
                "Resume",
                "play",
                offered.players,
                `${scoreName(offered.score)}${offered.length ? ` to ${offered.length}` : ""}`,
                () => post(`matches/${offered.id}/resume`),
              ),
            last &&
              shortcut("Rematch", "turn", last.players, lengthName(last.length), () =>
                command("start_match", { settings: last }),
              ),
          ],
    );
    const sees = !live && !byHand(state).checkers;
    redraw(
      casual,
      sees,
      () =>
        sees &&
        h(
          "p.quiet.small.casual",
          {},
          state.camera ? "Or just set up the checkers and throw. " : "",
          button("Start from the board as it lies", () => prepare().then(() => takeBoardSheet(state)), { kind: "link" }),
        ),
    );
  }

  const fill = () => get("remembered")
    .catch(() => ({ names: [] }))
    .then((remembered) => {
      last = remembered.settings;
      const settings = {
        ...state.settings,
        score: state.live || state.over ? [0, 0] : state.settings.score,
        tags: state.settings.tags.filter(([name]) => !OWN_TAGS.includes(name)),
      };
      form = settingsForm(settings, remembered.names, "Play", play, ["dark", "light"]);
      form.addEventListener("input", typed);
      replace(players, form);
      update();
    });
  fill();
  return { element, update, close: camera?.close };
}
