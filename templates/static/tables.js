// Sorts any table whose headings have `data-sort`, and works the fit switch and filters of each leaderboard.
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(cell) {
  const digits = cell.textContent.replaceAll(",", "").replaceAll("−", "-").match(/-?\d+(\.\d+)?/);
  return digits ? Number(digits[0]) : null;
}

function sortBy(heading, rows) {
  const { sort } = heading.dataset;
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : sort !== "";
  const way = ascending ? 1 : -1;
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: sort === "text" ? cell.textContent.trim() : numberIn(cell) };
  });
  keyed.sort((a, b) => {
    if (a.key === null || b.key === null) return (a.key === null) - (b.key === null); // Unknown is last either way.
    return way * (sort === "text" ? collator.compare(a.key, b.key) : a.key - b.key);
  });
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  heading.closest("table").tBodies[0].append(...keyed.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("th[data-sort]")) {
  const rows = [...heading.closest("table").tBodies[0].rows];
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading, rows));
  heading.append(button);
}

function leaderboard(board) {
  const switches = [...board.querySelectorAll(".fit-switch button")];
  const filters = [...board.querySelectorAll(".table-tools select")];
  const inAddress = board.dataset.leaderboard === "whole";
  const asked = new URLSearchParams(inAddress ? location.search : "");
  let fit = (switches.find(({ value }) => value === asked.get("fit")) ?? switches[0]).value;
  for (const filter of filters) {
    filter.value = asked.get(filter.name) ?? "";
    if (filter.selectedIndex < 0) filter.value = "";
  }

  function show() {
    const active = filters.filter(({ value }) => value);
    const query = new URLSearchParams(active.map(({ name, value }) => [name, value]));
    if (fit !== switches[0].value) query.set("fit", fit);
    for (const each of switches) each.setAttribute("aria-pressed", each.value === fit);
    for (const each of board.querySelectorAll(".fit")) each.classList.toggle("chosen", each.dataset.fits.split(" ").includes(fit));
    const rows = [...board.querySelectorAll(".chosen tbody tr")];
    for (const row of rows) row.hidden = active.some(({ name, value }) => row.dataset[name] !== value);
    for (const part of board.querySelectorAll(".chosen :is(.group, table)")) part.hidden = !part.querySelector("tbody tr:not([hidden])");
    for (const head of board.querySelectorAll(".chosen .apart")) head.hidden = head.nextElementSibling.hidden;
    const matching = rows.filter(({ hidden }) => !hidden).length;
    board.querySelector("output").value = active.length ? `${matching} of these ${rows.length} seats` : "";
    for (const more of board.querySelectorAll(".more")) more.search = query;
    if (inAddress) history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}${location.hash}`);
  }

  for (const each of switches) {
    each.addEventListener("click", () => {
      fit = each.value;
      show();
    });
  }
  board.addEventListener("change", show);
  show();
}

document.querySelectorAll("[data-leaderboard]").forEach(leaderboard);
