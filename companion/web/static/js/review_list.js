// The review's list, with its tabs for all the turns, those to check, and the changes that were made.

import { button } from "./controls.js";
import { h, redraw, typeset } from "./dom.js";
import { icon } from "./icons.js";
import { tr } from "./language.js";
import { turnLine } from "./scoreboard.js";
import { tookWords } from "./steps.js";
import { dotted, gameName, resultName, scoreName } from "./words.js";

export function changeList({ changes }, revert) {
  const row = ({ number, text }) =>
    h(
      "li.change",
      {},
      typeset(text),
      button(tr("Undo"), () => revert(number), { "aria-label": tr("Undo: {change}", { change: text }) }),
    );
  return changes.length > 0 && h("ol", {}, changes.map(row));
}

/** `go(index)` and `revert(number)` do what a line asks. `opened(toCheck)` hears of another tab. */
export function reviewList({ go, revert, opened }) {
  const [tabs, list] = [h(".tabs"), h("section.turns", { "aria-label": tr("The match’s plays") })];
  let [tab, lines] = ["all", []]; // a step's line is at the step's index
  let match, steps;

  function drawTabs() {
    const counts = { all: "", check: steps.filter((step) => step.check).length, changes: match.changes.length };
    const open = (name) => () => {
      tab = name;
      draw();
      opened(name === "check" && counts.check > 0);
    };
    redraw(tabs, [counts, tab], () =>
      Object.entries({ all: tr("All"), check: tr("To check"), changes: tr("Changes") }).map(([name, label]) =>
        button([label, counts[name] > 0 && h("b", {}, counts[name])], open(name), {
          kind: "plain",
          "aria-pressed": String(name === tab),
        }),
      ),
    );
  }

  function line(step, index) {
    const row = turnLine(step, match.players, match.played[step.game].seating.colours, () => go(index));
    const took = step.span?.took == null ? "" : h("span.took", {}, tookWords(step.span.took));
    row.firstChild.append(took, h("span.tick", { role: "img", "aria-label": tr("Checked") }, icon("check")));
    return row;
  }

  function section(game, index) {
    const own = lines.filter((line, at) => line && steps[at].game === index);
    return (
      own.length > 0 && [
        h("h2.label", {}, dotted(gameName(index + 1), scoreName(game.score), game.crawford && tr("Crawford"))),
        h("ol", {}, own),
        tab === "all" && game.result && h("p.result.small", {}, icon("cup"), resultName(game.result, match.players)),
      ]
    );
  }

  function draw() {
    drawTabs();
    redraw(list, [tab, match], () => {
      lines = steps.map((step, index) => (tab === "all" || (tab === "check" && step.check)) && line(step, index));
      const content = tab === "changes" ? changeList(match, revert) : lines.some(Boolean) && match.played.map(section);
      const nothing = tab === "check" ? tr("Nothing needs a look.") : tr("Nothing has been changed.");
      return content || h("p.quiet.small", {}, nothing);
    });
  }

  return {
    element: h(".listing", {}, tabs, list),
    show(now, itsSteps, withTabs) {
      [match, steps, tabs.hidden] = [now, itsSteps, !withTabs];
      draw();
    },
    point(step) {
      const current = lines[steps.indexOf(step)];
      for (const line of lines) if (line) line.firstChild.ariaCurrent = line === current ? "step" : null;
      if (current) list.scrollTo({ top: current.offsetTop - list.clientHeight / 2 });
    },
    tick(checked) {
      lines.forEach((line, at) => line && line.firstChild.classList.toggle("checked", checked.has(steps[at].number)));
    },
  };
}
