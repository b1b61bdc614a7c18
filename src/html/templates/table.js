"use strict";
const table = document.getElementById("students");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const numeric = heading.classList.contains("number");
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, key: numeric ? parseFloat(text) : text };
  });
  // Rows with nothing to compare go last in either direction.
  const isBlank = ({ key }) => key === "" || Number.isNaN(key);
  const sorted = keyed.filter((one) => !isBlank(one));
  sorted.sort((a, b) => (ascending ? 1 : -1) * compare(a.key, b.key));
  table.tBodies[0].replaceChildren(...[...sorted, ...keyed.filter(isBlank)].map(({ row }) => row));
}

for (const heading of headings) {
  heading.addEventListener("click", () => sortBy(heading));
}

document.getElementById("find").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const row of rows) {
    const nameAndId = `${row.cells[0].textContent} ${row.cells[1].textContent}`;
    row.hidden = !nameAndId.toLowerCase().includes(wanted);
  }
});
