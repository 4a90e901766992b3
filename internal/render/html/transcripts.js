// Filters and searches the transcripts, and lists them one page at a time. The
// menus and the list are both drawn from the address, so they always agree.
const PAGE_SIZE = 20;

const form = section.querySelector("form");
const searchBox = section.querySelector("input");
const statusLine = section.querySelector("[role=status]");
const clearButton = section.querySelector(".clear");
const shortenedNote = section.querySelector(".shortened");
const list = section.querySelector(".entries");
const moreButton = section.querySelector(".more");

let results = []; // the entries that pass the search and all filters
let drawnView = null; // the view that the list shows, as text
let isTyping = false; // the last change to the address came from the search box

const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// An option's value is the index of its text in strings, or "" for all.
const filters = facets.map(([name, ...values]) => {
  const select = addElement(addElement(form, "label", "", strings[name]), "select");
  select.name = strings[name];
  select.append(new Option("all", ""), ...values.map((value) => new Option("", value)));
  return select;
});

// drawMore adds up to count more results to the list, and returns the first new row.
function drawMore(count) {
  const open = readAddress().view.getAll("open");
  const drawn = list.childElementCount;
  const rows = results.slice(drawn, drawn + count).map((entry) => drawEntry(entry, open.includes(idOf(entry))));
  list.append(...rows);
  const remaining = results.length - list.childElementCount;
  moreButton.hidden = remaining === 0;
  moreButton.textContent = `Show more (${formatNumber(remaining)} left)`;
  return rows[0];
}

// searchPatterns returns a pattern for each word or "quoted phrase" of a search.
function searchPatterns(query) {
  const terms = query.match(/"[^"]+"?|[^\s"]+/g) ?? [];
  return terms.map((term) => escapeRegExp(term.replaceAll('"', "")));
}

// search returns the entries that have the title, unless it is null, and that
// match every pattern in their title or in what was said.
function search(patterns, title) {
  let matches = entries.filter((entry) => title === null || strings[entry[TITLE]] === title);
  for (const pattern of patterns) {
    // Entries share many strings, so test each string once instead of once per entry.
    const term = new RegExp(pattern, "i");
    const stringMatches = strings.map((text) => term.test(text));
    matches = matches.filter((entry) => stringMatches[entry[TITLE]] || saidIn(entry).some((index) => stringMatches[index]));
  }
  return matches;
}

// passesFilters reports whether an entry has the chosen value of every filter,
// apart from the one at index skipped. A chosen value of null means "all".
function passesFilters(entry, chosen, skipped) {
  return chosen.every((value, i) => i === skipped || value === null || entry[FIRST_FACET + i] === value);
}

// drawMenus selects the chosen options, and labels each option with the number
// of results that choosing it would give.
function drawMenus(matches, chosen) {
  filters.forEach((select, i) => {
    select.value = chosen[i] ?? "";
    const counts = new Map();
    for (const entry of matches) {
      const value = entry[FIRST_FACET + i];
      if (passesFilters(entry, chosen, i)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    for (const option of [...select.options].slice(1)) {
      const count = counts.get(Number(option.value)) ?? 0;
      option.text = `${strings[option.value] || "(none)"} (${formatNumber(count)})`;
    }
  });
}

function statusText(isFiltered, title) {
  const total = formatCount(entries.length, "transcript");
  if (!isFiltered) return `${total}, failures first`;
  const shown = `${formatNumber(results.length)} of ${total}`;
  return title === null ? shown : `${shown}, for ${title}`;
}

// update draws the search box, the menus and the list as the address says.
function update() {
  const { view } = readAddress();
  if (view.toString() === drawnView) return;
  drawnView = view.toString();

  const query = view.get("q") ?? "";
  if (searchBox.value !== query) searchBox.value = query;
  const patterns = searchPatterns(query);
  anyTerm = patterns.length > 0 ? new RegExp(`(${patterns.join("|")})`, "i") : null;
  const title = view.get("case");
  const matches = search(patterns, title);
  const chosen = facets.map(([name, ...values]) => values.find((value) => strings[value] === view.get(strings[name])) ?? null);
  results = matches.filter((entry) => passesFilters(entry, chosen));
  drawMenus(matches, chosen);

  const isFiltered = title !== null || anyTerm !== null || chosen.some((value) => value !== null);
  clearButton.hidden = !isFiltered;
  statusLine.textContent = statusText(isFiltered, title);
  list.replaceChildren();
  const open = view.getAll("open");
  const lastOpen = results.findLastIndex((entry) => open.includes(idOf(entry)));
  drawMore(Math.max(PAGE_SIZE, lastOpen + 1));
}

// revealPlace goes to the place in the address, or to the first open transcript there.
function revealPlace() {
  const place = document.getElementById(readAddress().place);
  const openRow = place === section ? list.querySelector(":scope > [open] > summary") : null;
  if (place) reveal(openRow ?? place);
}

// show goes to a view as a new step of the history.
function show(place, view) {
  isTyping = false;
  writeAddress(place, view, true);
  update();
}

// arrive follows the address after a load, Back or Forward. On a step of the
// history that it has seen before, the browser restores the scroll position.
function arrive() {
  isTyping = false;
  update();
  if (history.state !== null) return;
  history.replaceState({}, "");
  revealPlace();
}

searchBox.addEventListener("input", () => {
  const { view } = readAddress();
  view.delete("open");
  if (searchBox.value) view.set("q", searchBox.value);
  else view.delete("q");
  writeAddress("transcripts", view, !isTyping); // A search is one step, however many keys it takes.
  isTyping = true;
  update();
});
for (const select of filters) {
  select.addEventListener("input", () => {
    const { view } = readAddress();
    view.delete("open");
    if (select.value) view.set(select.name, strings[select.value]);
    else view.delete(select.name);
    show("transcripts", view);
  });
}
form.addEventListener("submit", (event) => event.preventDefault());
moreButton.addEventListener("click", () => drawMore(5 * PAGE_SIZE).querySelector("summary").focus());
clearButton.addEventListener("click", () => {
  show("transcripts", new URLSearchParams());
  searchBox.focus();
});

// Opening or closing a transcript changes the address, but makes no step of the history.
list.addEventListener("toggle", ({ target: row }) => {
  const { view } = readAddress();
  if (row.parentElement !== list || view.has("open", row.dataset.id) === row.open) return;
  if (row.open) view.append("open", row.dataset.id);
  else view.delete("open", row.dataset.id);
  drawnView = view.toString();
  writeAddress("transcripts", view, false);
}, { capture: true });

// The markup's links have only a place, so that they work without JavaScript.
for (const link of document.querySelectorAll("a[data-view]")) {
  link.href = formatAddress("transcripts", new URLSearchParams(link.dataset.view));
}
// A link that has no view of its own keeps the reader's.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensElsewhere) return;
  event.preventDefault();
  const place = link.hash.slice(1).split("?")[0];
  show(place, link.dataset.view ? new URLSearchParams(link.dataset.view) : readAddress().view);
  revealPlace();
});
// Pressing "/" moves the focus to the search box.
document.addEventListener("keydown", (event) => {
  const isInField = event.target.matches("input[type=search], select");
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !isInField) {
    event.preventDefault();
    searchBox.focus();
  }
});
window.addEventListener("popstate", arrive);

shortenedNote.textContent = note;
shortenedNote.hidden = !note;
form.hidden = false;
arrive();
