// The form for a match's names, length and settings.

import { choices, field, form, numberInput, select, toggle } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { chip } from "./pieces.js";
import { ENGINE_NAME, NAMELESS } from "./words.js";

const LENGTHS = [1, 3, 5, 7, 11];
const SWITCHES = ["cube", "crawford", "jacoby", "beavers", "silent", "aids", "clock", "backgammons", "hit_and_run", "engine_rolls", "tutor"];
const NUMBERS = ["auto_doubles", "delay", "reserve", "reserve_less", "strength"];
const STRENGTHS = ["Beginner", "Intermediate", "Advanced", "Expert", "World class"];
const PRESETS = {
  standard: { cube: true, opening: "play", backgammons: true, hit_and_run: true },
  tavla: { cube: false, opening: "afresh", backgammons: false, hit_and_run: false },
};
const TAGS = { Event: "Event", Round: "Round", Site: "Site", EventDate: "Date", Transcriber: "Transcriber" };

/** The header of the match's file. A new match is dated by the table, and no match's ID ever changes. */
function tagFields(tags, isNew) {
  const values = new Map(tags);
  const names = [...new Set([...Object.keys(TAGS), ...values.keys()])];
  const input = (name, value = values.get(name) ?? "") =>
    name === "EventDate" && /^(\d{4}\.\d\d\.\d\d)?$/.test(value)
      ? h("input", { type: "date", name: `tag ${name}`, value: value.replaceAll(".", "-") })
      : h("input", { name: `tag ${name}`, value, maxlength: 200, autocomplete: "off" });
  return names
    .filter((name) => name !== "Match ID" && !(isNew && name === "EventDate"))
    .map((name) => field(Object.hasOwn(TAGS, name) ? TAGS[name] : name, input(name)));
}

function readTags(fields, tags) {
  const values = new Map(tags);
  for (const [key, value] of Object.entries(fields)) {
    if (key === "tag EventDate") values.set("EventDate", value.trim().replaceAll("-", "."));
    else if (key.startsWith("tag ")) values.set(key.slice(4), value.trim());
  }
  return [...values].filter(([, value]) => value);
}

/** The form's `settings()` gives what it holds at any time. `colours` are given for a match that has yet to begin. */
export function settingsForm(settings, knownNames, label, save, colours) {
  const name = (player) =>
    field(
      colours ? [chip(colours[player]), `${NAMELESS[player]} checkers`] : `${player ? "Second" : "First"} player`,
      h("input", {
        name: `name${player}`,
        value: NAMELESS.includes(settings.players[player]) ? "" : settings.players[player],
        placeholder: NAMELESS[player],
        maxlength: 100,
        dir: "auto",
        list: "known-names",
        autocomplete: "off",
        autocapitalize: "words",
        spellcheck: "false",
        onfocus: (event) => event.target.select(),
      }),
    );
  const usual = settings.length === 0 || LENGTHS.includes(settings.length);
  const other = field("Points", numberInput("points", usual ? 9 : settings.length, 1, 999));
  const forMatch = toggle("Crawford rule", "crawford", settings.crawford);
  const forMoney = h(
    "",
    {},
    toggle("Jacoby rule", "jacoby", settings.jacoby),
    toggle("Beavers", "beavers", settings.beavers),
    field("Automatic doubles, at most", numberInput("auto_doubles", settings.auto_doubles, 0, 6, false)),
  );
  const seconds = (label, hint, name) =>
    h("label.switch", {}, h("span", {}, label, h("small", {}, hint)), numberInput(name, settings[name], 0, 86400));
  const times = h(
    "",
    {},
    seconds("Delay", "Free seconds for each move", "delay"),
    seconds("Reserve", "Seconds for each point of the length", "reserve"),
    seconds("Less", "Seconds off for each point already won", "reserve_less"),
  );
  const clock = h("", {}, toggle("Clock", "clock", settings.clock, "With simple delay"), times);
  const presets = choices("Game", "preset", [
    ["standard", "Backgammon"],
    ["tavla", "Tavla"],
  ]);
  const tavla = h("p.quiet.small", {}, "No cube, no backgammons, no hit and run. The starter throws afresh.");
  presets.append(tavla);
  presets.querySelectorAll("input").forEach((input) => (input.required = false));
  presets.addEventListener("input", ({ target }) => {
    for (const [name, value] of Object.entries(PRESETS[target.value])) {
      element.elements[name][typeof value === "boolean" ? "checked" : "value"] = value;
    }
  });
  const opponent = choices(
    "Against",
    "engine",
    [
      [false, "A person"],
      [true, "GNU Backgammon"],
    ],
    settings.engine,
  );
  let person = settings.engine ? "" : null; // the second name, kept while the engine has that seat
  opponent.addEventListener("input", ({ target }) => {
    const second = element.elements.name1;
    if (target.value === "true") [person, second.value] = [second.value, ENGINE_NAME];
    else if (second.value === ENGINE_NAME) second.value = person ?? "";
  });
  const strengths = STRENGTHS.map((text, n) => [n + 1, text]);
  const forEngine = h(
    "",
    {},
    field("Its strength", select({ name: "strength" }, strengths, settings.strength)),
    toggle("The table rolls for it", "engine_rolls", settings.engine_rolls, "Otherwise you throw for both"),
  );
  const tutor = toggle("Tutor", "tutor", settings.tutor, "Stops at a blunder, with the better play");
  const element = form(
    (fields) => save(read(fields, settings)),
    h(".pair.names", {}, name(0), name(1)),
    h(
      "datalist",
      { id: "known-names" },
      knownNames.map((known) => h("option", { value: known })),
    ),
    choices(
      "Length",
      "length",
      [...LENGTHS.map((length) => [length, length]), ["other", "Other"], [0, "Money"]],
      usual ? settings.length : "other",
    ),
    other,
    presets,
    opponent,
    h("", {}, forEngine, tutor, clock),
    h(
      "details",
      {},
      h("summary", {}, icon("next"), "Rules of the table"),
      h(
        ".stack",
        {},
        h("", {}, toggle("Doubling cube", "cube", settings.cube), forMatch, forMoney),
        h(
          "",
          {},
          toggle("A backgammon counts three", "backgammons", settings.backgammons, "Otherwise two, like a gammon"),
          toggle("Hit and run at home", "hit_and_run", settings.hit_and_run, "Otherwise the hitter stays for that turn"),
        ),
        choices(
          "The starter",
          "opening",
          [
            ["play", "Plays those dice"],
            ["afresh", "Throws afresh"],
          ],
          settings.opening,
        ),
        choices(
          "A die flat on a checker",
          "on_checker",
          [
            ["void", "Is void"],
            ["valid", "Counts"],
          ],
          settings.on_checker,
        ),
        choices(
          "Dice must land",
          "landing",
          [
            ["anywhere", "Anywhere"],
            ["right_half", "In the right half"],
          ],
          settings.landing,
        ),
        h(
          ".pair",
          {},
          [0, 1].map((player) =>
            field(
              `Starting score, ${colours ? colours[player] : player ? "second" : "first"}`,
              numberInput(`score${player}`, settings.score[player], 0, 999999, false),
            ),
          ),
        ),
        h(
          "",
          {},
          toggle("Silent mode", "silent", settings.silent, "Only the director is told of faults"),
          toggle("Aids", "aids", settings.aids, "Pip counts, hints, legal plays and the tutor"),
        ),
      ),
    ),
    h(
      "details",
      {},
      h("summary", {}, icon("next"), "Event and header"),
      h(".pair", {}, tagFields(settings.tags, Boolean(colours))),
    ),
    h("button.primary.large.in-reach", {}, label),
  );
  element.settings = () => read(Object.fromEntries(new FormData(element)), settings);
  const fit = () => {
    const length = element.querySelector("[name=length]:checked").value;
    const [now, money] = [element.settings(), length === "0"];
    [other.hidden, forMatch.hidden, forMoney.hidden] = [length !== "other", money || !now.cube, !money || !now.cube];
    [clock.hidden, times.hidden] = [money, !now.clock];
    [forEngine.hidden, tutor.hidden] = [!now.engine, now.silent || !(now.engine || now.aids)];
    for (const input of presets.querySelectorAll("input")) {
      input.checked = Object.entries(PRESETS[input.value]).every(([name, value]) => now[name] === value);
    }
    other.querySelector("input").disabled = other.hidden;
    tavla.hidden = element.elements.preset.value !== "tavla";
  };
  element.addEventListener("change", fit);
  element.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);
  fit();
  return element;
}

function read(fields, settings) {
  return {
    ...settings,
    ...Object.fromEntries(SWITCHES.map((name) => [name, name in fields])),
    ...Object.fromEntries(NUMBERS.map((name) => [name, Number(fields[name])])),
    players: NAMELESS.map((nameless, player) => fields[`name${player}`].trim() || nameless),
    length: Number(fields.length === "other" ? fields.points : fields.length),
    score: [Number(fields.score0), Number(fields.score1)],
    engine: fields.engine === "true",
    opening: fields.opening,
    on_checker: fields.on_checker,
    landing: fields.landing,
    tags: readTags(fields, settings.tags),
  };
}
