// Filters and searches the transcripts, and draws a page of them at a time.
// Text reaches the page only as text nodes.
const PAGE = 20;
const [TITLE, STATUS, TONE, REASON, TAGS, FACETS] = [0, 1, 2, 3, 4, 5]; // places in an entry

const { note, strings, facets, entries } = JSON.parse(document.getElementById("transcripts_data").textContent);
const STEPS = FACETS + facets.length;

const section = document.getElementById("transcripts");
const [form, query, status, clear, shortened, list, more, blankEntry, blankStep] = [
  "form", "input", "[role=status]", ".clear", ".shortened", ".entries", ".more", ".blank-entry", ".blank-step",
].map((selector) => section.querySelector(selector));

let title = null; // of the row chosen in a grid
let words = null; // a pattern for any word of the query
let found = [];

const number = (n) => n.toLocaleString("en-US");
const copy = (template) => template.content.firstElementChild.cloneNode(true);

const selects = facets.map(([name, ...values]) => {
  const select = document.createElement("select");
  select.name = strings[name];
  select.append(new Option("all", ""), ...values.map((value) => new Option("", value)));
  const label = document.createElement("label");
  label.append(strings[name], select);
  form.append(label);
  return select;
});

// write sets an element's text, marking what the query found in it.
function write(element, text) {
  element.replaceChildren();
  (words ? text.split(words) : [text]).forEach((part, i) => {
    if (i % 2) element.appendChild(document.createElement("mark")).append(part);
    else if (part) element.append(part);
  });
}

// reason says why an entry failed. If only its steps match the query, it quotes the match too.
function reason(entry) {
  const own = strings[entry[REASON]];
  if (!words || [TITLE, STATUS, REASON, TAGS].some((at) => strings[entry[at]].search(words) >= 0)) return own;
  const text = entry.slice(STEPS).map((s) => strings[s]).find((text) => text.search(words) >= 0) ?? "";
  const at = text.search(words), from = Math.max(0, at - 40), to = at + 100;
  const quote = (from > 0 ? "…" : "") + text.slice(from, to).replace(/\s+/g, " ") + (to < text.length ? "…" : "");
  return own ? `${own}\n${quote}` : quote;
}

function drawSteps(entry, steps) {
  for (let at = STEPS; at < entry.length; at += 3) {
    const step = steps.appendChild(copy(blankStep));
    step.dataset.role = step.querySelector(".role").textContent = strings[entry[at]];
    write(step.querySelector(".name"), strings[entry[at + 1]]);
    write(step.querySelector(".text"), strings[entry[at + 2]]);
  }
}

function drawEntry(entry) {
  const details = copy(blankEntry);
  details.className = strings[entry[TONE]];
  write(details.querySelector(".status"), strings[entry[STATUS]]);
  write(details.querySelector(".title"), strings[entry[TITLE]]);
  write(details.querySelector(".tags"), strings[entry[TAGS]]);
  write(details.querySelector(".reason"), reason(entry));
  details.addEventListener("toggle", () => drawSteps(entry, details.querySelector(".steps")), { once: true });
  return details;
}

// draw adds the next rows to the list, and returns the first of them.
function draw(count) {
  const rows = found.slice(list.childElementCount, list.childElementCount + count).map(drawEntry);
  list.append(...rows);
  const left = found.length - list.childElementCount;
  more.hidden = left === 0;
  more.textContent = `Show more (${number(left)} left)`;
  return rows[0];
}

// search returns the entries that have every word. Each distinct string is read once a word.
function search() {
  const patterns = (query.value.match(/"[^"]+"?|[^\s"]+/g) ?? [])
    .map((word) => word.replaceAll('"', "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  words = patterns.length ? new RegExp(`(${patterns.join("|")})`, "i") : null;
  return patterns.reduce((kept, pattern) => {
    const word = new RegExp(pattern, "i"), has = strings.map((text) => word.test(text));
    return kept.filter((entry) => entry.some((s, at) => at !== TONE && has[s]));
  }, entries.filter((entry) => title === null || strings[entry[TITLE]] === title));
}

function update() {
  const matches = search();
  const chosen = selects.map((select) => (select.value === "" ? null : Number(select.value)));
  const passes = (entry, ignored) => chosen.every((value, i) => i === ignored || value === null || entry[FACETS + i] === value);
  found = matches.filter((entry) => passes(entry));

  // Each option says how many entries choosing it would leave.
  selects.forEach((select, i) => {
    const counts = new Map();
    for (const entry of matches) {
      if (passes(entry, i)) counts.set(entry[FACETS + i], (counts.get(entry[FACETS + i]) ?? 0) + 1);
    }
    for (const option of [...select.options].slice(1)) {
      option.text = `${strings[option.value] || "(none)"} (${number(counts.get(Number(option.value)) ?? 0)})`;
    }
  });

  clear.hidden = title === null && !words && chosen.every((value) => value === null);
  const all = `${number(entries.length)} transcript${entries.length === 1 ? "" : "s"}`;
  status.textContent = clear.hidden ? `${all}, failures first` : `${number(found.length)} of ${all}${title === null ? "" : `, for ${title}`}`;
  list.replaceChildren();
  draw(PAGE);
}

function reset(to) {
  form.reset();
  title = to;
  update();
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => draw(5 * PAGE).querySelector("summary").focus());
clear.addEventListener("click", () => {
  reset(null);
  query.focus();
});
document.addEventListener("click", (event) => {
  if (event.target.matches(".grid a")) reset(event.target.textContent);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input[type=search], select")) {
    event.preventDefault();
    query.focus();
  }
});

shortened.textContent = note;
shortened.hidden = !note;
form.hidden = false;
update();
