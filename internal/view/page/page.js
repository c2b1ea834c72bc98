"use strict";
// The page shows all without this script. It adds sorting, filtering, copying and the Escape key.
document.documentElement.classList.add("scripted");

const body = document.querySelector("tbody");
const rows = body ? [...body.rows] : [];
const search = document.getElementById("filter");
const state = document.getElementById("state");

// A row is also found by the task's whole id, its attempts and all of its ranges.
function wordsOf(row) {
  const details = document.getElementById(row.querySelector("a").hash.slice(1));
  const parts = [...row.cells, ...details.querySelectorAll("h2, .ranges")].map((part) => part.textContent);
  const attempts = [...details.querySelectorAll("h3")].map((title) => title.textContent.split(":")[0]);
  return [...parts, ...attempts.filter((id) => id.startsWith("attempt_"))].join(" ").toLowerCase();
}

const words = new Map();

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const row of rows) {
    if (wanted.length > 0 && !words.has(row)) words.set(row, wordsOf(row));
    const inState = !state || !state.value || row.dataset.state === state.value;
    row.hidden = !inState || !wanted.every((word) => words.get(row).includes(word));
    if (!row.hidden) shown++;
  }
  document.getElementById("count").value = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
}

function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) =>
    numeric ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  const column = heading.cellIndex;
  const sorted = [...rows].sort((a, b) => compare(a.cells[column], b.cells[column]) * (descending ? -1 : 1));
  body.append(...sorted);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

async function copy(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // the browser allows no copying here, so the user must press the keys
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

let opener = null;

function markChosen() {
  for (const link of document.querySelectorAll("main a")) {
    link.classList.toggle("chosen", link.getAttribute("href") === location.hash);
  }
  if (location.hash === "#none") opener?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  opener = target.closest("main a") ?? opener;
  if (target.matches("th button")) sortBy(target.parentElement);
  if (target.matches(".copy button")) copy(target);
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && document.querySelector("aside:target")) location.hash = "none";
});
addEventListener("hashchange", markChosen);
markChosen();
if (body) {
  document.querySelector(".filters").addEventListener("input", filter);
  filter();
}
