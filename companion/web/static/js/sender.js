// A worker that sends the camera's frames. It takes the next only when the last has arrived, so none ever queues.

import { Changes, CELL } from "./changes.js";

const FRAME_MS = 1000 / 12;
const STILL_MS = 250; // between two words that nothing has changed
const SETTLING_MS = 400; // after a change, for which those words are not spared: they tell the table that it has ended
const BAND = { ms: 1500, count: 8 }; // a still picture is renewed band by band, for changes too faint to notice
const LONGEST_SIDE = 1920;
const QUALITY = 0.85;
const PATIENCE_MS = 10000;
const RETRY_MS = 1000;

const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const hear = () => new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
const nextPicture = async () => (postMessage({ wants: true }), (await hear()).picture);

const changes = new Changes();
const canvas = new OffscreenCanvas(1, 1);
let [number, band, changedAt, paintedAt, sentAt] = [0, 0, 0, 0, 0];

/** The size at which a picture is sent: a whole number of cells. */
function sizeOf({ width, height }) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.floor((side * scale) / CELL) * CELL);
  return { width: across, height: down, scale };
}

function encode(picture, scale, { x, y, width, height }) {
  Object.assign(canvas, { width, height });
  const from = [x, y, width, height].map((pixels) => pixels / scale);
  canvas.getContext("2d", { alpha: false }).drawImage(picture, ...from, 0, 0, width, height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
}

async function send(picture, { frames, credentials }) {
  const [now, size] = [performance.now(), sizeOf(picture)];
  let part = changes.find(picture, size);
  if (part) changedAt = now;
  else if (now - paintedAt > BAND.ms) part = changes.band(band++ % BAND.count, BAND.count);
  else if (now - changedAt > SETTLING_MS && now - sentAt < STILL_MS) return;
  if (part) (paintedAt = now), changes.keep(part);
  sentAt = now;
  const whole = part?.width === size.width && part.height === size.height;
  const response = await fetch(`${frames}&number=${++number}${whole ? "" : `&x=${part?.x ?? 0}&y=${part?.y ?? 0}`}`, {
    method: "PUT",
    headers: credentials,
    body: part && (await encode(picture, size.scale, part)),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const { live, error, code } = await response.json();
  if (response.ok) return postMessage({ live });
  changes.forget();
  if (code === "whole_frame_needed") return;
  const problem = error[0].toUpperCase() + error.slice(1).replace(/\.?$/, ".");
  postMessage({ problem, shutOut: [403, 404].includes(response.status) });
  await rest(RETRY_MS);
}

async function run(table) {
  for (;;) {
    const due = performance.now() + FRAME_MS;
    const picture = await nextPicture();
    try {
      if (picture) await send(picture, table);
      else postMessage({ problem: "The camera gives no picture." }), await rest(STILL_MS);
    } catch {
      changes.forget();
      postMessage({ problem: "The table cannot be reached. Trying again." });
      await rest(RETRY_MS);
    } finally {
      picture?.close();
    }
    await rest(due - performance.now());
  }
}

hear().then(run);
