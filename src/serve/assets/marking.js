// Turns keys and clicks into commands. They run one after another, so that a fast marker loses none.

import { all, one } from "./dom.js";
import { fetchPage, isBehindHistory, main, show } from "./page.js";
import { discard, hasUnsaved, save, saveTyped, sendAgain, showNotice, showProblem, showState } from "./saving.js";
import { keysAreOn, requireName } from "./settings.js";

/** How often an open page takes in other markers' work. It also tells the server that the student is still open. */
const POLL_INTERVAL_MS = 5000;
/** The share of the source pane's height that one key scrolls. */
const SCROLL_STEP = 0.6;

/** @type {(() => unknown)[]} */
const commands = [];
let commandsRun = 0;

/**
 * Runs a command after the earlier ones. A failure drops the rest, which were meant for another page.
 * @param {() => unknown} command
 */
async function run(command) {
  commandsRun += 1;
  if (commands.push(command) > 1) return;
  document.body.setAttribute("aria-busy", "true");
  showNotice("");
  try {
    for (; commands.length > 0; commands.shift()) await commands[0]();
  } catch (error) {
    commands.length = 0;
    showProblem(error instanceof Error ? error.message : String(error));
  }
  document.body.removeAttribute("aria-busy");
  showState();
}

/** The text field or list that has the focus. */
function focusedField() {
  const field = document.activeElement;
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement;
  return isField ? field : undefined;
}

/** @param {string} url */
async function go(url) {
  await saveTyped();
  show(await fetchPage(url));
  showProblem("");
  focusFirstGroup();
}

function focusFirstGroup() {
  document.getElementById("group-1")?.focus({ preventScroll: true });
}

/** @param {HTMLFormElement} form */
async function submit(form) {
  focusedField()?.blur();
  form.closest("article")?.focus({ preventScroll: true });
  await save(form);
}

/**
 * Does what a click on `element` means, or moves the focus to it.
 * @param {HTMLElement} element
 */
async function activate(element) {
  const { action, opens, points } = element.dataset;
  if (element instanceof HTMLAnchorElement) return go(element.href);
  if (opens) return one(`#${opens}`, HTMLDialogElement).showModal();
  if (action) return save(element);
  if (points && element instanceof HTMLButtonElement && element.form) {
    one("[name=points]", HTMLInputElement, element.form).value = points;
    return submit(element.form);
  }
  if (element instanceof HTMLDetailsElement) {
    element.open = true;
    return one("input, textarea", HTMLElement, element).focus();
  }
  element.focus();
  if (element instanceof HTMLInputElement) element.select();
  if (element instanceof HTMLTextAreaElement) element.selectionStart = element.value.length;
}

/**
 * Handles a key while a field has the focus. Other text than Enter arrives here only if it was typed ahead.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field
 * @param {string} key
 */
function pressInField(field, key) {
  const fields = field.form ? all("input, textarea", HTMLElement, field.form) : [];
  const next = fields[fields.indexOf(field) + 1];
  if (key === "Enter" && field.id === "find") {
    const first = document.querySelector("#students tbody tr:not([hidden]) a");
    return first instanceof HTMLElement && activate(first);
  }
  // A new item or comment needs all its fields, so Enter goes through them.
  const isNew = field.form?.dataset.action?.startsWith("add_");
  if (key === "Tab" || (key === "Enter" && isNew && next)) return next?.focus();
  if (key === "Enter") return field.form && submit(field.form);
  // `setRangeText` does not work in a field for numbers.
  if (key.length === 1) document.execCommand("insertText", false, key);
  if (key === "Backspace") document.execCommand("delete");
}

/** @param {string} key */
async function press(key) {
  const field = focusedField();
  if (key === "Escape") {
    discard();
    field?.closest("details")?.removeAttribute("open");
    field?.blur();
    return field?.closest("article")?.focus({ preventScroll: true });
  }
  if (field) return pressInField(field, key);

  const groups = all(".group", HTMLElement);
  const group = groups.find((one) => one.contains(document.activeElement));
  if (groups.length > 0 && (key === "ArrowDown" || key === "ArrowUp")) {
    const other = group ? groups[groups.indexOf(group) + (key === "ArrowDown" ? 1 : -1)] : groups[0];
    other?.focus({ preventScroll: true });
    return other?.scrollIntoView({ block: "start" });
  }
  const source = document.getElementById("source");
  if (source && (key === "j" || key === "k")) {
    return source.scrollBy(0, source.clientHeight * (key === "j" ? SCROLL_STEP : -SCROLL_STEP));
  }
  if (key === "/" && !document.getElementById("find")) await go("./");
  const target = targetOf(key, group);
  return target && activate(target);
}

/**
 * Finds the element that has `key`: in the group that has the focus, else on the page, else in the top bar.
 * @param {string} key
 * @param {HTMLElement} [group]
 */
function targetOf(key, group) {
  const selector = key === "/" ? "#find" : `[data-key="${CSS.escape(key)}"]`;
  const found = [...all(selector, HTMLElement, main()), ...all(selector, HTMLElement)];
  return found.find((element) => group?.contains(element) || !element.closest(".group"));
}

/**
 * Whether a key is a command now, and not text or the browser's own.
 * @param {KeyboardEvent} event
 */
function isCommand({ key, shiftKey, ctrlKey, metaKey, altKey, isComposing, repeat }) {
  if (ctrlKey || metaKey || altKey || isComposing || document.querySelector("dialog[open]")) return false;
  if (key === "Escape") return true;
  if (commands.length > 0 && keysAreOn) return !repeat && (key.length === 1 || /^(Arrow|Enter|Tab|Backspace)/.test(key));
  if (focusedField()) return key === "Enter" && !shiftKey;
  if (!keysAreOn) return false;
  // Arrows scroll a pane or a listing that has the focus.
  if (key.startsWith("Arrow")) {
    const scrolls = document.activeElement?.matches("#evidence, pre, .scrolls") && document.activeElement.matches(":focus-visible");
    return !scrolls && main().matches(".live");
  }
  return key.length === 1 && key !== " " && (!repeat || key === "j" || key === "k");
}

document.addEventListener("keydown", (event) => {
  if (!isCommand(event)) return;
  event.preventDefault();
  const pane = document.activeElement;
  if (event.key === "Escape" && pane instanceof HTMLElement && pane.matches("#evidence, pre")) pane.blur();
  run(() => press(event.key));
});

/**
 * Opens the form for a comment on a line of source.
 * @param {HTMLElement} line
 */
function commentOn(line) {
  const form = document.getElementById("new-comment");
  if (!form) return;
  one("#line-comment", HTMLDetailsElement).open = true;
  one("[name=file]", HTMLSelectElement, form).value = line.parentElement?.dataset.file ?? "";
  one("[name=line]", HTMLInputElement, form).value = line.dataset.line ?? "";
  one("[name=text]", HTMLElement, form).focus();
  highlightLine();
}

/** Shows which line the new comment is for. */
function highlightLine() {
  document.querySelector(".commented")?.classList.remove("commented");
  const file = one("#new-comment [name=file]", HTMLSelectElement).selectedIndex;
  const line = document.getElementById(`file${file}-${one("#new-comment [name=line]", HTMLInputElement).value}`);
  line?.classList.add("commented");
  line?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { target } = event;
  if (target.matches(".source > [data-line]") && event.offsetX < parseFloat(getComputedStyle(target).paddingLeft)) {
    return commentOn(target);
  }
  const control = target.closest("a[href]:not([download], [href^='#']), button:is([data-action], [data-opens], [data-points])");
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  run(() => activate(control));
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.action) return;
  event.preventDefault();
  run(() => submit(form));
});

document.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.matches("#new-comment :is([name=line], [name=file])")) highlightLine();
  showState();
});

one("#retry", HTMLElement).addEventListener("click", () => run(sendAgain));
one("#discard", HTMLElement).addEventListener("click", discard);
addEventListener("popstate", () => isBehindHistory() && run(() => go(location.href)));
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());

/** Takes in other markers' work, unless this marker is in the middle of something. */
async function poll() {
  if (commands.length > 0 || !main().matches(".live")) return;
  const before = commandsRun;
  const fetched = await fetchPage(location.href).catch(() => undefined);
  const isIdle = before === commandsRun && !hasUnsaved() && !focusedField() && !document.querySelector("details[open] form");
  if (fetched && isIdle) show(fetched);
}

setInterval(poll, POLL_INTERVAL_MS);
focusFirstGroup();
requireName();
