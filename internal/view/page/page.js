"use strict";
// The page shows all without this script. It adds sorting, filtering, copying, the keys, and the tasks that have no details.
document.documentElement.classList.add("scripted");

const body = document.querySelector("tbody");
const rows = body ? [...body.rows] : [];
const search = document.getElementById("filter");
const choices = [...document.querySelectorAll(".filters select")];

// A row is also found by the task's whole id, its attempts and all of its ranges.
function wordsOf(row) {
  const details = document.getElementById(row.querySelector("a").hash.slice(1));
  const parts = [...row.cells, ...details.querySelectorAll("h2, .ranges, .attempt")];
  return parts.map((part) => part.textContent).join(" ").toLowerCase();
}

const words = new Map();

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const row of rows) {
    if (wanted.length > 0 && !words.has(row)) words.set(row, wordsOf(row));
    const isChosen = choices.every((choice) => !choice.value || row.dataset[choice.id] === choice.value);
    row.hidden = !isChosen || !wanted.every((word) => words.get(row).includes(word));
    if (!row.hidden) shown++;
  }
  const count = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  const terms = [search, ...choices].filter((field) => field.value).map((field) => `${field.id} “${field.value}”`);
  document.getElementById("count").value = count;
  document.getElementById("terms").textContent = terms.length > 0 ? `Only ${count} rows, by ${terms.join(", ")}.` : "";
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

const openPanel = () => document.querySelector("aside:target, aside.open");

// A task with no details of its own gets its stage's panel, with its number filled in.
function showOther(anchor) {
  const [, prefix, digits] = anchor.match(/^(.*\D)(\d+)$/) ?? [];
  for (const panel of document.querySelectorAll("aside[data-prefix]")) {
    const isIt = panel.dataset.prefix === prefix && Number(digits) < panel.dataset.count && !document.getElementById(anchor);
    if (!panel.classList.toggle("open", isIt)) continue;
    for (const index of panel.querySelectorAll(".index")) index.textContent = Number(digits);
    panel.focus();
  }
}

function followAddress() {
  showOther(location.hash.slice(1));
  document.querySelector("details:target")?.setAttribute("open", "");
  for (const link of document.querySelectorAll("main a")) {
    link.classList.toggle("chosen", link.getAttribute("href") === location.hash);
  }
  if (location.hash === "#none") opener?.focus();
}

// Tab goes round in an open panel. What lies before and after it in the page is far away.
function keepFocusIn(panel, event) {
  const stops = [...panel.querySelectorAll("a, button, [tabindex]")];
  const at = stops.indexOf(document.activeElement);
  event.preventDefault();
  stops.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % stops.length).focus();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("main a, .close");
  opener = target.closest("main a") ?? opener;
  // However many tasks are opened and closed, one step back leaves them.
  if (link && (openPanel() || location.hash === "#none") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    location.replace(link.getAttribute("href"));
  }
  if (target.matches("th button")) sortBy(target.parentElement);
  if (target.matches(".copy button")) copy(target);
});
document.addEventListener("keydown", (event) => {
  const panel = openPanel();
  if (panel && event.key === "Escape") location.replace("#none");
  if (panel && event.key === "Tab") keepFocusIn(panel, event);
});
addEventListener("hashchange", followAddress);
followAddress();
if (body) {
  document.querySelector(".filters").addEventListener("input", filter);
  addEventListener("pageshow", () => setTimeout(filter)); // the browser fills the fields in again after this script has run
  filter();
}
