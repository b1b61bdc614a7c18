// Sends changes to the server, and shows whether they are saved.

import { all, one, refusalOf } from "./dom.js";
import { fetchPage, main, refresh, show } from "./page.js";
import { requireName } from "./settings.js";

/** @typedef {Record<string, string | number | undefined>} Action */
/** @typedef {{request: string, seen: unknown, action: Action, form?: HTMLFormElement}} Change */
/** @typedef {{id: string, text: string | null, student: {name: string, href: string} | null}} Receipt */

const PATIENCE_MS = 20_000;
const CONFLICT = 409;
const INVALID = 422;

const state = one("#saved", HTMLElement);
const alert = one("#alert", HTMLElement);

/** @type {Change | undefined} A change that the server has not answered. It is sent again before anything else. */
let unanswered;
/** @type {HTMLFormElement | undefined} A form that was refused. Only the marker may send it again. */
let refused;
let isSending = false;
let hasSaved = false;

/** @param {ParentNode} form */
function fieldsOf(form) {
  return [...all("input", HTMLInputElement, form), ...all("textarea", HTMLTextAreaElement, form)];
}

/** The forms with text that is not saved. A line's number alone is nothing to save. */
function editedForms() {
  const forms = all("form[data-action]", HTMLFormElement);
  return forms.filter((form) => fieldsOf(form).some((field) => field.name !== "line" && field.value !== field.defaultValue));
}

export function hasUnsaved() {
  return isSending || unanswered !== undefined || editedForms().length > 0;
}

export function showState() {
  const text = isSending ? "Saving…" : hasUnsaved() ? "Not saved" : hasSaved ? "Saved" : "";
  if (state.textContent !== text) state.textContent = text;
  state.className = text && `badge ${text === "Saved" ? "passed" : "partial"}`;
}

/** @param {string} message */
export function showProblem(message) {
  one("span", HTMLElement, alert).textContent = message;
  one("#retry", HTMLElement).hidden = unanswered === undefined;
  one("#discard", HTMLElement).textContent = hasUnsaved() ? "Discard my change" : "Close";
  alert.hidden = message === "";
  showState();
}

/** Forgets everything that is not saved. */
export function discard() {
  for (const form of editedForms()) form.reset();
  unanswered = refused = undefined;
  showProblem("");
}

/**
 * Sends the action of a button or a form, and shows the page as it then is. Throws unless it was saved.
 * @param {HTMLElement} source
 */
export async function save(source) {
  if (!requireName()) throw new Error("Not saved: give your name first.");
  await sendAgain();
  const form = source instanceof HTMLFormElement ? source : undefined;
  const forms = editedForms().filter((other) => other !== form);
  if (refused && forms.includes(refused)) {
    throw new Error("Your change is not saved. Press Enter in it to save it, or Esc to discard it.");
  }
  for (const other of forms) await send(changeOf(other));
  // The page must show those changes before the server lets it make another to the same mark.
  if (forms.length > 0 && !form) await refresh();
  if (!source.dataset.action) return;
  const receipt = await send(changeOf(source));
  await (source.dataset.action === "undo" ? showUndone(receipt) : refresh());
}

/**
 * Says what an undo did. A marker who has moved on is taken back to that student, to mark again.
 * @param {Receipt} receipt
 */
async function showUndone({ text, student }) {
  const isElsewhere = student && main().matches(".marking") && !location.pathname.endsWith(student.href);
  show(await fetchPage(isElsewhere ? student.href : location.href));
  showNotice([student?.name, text].filter(Boolean).join(" · "));
}

/** @param {string} message */
export function showNotice(message) {
  one("#notice", HTMLElement).textContent = message;
}

/** Saves what the marker has typed, before the page changes. */
export async function saveTyped() {
  if (hasUnsaved()) await save(document.body);
}

/** Sends the change that the server did not answer, if there is one. */
export async function sendAgain() {
  if (!unanswered) return;
  await send(unanswered);
  if (!hasUnsaved()) await refresh();
}

/**
 * @param {HTMLElement} source
 * @returns {Change}
 */
function changeOf(source) {
  const form = source instanceof HTMLFormElement ? source : undefined;
  /** @type {Action} */
  const action = { student: document.querySelector("#student-id")?.getAttribute("value") ?? undefined, ...source.dataset };
  for (const [name, value] of form ? new FormData(form) : []) action[name] = name === "line" ? Number(value) : String(value);
  return { request: newRequestId(), seen: JSON.parse(main().dataset.seen ?? "null"), action, form };
}

function newRequestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {Change} change
 * @returns {Promise<Receipt>}
 */
async function send(change) {
  const { form, ...body } = change;
  unanswered = change;
  isSending = true;
  showState();
  const response = await fetch("act", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  isSending = false;
  if (!response) throw new Error("Not saved: the server cannot be reached.");
  if (!response.ok) throw new Error(`Not saved: ${await takeRefusal(response, form)}`);

  /** @type {Receipt} */
  const receipt = await response.json();
  unanswered = refused = undefined;
  hasSaved = true;
  for (const field of form ? fieldsOf(form) : []) {
    if (field.value === String(change.action[field.name])) field.defaultValue = field.value;
  }
  if (form?.closest("details")) closeForm(form);
  showProblem("");
  if (change.action.action === "add_item") {
    const action = { action: "toggle_item", student: change.action.student, item: receipt.id };
    await send({ request: newRequestId(), seen: change.seen, action });
  }
  return receipt;
}

/**
 * Folds away a form that was saved. One that adds something is emptied for the next time.
 * @param {HTMLFormElement} form
 */
function closeForm(form) {
  form.closest("details")?.removeAttribute("open");
  if (!form.dataset.action?.startsWith("add_")) return;
  for (const field of fieldsOf(form)) field.value = field.defaultValue = "";
}

/**
 * Returns why a change was refused, and leaves the marker in its form. After a conflict, the page shows the
 * other marker's change and the form keeps what was typed.
 * @param {Response} response
 * @param {HTMLFormElement | undefined} form
 */
async function takeRefusal(response, form) {
  const why = await refusalOf(response);
  if (response.status !== CONFLICT && response.status !== INVALID) return why;
  unanswered = undefined;
  const typed = form ? fieldsOf(form).map((field) => field.value) : [];
  const subject = JSON.stringify(form?.dataset);
  if (response.status === CONFLICT) await refresh();
  refused = all("form[data-action]", HTMLFormElement).find((one) => JSON.stringify(one.dataset) === subject);
  if (refused) {
    const fields = fieldsOf(refused);
    fields.forEach((field, index) => (field.value = typed[index]));
    refused.closest("details")?.setAttribute("open", "");
    (fields.find((field) => field.value === "") ?? fields[0]).focus();
  }
  return why;
}
