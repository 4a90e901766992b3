// Filters and searches the transcripts, and draws them one page at a time.
// Transcript text is only ever inserted as text nodes, never as HTML.
const PAGE_SIZE = 20;

// The type "archive" in transcripts.go defines this data. An entry is one
// transcript, stored as a list of indexes into strings.
const { note, strings, facets, entries } = JSON.parse(document.getElementById("transcripts_data").textContent);

// The positions of the fields in an entry. Each step takes three: role, name and text.
const [TITLE, STATUS, TONE, REASON, TAGS, FIRST_FACET] = [0, 1, 2, 3, 4, 5];
const FIRST_STEP = FIRST_FACET + facets.length;

const section = document.getElementById("transcripts");
const form = section.querySelector("form");
const searchBox = section.querySelector("input");
const statusLine = section.querySelector("[role=status]");
const clearButton = section.querySelector(".clear");
const shortenedNote = section.querySelector(".shortened");
const list = section.querySelector(".entries");
const moreButton = section.querySelector(".more");
const entryTemplate = section.querySelector(".blank-entry");
const stepTemplate = section.querySelector(".blank-step");

let chosenTitle = null; // the case that the reader clicked in a grid, if any
let anyTerm = null; // matches any of the search terms; null if there are none
let results = []; // the entries that pass the search and all filters

const formatNumber = (n) => n.toLocaleString("en-US");
const cloneTemplate = (template) => template.content.firstElementChild.cloneNode(true);
const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const hasTerm = (text) => anyTerm.test(text);

const filters = facets.map(([name, ...values]) => {
  const select = document.createElement("select");
  select.name = strings[name];
  select.append(new Option("all", ""), ...values.map((value) => new Option("", value)));
  const label = document.createElement("label");
  label.append(strings[name], select);
  form.append(label);
  return select;
});

// setText sets an element's text and highlights the search terms in it.
function setText(element, text) {
  element.replaceChildren();
  // anyTerm has one capturing group, so split puts the matches at the odd indexes.
  const parts = anyTerm ? text.split(anyTerm) : [text];
  parts.forEach((part, i) => {
    if (i % 2 === 1) element.appendChild(document.createElement("mark")).append(part);
    else if (part) element.append(part);
  });
}

// summaryLine returns the line shown under an entry's title. If the search
// matched only inside the conversation, it adds a quote of the first match.
function summaryLine(entry) {
  const reason = strings[entry[REASON]];
  if (!anyTerm) return reason;
  const matchIsVisible = [TITLE, STATUS, REASON, TAGS].some((field) => hasTerm(strings[entry[field]]));
  if (matchIsVisible) return reason;

  const text = entry.slice(FIRST_STEP).map((index) => strings[index]).find(hasTerm) ?? "";
  const position = text.search(anyTerm);
  const start = Math.max(0, position - 40);
  const end = position + 100;
  const quote = (start > 0 ? "…" : "") + text.slice(start, end).replace(/\s+/g, " ") + (end < text.length ? "…" : "");
  return reason ? `${reason}\n${quote}` : quote;
}

function drawSteps(entry, stepList) {
  for (let i = FIRST_STEP; i < entry.length; i += 3) {
    const [role, name, text] = entry.slice(i, i + 3).map((index) => strings[index]);
    const step = stepList.appendChild(cloneTemplate(stepTemplate));
    step.dataset.role = role;
    step.querySelector(".role").textContent = role;
    setText(step.querySelector(".name"), name);
    setText(step.querySelector(".text"), text);
  }
}

// drawEntry returns a collapsed row. Its steps are drawn when the reader first opens it.
function drawEntry(entry) {
  const details = cloneTemplate(entryTemplate);
  details.className = strings[entry[TONE]];
  setText(details.querySelector(".status"), strings[entry[STATUS]]);
  setText(details.querySelector(".title"), strings[entry[TITLE]]);
  setText(details.querySelector(".tags"), strings[entry[TAGS]]);
  setText(details.querySelector(".reason"), summaryLine(entry));
  details.addEventListener("toggle", () => drawSteps(entry, details.querySelector(".steps")), { once: true });
  return details;
}

// drawMore adds up to count more results to the list, and returns the first new row.
function drawMore(count) {
  const drawn = list.childElementCount;
  const rows = results.slice(drawn, drawn + count).map(drawEntry);
  list.append(...rows);
  const remaining = results.length - list.childElementCount;
  moreButton.hidden = remaining === 0;
  moreButton.textContent = `Show more (${formatNumber(remaining)} left)`;
  return rows[0];
}

// searchPatterns returns a pattern for each word or "quoted phrase" in the search box.
function searchPatterns() {
  const terms = searchBox.value.match(/"[^"]+"?|[^\s"]+/g) ?? [];
  return terms.map((term) => escapeRegExp(term.replaceAll('"', "")));
}

// search returns the entries that match every pattern and the chosen title.
function search(patterns) {
  let matches = entries.filter((entry) => chosenTitle === null || strings[entry[TITLE]] === chosenTitle);
  for (const pattern of patterns) {
    // Entries share many strings, so test each string once instead of once per entry.
    const term = new RegExp(pattern, "i");
    const stringMatches = strings.map((text) => term.test(text));
    matches = matches.filter((entry) => entry.some((index, field) => field !== TONE && stringMatches[index]));
  }
  return matches;
}

// passesFilters reports whether an entry has the chosen value of every filter,
// apart from the one at index skipped. A chosen value of null means "all".
function passesFilters(entry, chosen, skipped) {
  return chosen.every((value, i) => i === skipped || value === null || entry[FIRST_FACET + i] === value);
}

// labelOptions labels each option with the number of results that choosing it would give.
function labelOptions(matches, chosen) {
  filters.forEach((select, i) => {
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

function statusText(isFiltered) {
  const total = `${formatNumber(entries.length)} transcript${entries.length === 1 ? "" : "s"}`;
  if (!isFiltered) return `${total}, failures first`;
  const shown = `${formatNumber(results.length)} of ${total}`;
  return chosenTitle === null ? shown : `${shown}, for ${chosenTitle}`;
}

// update applies the search and the filters, and redraws the list.
function update() {
  const patterns = searchPatterns();
  anyTerm = patterns.length > 0 ? new RegExp(`(${patterns.join("|")})`, "i") : null;
  const matches = search(patterns);
  const chosen = filters.map((select) => (select.value === "" ? null : Number(select.value)));
  results = matches.filter((entry) => passesFilters(entry, chosen));
  labelOptions(matches, chosen);

  const isFiltered = chosenTitle !== null || anyTerm !== null || chosen.some((value) => value !== null);
  clearButton.hidden = !isFiltered;
  statusLine.textContent = statusText(isFiltered);
  list.replaceChildren();
  drawMore(PAGE_SIZE);
}

// showOnly clears the search and the filters, then shows the transcripts that
// have this title. With null it shows them all.
function showOnly(title) {
  form.reset();
  chosenTitle = title;
  update();
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
moreButton.addEventListener("click", () => drawMore(5 * PAGE_SIZE).querySelector("summary").focus());
clearButton.addEventListener("click", () => {
  showOnly(null);
  searchBox.focus();
});
document.addEventListener("click", (event) => {
  if (event.target.matches(".grid a")) showOnly(event.target.textContent);
});
// Pressing "/" moves the focus to the search box.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input[type=search], select");
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !isTyping) {
    event.preventDefault();
    searchBox.focus();
  }
});

shortenedNote.textContent = note;
shortenedNote.hidden = !note;
form.hidden = false;
update();
