// The first screen: is the board in view, who is playing, and for how long.

import { command, get, post } from "./api.js";
import { viewfinder } from "./camera.js";
import { takeBoardSheet } from "./commands.js";
import { button } from "./controls.js";
import { h, redraw, replace } from "./dom.js";
import { icon } from "./icons.js";
import { settingsForm } from "./settings.js";
import { lengthName, scoreName } from "./words.js";

const toTable = () => (location.hash = "#/");

export function setupScreen(state) {
  const camera = state.camera && viewfinder(state);
  const [shortcuts, players, casual] = [h(".shortcuts"), h(), h()];
  let last;
  const match = h(".stack", {}, h("h1", {}, "A new match"), players, casual);
  const element = h(camera ? ".setup.page.with-camera" : ".setup.page", {}, shortcuts, camera?.element, match);

  function shortcut(verb, picture, names, detail, work) {
    const words = h(
      "span.words",
      {},
      h("span.label", {}, `${verb} · ${detail}`),
      h("span.name", {}, `${names[0]} and ${names[1]}`),
    );
    return button([words, icon("next")], () => work().then(toTable), { icon: picture, kind: "shortcut" });
  }

  function update(next = state) {
    if (next.live && !state.live) toTable();
    state = next;
    const { offered, live } = state;
    redraw(shortcuts, [offered, last, live], () =>
      live
        ? h(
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
            last && shortcut("Rematch", "turn", last.players, lengthName(last.length), () => post("rematch")),
          ],
    );
    const sees = !live && (state.camera === "board" || state.sensors);
    redraw(
      casual,
      sees,
      () =>
        sees &&
        h(
          "p.quiet.small.casual",
          {},
          state.camera ? "Or just set up the checkers and throw. " : "",
          h("button.link", { type: "button", onclick: () => takeBoardSheet(state) }, "Start from the board as it lies"),
        ),
    );
  }

  get("remembered")
    .catch(() => ({ names: [] }))
    .then((remembered) => {
      last = remembered.settings;
      const settings = {
        ...state.settings,
        length: last?.length ?? (state.settings.length || 5),
        score: last ? [0, 0] : state.settings.score,
      };
      replace(
        players,
        settingsForm(
          settings,
          remembered.names,
          "Play",
          (chosen) => command("start_match", { settings: chosen }).then(toTable),
          ["dark", "light"],
        ),
      );
      update();
    });
  return { element, update, close: camera?.close };
}
