// The camera's picture, with the board's fit drawn on it and corners that can be moved.

import { get, getPicture, post } from "./api.js";
import { attempt, button, toast } from "./controls.js";
import { h, redraw, svg } from "./dom.js";
import { icon } from "./icons.js";
import { cameraOffer } from "./invite.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** On the page that is the camera, the picture is its own `video`. `every` gives the milliseconds between two fits. */
export function viewfinder(state, { video, path = "camera", every = () => 700 } = {}) {
  const thing = state.camera === "tray" ? "tray" : "board";
  const picture = video ?? h("img", { alt: "What the camera sees", hidden: true, draggable: "false" });
  const [outline, quad] = [svg("path", { class: "outline" }), svg("polygon", { class: "quad" })];
  const drawing = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" }, outline, quad);
  const handles = [0, 1, 2, 3].map(handle);
  const frame = h(".viewfinder", {}, icon("camera"), picture, drawing, handles);
  const verdict = h(".verdict", { role: "status" });
  const keep = button("Keep this fit", () =>
    post("camera/profile").then(() => toast("The fit is kept for next time.")),
  );
  const element = h(
    "section.stack.camera",
    { "aria-label": "Camera" },
    frame,
    h(
      ".under",
      {},
      verdict,
      h(
        ".row",
        {},
        button("Search again", () => send(null)),
        !video && keep,
      ),
    ),
  );
  let fit,
    corners,
    held = false,
    edits = 0,
    open = true,
    nudged;

  function handle(index) {
    const move = (x, y) => {
      held = true;
      corners[index] = [x, y].map((value, axis) =>
        Math.round(Math.min(Math.max(value, -0.02 * fit.size[axis]), 1.02 * fit.size[axis])),
      );
      draw();
    };
    const settle = attempt(() => send(corners));
    let grip = null; // where the finger is from the corner, which it would otherwise hide
    return h(
      "button.corner",
      {
        type: "button",
        hidden: true,
        "aria-label": `Corner ${index + 1}: drag it, or use the arrow keys`,
        onpointerdown(event) {
          const box = event.currentTarget.getBoundingClientRect();
          grip = [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
          event.currentTarget.setPointerCapture(event.pointerId);
        },
        onpointermove(event) {
          const box = frame.getBoundingClientRect();
          if (grip)
            move(
              ((event.clientX - grip[0] - box.left) / box.width) * fit.size[0],
              ((event.clientY - grip[1] - box.top) / box.height) * fit.size[1],
            );
        },
        onlostpointercapture() {
          grip = null;
          if (held) settle();
        },
        onkeydown(event) {
          if (!(event.key in NUDGES)) return;
          event.preventDefault();
          const step = (event.shiftKey ? 10 : 1) * Math.ceil(fit.size[0] / 400);
          move(...corners[index].map((value, axis) => value + step * NUDGES[event.key][axis]));
          clearTimeout(nudged);
          nudged = setTimeout(settle, 600);
        },
      },
      h("span", {}, index + 1),
    );
  }

  async function send(wanted) {
    edits++;
    try {
      const answer = await post(`${path}/corners`, { corners: wanted });
      held = false;
      take(answer);
    } finally {
      held = false;
      edits++;
    }
  }

  function take(next) {
    // Corners that were placed by hand and found nothing stay where they are, for the next one to be moved.
    const [width, height] = next.size ?? [];
    const guess = [
      [0.2, 0.2],
      [0.8, 0.2],
      [0.8, 0.8],
      [0.2, 0.8],
    ].map(([x, y]) => [x * width, y * height]);
    if (!held) corners = next.size && (next.corners ?? (String(fit?.size) === String(next.size) ? corners : guess));
    fit = next;
    draw();
  }

  function draw() {
    const found = Boolean(fit.corners);
    keep.disabled = !found;
    frame.classList.toggle("blind", !fit.size);
    const problems = !fit.size
      ? [video ? "The table has no picture yet." : "The camera gives no picture."]
      : found
        ? fit.problems
        : [`No ${thing} found yet. Bring all of it into view, or drag the four rings to its inner corners.`];
    redraw(verdict, problems, () =>
      problems.length
        ? problems.map((text) => h("p.problem", {}, icon("warning"), text))
        : h("p", {}, icon("check"), `The ${thing} is in clear view.`),
    );
    handles.forEach((ring) => (ring.hidden = !corners));
    if (!corners) return;
    frame.style.setProperty("--shape", fit.size[0] / fit.size[1]);
    drawing.setAttribute("viewBox", `0 0 ${fit.size.join(" ")}`);
    outline.setAttribute("d", held ? "" : fit.outline.map((line) => `M${line.join("L")}`).join(""));
    quad.setAttribute("points", corners.join(" "));
    handles.forEach((ring, i) => {
      [ring.style.left, ring.style.top] = corners[i].map(
        (value, axis) => `${Math.min(Math.max(value / fit.size[axis], -0.02), 1.02) * 100}%`,
      );
    });
  }

  async function keepOn(ms, work) {
    while (open) await Promise.all([document.hidden || work().catch(() => {}), rest(ms())]);
  }
  keepOn(every, async () => {
    const before = edits;
    const next = await get(path);
    if (before === edits) take(next);
  });
  async function loadPicture() {
    const old = picture.src;
    picture.src = URL.createObjectURL(await getPicture("camera/picture"));
    picture.hidden = false;
    await picture.decode().finally(() => URL.revokeObjectURL(old));
  }
  if (!video) keepOn(() => 250, loadPicture);
  return { element, close: () => (open = false) };
}

export function cameraScreen(state) {
  const { element, close } = viewfinder(state);
  return {
    close,
    element: h(
      ".page",
      {},
      h(".row.spread", {}, h("h1", {}, "Camera"), h("a.button.primary", { href: "#/" }, "Done")),
      element,
      cameraOffer(),
    ),
  };
}
