// Sorts and filters the class table. The page is complete without this script.

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const headings = [.../** @type {HTMLTableRowElement} */ (document.getElementById("headings")).cells];
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const body = table.tBodies[0];
const rows = [...body.rows];
const collator = new Intl.Collator(undefined, {numeric: true});

/**
 * Without letter case or accents, so that "zaz" finds "Zażółć".
 * @param {string} text
 */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Element} cell */
const textOf = (cell) => cell.textContent ?? "";

/**
 * A student with no score comes last in either direction: they have no place among the scores.
 * @param {string} a
 * @param {string} b
 * @param {number} direction
 */
function compareScores(a, b, direction) {
  const [x, y] = [parseFloat(a), parseFloat(b)];
  return Number(isNaN(x)) - Number(isNaN(y)) || (x - y) * direction || 0;
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const scores = heading.classList.contains("number");
  const keyed = rows.map((row) => ({row, key: textOf(row.cells[heading.cellIndex])}));
  keyed.sort((a, b) => scores ? compareScores(a.key, b.key, direction) : collator.compare(a.key, b.key) * direction);
  body.replaceChildren();
  for (const {row} of keyed) body.append(row);
}

const searchable = rows.map((row) => fold([...row.querySelectorAll("th, .text")].map(textOf).join(" ")));

function applyFilter() {
  const words = fold(filter.value).split(/\s+/).filter(Boolean);
  rows.forEach((row, index) => { row.hidden = !words.every((word) => searchable[index].includes(word)); });
  shown.value = words.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
}

for (const heading of headings) heading.onclick = () => sortBy(heading);
filter.oninput = applyFilter;
filter.hidden = false;
addEventListener("pageshow", applyFilter);
