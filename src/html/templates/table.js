// Sorts and searches the class's table. It listens on the document, since the server replaces the table.

const natural = new Intl.Collator(undefined, { numeric: true });
const loose = new Intl.Collator("en", { sensitivity: "base" });
const PLAIN_LETTERS = [..."abcdefghijklmnopqrstuvwxyz", "ss", "ae", "oe"];

/** @returns {HTMLTableRowElement[]} */
function rows() {
  return [...document.querySelectorAll("#students tbody tr")].filter((row) => row instanceof HTMLTableRowElement);
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  document.querySelector("#students [aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const numeric = heading.classList.contains("number");
  const keyed = rows().map((row) => ({ row, text: row.cells[heading.cellIndex].textContent }));
  // Rows with nothing to compare go last in either direction.
  /** @param {{text: string}} cell */
  const isBlank = ({ text }) => (numeric ? Number.isNaN(parseFloat(text)) : text === "");
  const sorted = keyed.filter((one) => !isBlank(one));
  sorted.sort((a, b) => {
    const order = numeric ? parseFloat(a.text) - parseFloat(b.text) : natural.compare(a.text, b.text);
    return ascending ? order : -order;
  });
  const ordered = [...sorted, ...keyed.filter(isBlank)].map(({ row }) => row);
  document.querySelector("#students tbody")?.replaceChildren(...ordered);
}

/**
 * Returns `text` in lower case with no accents or apostrophes. Letters such as ø and ß become o and ss.
 * @param {string} text
 */
function fold(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’]/gu, "").replaceAll("ı", "i");
  return bare.replace(/[^ -~]/gu, (letter) => PLAIN_LETTERS.find((plain) => loose.compare(plain, letter) === 0) ?? letter);
}

/**
 * Shows the students whose name or id holds every word of `wanted`, in any order.
 * @param {string} wanted
 */
function find(wanted) {
  const words = fold(wanted).split(/[\s,.-]+/).filter(Boolean);
  const all = rows();
  for (const row of all) {
    const nameAndId = fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`);
    row.hidden = !words.every((word) => nameAndId.includes(word));
  }
  const count = all.filter((row) => !row.hidden).length;
  const result = count === 0 ? `No student matches “${wanted.trim()}”.` : `${count} of ${all.length}`;
  document.getElementById("found")?.replaceChildren(words.length > 0 ? result : "");
}

document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element && target.closest("#students thead th");
  if (heading instanceof HTMLTableCellElement) sortBy(heading);
});

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.id === "find") find(target.value);
});
