// Sends a student's files or pasted code, and shows the place in line and then the report.

import { all, one, refusalOf } from "./dom.js";

/** @typedef {{path: string, read: () => Promise<File>}} Chosen */

const form = one("#upload", HTMLFormElement);
const drop = one("#drop", HTMLElement);
const summary = one("#chosen", HTMLElement);
const code = one("#code", HTMLTextAreaElement);
const buttons = all("button", HTMLButtonElement, form);
const progress = one("#progress", HTMLElement);
const problem = one("#problem", HTMLElement);
const report = one("#report", HTMLElement);
const slow = addNotice(progress.parentElement, "slow", "Stop here");
const both = addNotice(code.closest("details"), "both", "Use the pasted code");

const largestMb = Number(form.dataset.largestMb);
const noFiles = summary.textContent;
const NAMES_SHOWN = 6;
/** Folders of editors and version control. They are never graded, and alone can pass the limit of size. */
const TOOL_FOLDER = /(^|\/)(\.[^/]+|node_modules|venv|__pycache__)\//;

/** @type {Chosen[]} */
let chosen = [];
let checking = new AbortController();

/**
 * Adds a hidden notice with a button.
 * @param {Element | null} after
 * @param {string} id
 * @param {string} label
 */
function addNotice(after, id, label) {
  const card = Object.assign(document.createElement("p"), { id, className: "card partial", role: "status", hidden: true });
  const text = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  card.append(text, " ", button);
  after?.after(card);
  return { card, text, button };
}

/** @param {Chosen[]} files */
function choose(files) {
  chosen = files.filter(({ path }) => !TOOL_FOLDER.test(path));
  both.text.textContent = "The files that you chose will be sent, and not the code that you pasted.";
  both.card.hidden = chosen.length === 0 || code.value.trim() === "";
  const names = chosen.slice(0, NAMES_SHOWN).map(({ path }) => path).join(", ");
  const more = chosen.length > NAMES_SHOWN ? ` and ${chosen.length - NAMES_SHOWN} more` : "";
  summary.textContent = chosen.length > 0 ? names + more : noFiles;
}

/**
 * Lists a dropped file or folder. Each is read anew for every check, so that a fix needs no second drop.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path, read: () => new Promise((resolve, reject) => file.file(resolve, reject)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  while (!TOOL_FOLDER.test(`${path}/`)) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) break;
    files.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
  return files;
}

/** @param {File} file */
function fromFile(file) {
  return { path: file.webkitRelativePath || file.name, read: async () => file };
}

async function formData() {
  const data = new FormData(form);
  data.delete("file");
  if (chosen.length > 0) data.delete("code");
  const changed = () => Promise.reject(new Error("A file has changed or moved. Choose your files again."));
  let size = 0;
  for (const { path, read } of chosen) {
    const file = await read().catch(changed);
    size += file.size;
    if (size > largestMb * 2 ** 20) {
      throw new Error(`The upload is larger than ${largestMb} MB, which is the limit. Send only the source files.`);
    }
    data.append("file", new Blob([await file.arrayBuffer().catch(changed)]), path);
  }
  return data;
}

/**
 * @param {string} address Where the files go: to be checked or, in a course, to be handed in.
 * @returns {Promise<string>} The report, as HTML.
 */
async function check(address) {
  const body = await formData();
  const lost = () => Promise.reject(new Error("The connection to the server was lost. Try again."));
  const { signal } = checking;
  const response = await fetch(address, { method: "POST", body, signal, headers: { Accept: "application/x-ndjson" } }).catch(lost);
  if (!response.ok || !response.body) throw new Error(await refusalOf(response));
  const receipt = response.headers.get("Location");
  if (receipt) {
    location.assign(new URL(receipt, response.url));
    return "";
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(lost);
    const lines = (rest + (value ?? (await lost()))).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      /** @type {{place?: number, time_out?: string, report?: string, error?: string}} */
      const event = JSON.parse(line);
      if (event.error) throw new Error(event.error);
      if (event.report) return event.report;
      if (event.time_out && slow.card.hidden) {
        slow.text.textContent = `${event.time_out} Each other run may take as long.`;
        slow.card.hidden = slow.button.hidden = false;
      }
      const text = event.place ? `You are number ${event.place} in line.` : "Running your program…";
      if (progress.textContent !== text) progress.textContent = text;
    }
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const button of buttons) button.disabled = true;
  checking = new AbortController();
  problem.hidden = slow.card.hidden = true;
  progress.textContent = "Sending…";
  report.replaceChildren();
  try {
    report.innerHTML = await check(event.submitter?.getAttribute("formaction") ?? form.action);
    report.focus({ preventScroll: true });
    report.scrollIntoView();
  } catch (error) {
    problem.textContent = error instanceof Error ? error.message : String(error);
    problem.hidden = checking.signal.aborted;
  }
  // A student who stops keeps the one thing that was found.
  slow.card.hidden = !checking.signal.aborted;
  slow.button.hidden = true;
  progress.textContent = checking.signal.aborted ? "Stopped." : "";
  for (const button of buttons) button.disabled = false;
});

/** @param {HTMLInputElement} input */
function takeFiles(input) {
  choose([...(input.files ?? [])].map(fromFile));
  // Emptied, so that choosing the same file again counts as a change.
  input.value = "";
}

for (const input of all("input[type=file]", HTMLInputElement)) {
  input.addEventListener("change", () => takeFiles(input));
  // On a slow connection, a student may choose before this script has come.
  if (input.files?.length) takeFiles(input);
}

code.addEventListener("input", () => choose([]));
both.button.addEventListener("click", () => choose([]));
slow.button.addEventListener("click", () => checking.abort());

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  drop.classList.add("ready");
});
document.addEventListener("dragleave", () => drop.classList.remove("ready"));
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  drop.classList.remove("ready");
  const lists = [...event.dataTransfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesUnder(entry);
    return file ? [fromFile(file)] : [];
  });
  choose((await Promise.all(lists)).flat());
});
