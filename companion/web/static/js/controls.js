// Sheets, toasts and form fields.

import { shown } from "./api.js";
import { h, replace, typeset } from "./dom.js";
import { icon } from "./icons.js";
import { tr } from "./language.js";

const DOUBLE_TAP = { ms: 350, sameMs: 500, pixels: 20 };

/**
 * The second of two quick taps presses neither the same button again nor whatever the first has brought under the
 * finger. Controls that are meant to be tapped in a row share a `data-again`.
 */
export function ignoreStrayTaps() {
  let last;
  const judge = (event) => {
    const control = event.target.closest("button, a");
    if (!control || !event.detail) return; // a key has no detail
    const { timeStamp, clientX, clientY } = event;
    const now = { control: control.dataset.again ?? control, timeStamp, clientX, clientY };
    const same = now.control === last?.control;
    const quick = last && timeStamp - last.timeStamp < (same ? DOUBLE_TAP.sameMs : DOUBLE_TAP.ms);
    const near = quick && Math.hypot(clientX - last.clientX, clientY - last.clientY) < DOUBLE_TAP.pixels;
    if (near && !(same && control.dataset.again)) {
      event.preventDefault();
      event.stopPropagation();
    } else last = now;
  };
  addEventListener("click", judge, true);
}

export function toast(text, isRefusal = false) {
  const refusal = isRefusal && document.querySelector("dialog[open] .refusal");
  if (refusal) {
    replace(refusal, typeset(text));
    return refusal.scrollIntoView({ block: "nearest" });
  }
  document.querySelector(".toast")?.remove();
  const note = h(".toast", { role: "alert" }, typeset(text));
  document.body.append(note);
  setTimeout(() => note.remove(), 3000 + 45 * text.length);
}

/** All at once, since the browser tells of a closed dialog only later, when the next key may have been pressed. */
function dismiss(dialog) {
  if (!dialog?.isConnected) return;
  dialog.close();
  dialog.remove();
  dialog.opener?.focus({ preventScroll: true });
}

export const closeSheet = () => dismiss(document.querySelector("dialog"));

/** A modal sheet. There is one at a time. */
export function sheet(title, ...children) {
  const opener = document.querySelector("dialog")?.opener ?? document.activeElement;
  closeSheet();
  const leave = () => dismiss(dialog);
  const ifOwn = (event) => event.target === dialog && leave();
  const dialog = h("dialog", { "aria-label": title, onclick: ifOwn, oncancel: ifOwn, onclose: leave });
  Object.assign(dialog, { opener, version: shown.state?.version });
  const close = h("button.plain.round", { type: "button", "aria-label": tr("Close"), onclick: leave }, icon("close"));
  replace(
    dialog,
    h(
      ".stack",
      { tabindex: -1, autofocus: true },
      h("header", {}, h("h2", {}, title), close),
      children,
      h("p.refusal", { role: "alert" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A handler that ignores a second tap while at work, closes its sheet when done, and says why if it is refused. */
export function attempt(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault?.();
    if (busy) return;
    busy = true;
    const [dialog, pressed] = [event?.target?.closest("dialog"), event?.target?.closest("button")];
    pressed?.setAttribute("aria-disabled", "true"); // unlike `disabled`, it keeps the keyboard's focus
    try {
      await work(event);
      dismiss(dialog);
    } catch (error) {
      toast(error.message, true);
    } finally {
      busy = false;
      pressed?.removeAttribute("aria-disabled");
    }
  };
}

/** button("Undo", work, {icon: "undo", kind: "primary"}) */
export function button(label, work, { icon: name, kind, ...attributes } = {}) {
  return h(
    kind ? `button.${kind}` : "button",
    { type: "button", onclick: attempt(work), ...attributes },
    name && icon(name),
    label,
  );
}

export const iconButton = (label, name, work, attributes) =>
  button(null, work, { icon: name, kind: "round", "aria-label": label, title: label, ...attributes });

/** A button with no frame, for a menu or a row of tools. */
export const item = (label, picture, work, attributes) =>
  button(label, work, { icon: picture, kind: "plain", ...attributes });

/** Buttons that share a row, or nothing if there are none. */
export const actions = (...buttons) => buttons.flat().some(Boolean) && h(".row.fill", {}, buttons);

export const cancel = () => button(tr("Cancel"), () => {});

export const confirm = (title, text, label, work) =>
  sheet(title, h("p.quiet", {}, text), actions(cancel(), button(label, work, { kind: "primary" })));

export const field = (label, control) => h("label.field", {}, h("span.label", {}, label), control);

export const numberInput = (name, value, min, max, required = true) =>
  h("input", { type: "number", inputmode: "numeric", name, value, min, max, required });

/** One of many, as [value, label] pairs. */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** One of a few, as [value, label] pairs. */
export const choices = (legend, name, options, chosen) =>
  h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h(
      ".choices",
      {},
      options.map(([value, label]) =>
        h(
          "label",
          {},
          h("input", { type: "radio", name, value: String(value), checked: value === chosen, required: true }),
          label,
        ),
      ),
    ),
  );

export const toggle = (label, name, checked, hint, onchange) =>
  h(
    "label.switch",
    {},
    h("span", {}, label, hint && h("small", {}, hint)),
    h("input", { type: "checkbox", role: "switch", name, checked, onchange }),
  );

/** `submit` gets the fields by name. */
export const form = (submit, ...children) =>
  h("form.stack", { onsubmit: attempt((event) => submit(Object.fromEntries(new FormData(event.target)))) }, children);
