// A match's video. Its files play as one, on the recording's clock, and a file that this browser cannot play is copied.

import { address, post } from "./api.js";
import { button, field, form, iconButton, select } from "./controls.js";
import { h, preferences, redraw, replace, svg } from "./dom.js";
import { icon } from "./icons.js";
import { locale, tr } from "./language.js";
import { pastThinking } from "./moments.js";
import { clockTime } from "./words.js";

export const SPEEDS = [0.5, 1, 1.5, 2, 3, 4];
export const speedName = (speed) => `${speed.toLocaleString(locale)}×`;
export const chosenSpeed = () => SPEEDS.find((speed) => speed === preferences.get("speed")) ?? 1;

const TICK_MS = 30;
const NEAR_START = 0.8;
const ASK_MS = 700;
const within = (value, least, most) => Math.min(Math.max(value, least), most);
const endOf = (part) => part.start + part.seconds * part.slowed;

export class VideoPlayer {
  /** `onTime(t, leads)` hears each move, and whether the board is to follow. `onStale` asks for a new `load`. */
  constructor(id, { onTime, onStale }) {
    Object.assign(this, { path: `matches/${id}/video`, onTime, onStale });
    Object.assign(this, { t: 0, playing: false, until: null, index: null, unplayable: new Set() });
    this.video = h("video", {
      playsinline: true,
      preload: "auto",
      "aria-label": tr("The match’s video"),
      onloadedmetadata: () => this.opened(),
      onerror: () => this.failed(),
      onseeking: () => this.screen.classList.add("seeking"),
      onseeked: () => this.screen.classList.remove("seeking"),
      onemptied: () => this.screen.classList.remove("seeking"),
      onended: () => this.goOn(),
      onpause: () => this.video.readyState && this.video.paused && !this.video.ended && this.playing && this.pause(),
      onclick: () => this.toggle(),
    });
    this.video.muted = !preferences.get("videoSound", false);
    [this.notice, this.options] = [h(".video-notice", { hidden: true }), h(".video-options")];
    this.screen = h(".video-screen", {}, this.video, this.notice);
    [this.playButton, this.clock] = [h(), h("span.small.quiet.video-clock")];
    this.marks = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
    this.slider = h("input", {
      type: "range",
      step: 0.1,
      "aria-label": tr("Time in the video"),
      oninput: () => this.scrub(this.slider.valueAsNumber),
      onpointerup: () => this.slider.blur(), // the arrows go back to stepping through the turns
    });
    this.speeds = select(
      { "aria-label": tr("Speed"), onchange: () => (this.setSpeed(Number(this.speeds.value)), this.speeds.blur()) },
      SPEEDS.map((speed) => [speed, speedName(speed)]),
      chosenSpeed(),
    );
    const timeline = h(".timeline", {}, this.marks, this.slider);
    this.controls = h(".video-controls", {}, this.playButton, timeline, this.clock, this.speeds, this.options);
    this.resizing = new ResizeObserver(() => this.frame());
    this.resizing.observe(this.screen);
  }

  /** Takes the server's account of the video. What is playing goes on, unless its files have changed. */
  load(about) {
    const files = (one) => JSON.stringify(one?.parts.map(({ name, size, found }) => [name, size, found]));
    if (files(about) !== files(this.about)) this.index = null;
    this.about = about;
    this.length = endOf(about.parts.at(-1));
    this.slider.max = this.length;
    this.marks.setAttribute("viewBox", `0 0 ${this.length} 1`);
    if (this.index == null) this.seek(this.t);
    this.drawButtons();
  }

  get part() {
    return this.about.parts[this.index];
  }

  /** `marks` are {from, to, kind}. */
  mark(marks) {
    const bar = ({ from, to, kind }) =>
      svg("rect", { class: kind, x: from, width: Math.max((to - from) * 0.85, this.length / 600), height: 1 });
    redraw(this.marks, marks, () => marks.map(bar));
  }

  // Moving about

  /** Stands still at this time. */
  show(t) {
    this.pause();
    this.seek(t);
  }

  /** Plays from one time to another, and jumps over the stretches in which nothing moves. */
  playClip(start, end) {
    this.until = Math.min(end, this.length);
    // One turn mostly ends where the next begins, and a seek would only hold it up.
    if (!(this.t >= start && this.t < Math.min(start + NEAR_START, end - NEAR_START))) this.seek(start);
    this.play();
  }

  scrub(t) {
    this.until = null;
    this.seek(t, true);
  }

  nudge(seconds) {
    this.pause();
    this.seek(this.t + seconds * this.part.slowed, true);
  }

  toggle() {
    const { until } = this;
    if (this.playing) return (this.pause(), void (this.until = until)); // a clip goes on as a clip
    if (this.t >= this.length - 0.2) this.seek(0, true);
    this.play();
  }

  play() {
    this.playing = true;
    this.timer ??= setInterval(() => this.tick(), TICK_MS);
    if (this.video.readyState) this.video.play().catch((error) => error.name === "NotAllowedError" && this.pause());
    this.drawButtons();
  }

  pause() {
    clearInterval(this.timer);
    Object.assign(this, { playing: false, until: null, timer: null });
    this.video.pause();
    this.drawButtons();
  }

  seek(t, leads = false) {
    const { parts } = this.about;
    this.t = within(t, 0, this.length);
    const index = Math.max(
      parts.findLastIndex((part) => part.start <= this.t),
      0,
    );
    if (index !== this.index) this.open(index);
    else if (this.video.readyState) this.video.currentTime = (this.t - this.part.start) / this.part.slowed;
    this.tell(leads);
  }

  tick() {
    const { video, part, until } = this;
    if (!video.readyState || video.seeking) return;
    this.t = part.start + video.currentTime * part.slowed;
    const later = until != null && pastThinking(this.about.pauses, this.t, chosenSpeed());
    if (until != null && Math.max(this.t, later || 0) >= until) {
      this.pause();
      if (later || this.t > until + 0.5)
        this.seek(until); // a tab in the background overshoots
      else this.tell(false);
    } else if (later) this.seek(later);
    else this.tell(until == null);
  }

  /** One file has ended. */
  goOn() {
    const next = this.about.parts[this.index + 1];
    const leads = this.until == null;
    if (!this.playing) return;
    if (next) return this.seek(next.start, leads);
    this.t = this.length;
    this.pause();
    this.tell(leads);
  }

  tell(leads) {
    const [{ t }, { slowed }] = [this, this.part];
    this.slider.value = t;
    this.slider.ariaValueText = clockTime(t / slowed);
    this.clock.textContent = `${clockTime(t / slowed)} / ${clockTime(this.length / slowed)}`;
    if (this.boardAt(t) !== this.framed) this.frame();
    this.onTime(t, leads);
  }

  setSpeed(speed) {
    preferences.set("speed", speed);
    this.speeds.value = speed;
    this.video.playbackRate = within(speed / this.part.slowed, 1 / 16, 16); // a time-lapse plays at the game's pace
  }

  changeSpeed(by) {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(chosenSpeed()) + by] ?? chosenSpeed());
  }

  // The files

  open(index) {
    clearTimeout(this.asking);
    this.index = index;
    const { found, copied } = this.part;
    this.fromCopy = !found || this.unplayable.has(index);
    this.say();
    if (!this.fromCopy || copied) {
      this.video.src = address(`${this.path}/${index}${this.fromCopy ? "/copy" : ""}`);
      return;
    }
    this.video.removeAttribute("src");
    this.video.load();
    if (found) this.askForCopy();
    else this.sayMissing();
  }

  opened() {
    if (!this.video.videoWidth) return this.failed(); // the browser knows only its sound
    this.setSpeed(chosenSpeed());
    this.frame();
    this.seek(this.t);
    if (this.playing) this.play();
  }

  failed() {
    if (this.video.error?.code === MediaError.MEDIA_ERR_NETWORK)
      return this.sayFailed(tr("The table cannot be reached."));
    if (this.fromCopy) return this.sayFailed(tr("This video cannot be played."));
    this.unplayable.add(this.index);
    this.open(this.index);
  }

  async askForCopy() {
    const { index } = this;
    const report = await post(`${this.path}/${index}/copy`).catch((error) => ({ error: error.message, ...error }));
    if (index !== this.index) return;
    if (report.status === 404) this.onStale();
    if (report.error) return this.sayFailed(report.error);
    if (report.state === "done") return ((this.part.copied = true), this.open(index));
    const making = tr("This browser cannot play the video as it is, so a small copy is being made.");
    const waiting = report.state === "waiting" && tr("The copy is not made while a match is being played.");
    const bar = h("progress", { value: report.done, "aria-label": making });
    this.say(h("p", {}, making), bar, waiting && h("p.quiet", {}, waiting));
    clearTimeout(this.asking);
    this.asking = setTimeout(() => this.askForCopy(), ASK_MS);
  }

  say(...content) {
    this.notice.hidden = !content.length;
    replace(this.notice, content);
  }

  sayFailed(text) {
    const again = () => (this.unplayable.delete(this.index), this.open(this.index));
    this.say(icon("warning"), h("p", {}, text), button(tr("Try again"), again));
  }

  /** Only the director is told where a file was, and may search the table's disk. */
  sayMissing() {
    const { name, path } = this.part;
    const search = (fields) => post(`${this.path}/search`, fields).then(this.onStale);
    const place = h("input", { name: "path", required: true, placeholder: path, autocomplete: "off", translate: "no" });
    this.say(
      h("p", {}, tr("{file} is no longer where it was.", { file: name })),
      path
        ? form(search, field(tr("The folder that it is in now"), place), h("button.primary", {}, tr("Find it")))
        : h("p.quiet", {}, tr("The director can say where it is now.")),
    );
  }

  // The picture

  boardAt(t) {
    const { throws } = this.about;
    return preferences.get("zoomed", true) ? (throws.findLast((one) => one.t <= t) ?? throws[0])?.board : null;
  }

  /** Fills the screen with the board, or with the whole picture. */
  frame() {
    const [{ videoWidth, videoHeight, style }, { clientWidth, clientHeight }] = [this.video, this.screen];
    if (!videoWidth) return;
    this.framed = this.boardAt(this.t);
    const [left, top, right, bottom] = this.framed ?? [0, 0, 1, 1];
    const scale = Math.min(clientWidth / videoWidth / (right - left), clientHeight / videoHeight / (bottom - top));
    const [width, height] = [videoWidth * scale, videoHeight * scale];
    const offset = (room, size, middle) =>
      size <= room ? (room - size) / 2 : within(room / 2 - middle * size, room - size, 0);
    Object.assign(style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${offset(clientWidth, width, (left + right) / 2)}px`,
      top: `${offset(clientHeight, height, (top + bottom) / 2)}px`,
    });
  }

  toggleZoom() {
    preferences.set("zoomed", !preferences.get("zoomed", true));
    this.frame();
    this.drawButtons();
  }

  drawButtons() {
    const { playing, video } = this;
    const zoomed = preferences.get("zoomed", true);
    const pressed = (is) => ({ kind: "round.plain", "aria-pressed": String(is) });
    const toggleSound = () => {
      preferences.set("videoSound", !(video.muted = !video.muted));
      this.drawButtons();
    };
    redraw(this.playButton, playing, () =>
      iconButton(
        playing ? tr("Pause the video") : tr("Play the video"),
        playing ? "pause" : "play",
        () => this.toggle(),
        {
          "data-again": "play",
        },
      ),
    );
    redraw(this.options, [zoomed, video.muted], () => [
      iconButton(tr("Sound"), video.muted ? "mute" : "sound", toggleSound, pressed(!video.muted)),
      iconButton(tr("Show the whole picture"), "full", () => this.toggleZoom(), pressed(!zoomed)),
    ]);
  }

  close() {
    this.pause();
    clearTimeout(this.asking);
    this.resizing.disconnect();
    this.index = null;
    this.video.removeAttribute("src"); // or the browser would go on holding a connection
    this.video.load();
  }
}
