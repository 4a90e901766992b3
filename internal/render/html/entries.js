// Draws one transcript. Its text is only ever inserted as text nodes, never as HTML.

// The type "archive" in archive.go defines this data. An entry is one
// transcript, stored as a list of indexes into strings and lists.
const { note, base, strings, lists, facets, entries } = JSON.parse(document.getElementById("transcripts_data").textContent);

// The positions of the fields in an entry. Each step takes three: role, name and text.
const [TITLE, STATUS, TONE, REASON, TAGS, SIDE, CASE, REP, LINKS, TOOLS, FIRST_FACET] = Array(11).keys();
const FIRST_STEP = FIRST_FACET + facets.length;
const [NO_TOOL_LIST, TOOL_LIST_LEFT_OUT] = [-1, -2];

// The steps that the report adds: those that come before the conversation, and all of them.
const OPENING_ROLES = ["note", "expected", "called", "expected, called"];
const ADDED_ROLES = new Set([...OPENING_ROLES, "exchange", "attachment"]);

const section = document.getElementById("transcripts");

let anyTerm = null; // matches any of the search terms; null if there are none

const formatNumber = (n) => n.toLocaleString("en-US");
const formatCount = (n, noun) => `${formatNumber(n)} ${noun}${n === 1 ? "" : "s"}`;
const cloneTemplate = (name) => section.querySelector(`.blank-${name}`).content.firstElementChild.cloneNode(true);
const hasTerm = (text) => anyTerm.test(text);
const textsOf = (indexes) => indexes.map((index) => strings[index]);

// addElement adds a child that has a class and some text.
function addElement(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// idOf must agree with Transcript.ID in package render.
function idOf(entry) {
  const [side, caseTag, rep] = textsOf([entry[SIDE], entry[CASE], entry[REP]]);
  return side ? `${side}/${caseTag}/${rep}` : `${caseTag}/${rep}`;
}

// saidIn returns the strings of an entry that were said in the conversation, as indexes.
function saidIn(entry) {
  const said = [];
  for (let i = FIRST_STEP; i < entry.length; i += 3) {
    if (!ADDED_ROLES.has(strings[entry[i]])) said.push(entry[i + 1], entry[i + 2]);
  }
  return said;
}

// setText sets an element's text and highlights the search terms in it.
function setText(element, text) {
  element.replaceChildren();
  // anyTerm has one capturing group, so split puts the matches at the odd indexes.
  const parts = anyTerm ? text.split(anyTerm) : [text];
  parts.forEach((part, i) => {
    if (i % 2 === 1) addElement(element, "mark", "", part);
    else if (part) element.append(part);
  });
}

// quoteOfMatch returns the text around the first match in the conversation, or "".
function quoteOfMatch(entry) {
  const text = textsOf(saidIn(entry)).find(hasTerm) ?? "";
  const position = text.search(anyTerm);
  const start = Math.max(0, position - 40);
  const end = position + 100;
  return (start > 0 ? "…" : "") + text.slice(start, end).replace(/\s+/g, " ") + (end < text.length ? "…" : "");
}

// drawOffered returns the step that lists every tool. The list is drawn when the reader opens it.
function drawOffered(entry) {
  const step = cloneTemplate("offered");
  if (entry[TOOLS] === TOOL_LIST_LEFT_OUT) {
    step.querySelector("div").textContent = "The list is left out to keep this file small. “tooltape show” prints it.";
    return step;
  }
  const tools = lists[entry[TOOLS]].map((tool) => textsOf(lists[tool]));
  const names = tools.slice(0, 6).map(([name]) => name).join(", ");
  step.querySelector("summary").textContent = `${formatCount(tools.length, "tool")}: ${names}${tools.length > 6 ? ", …" : ""}`;
  const drawTools = () => {
    for (const [name, description, remark] of tools) {
      addElement(addElement(step.querySelector("dl"), "dt", "", `${name} `), "small", "", remark);
      addElement(step.querySelector("dl"), "dd", "", description);
    }
  };
  step.querySelector("summary").addEventListener("click", drawTools, { once: true });
  return step;
}

function drawStep([role, name, text]) {
  const step = cloneTemplate("step");
  step.dataset.role = role;
  step.querySelector(".role").textContent = role;
  for (const [selector, content] of [[".name", name], [".text", text]]) {
    if (ADDED_ROLES.has(role)) step.querySelector(selector).textContent = content;
    else setText(step.querySelector(selector), content);
  }
  return step;
}

// drawSide returns one conversation, headed by its recording and its outcome.
function drawSide(entry) {
  const side = cloneTemplate("side");
  side.querySelector("b").textContent = strings[entry[SIDE]];
  side.querySelector(".status").textContent = strings[entry[STATUS]];
  side.querySelector(".status").classList.add(strings[entry[TONE]]);
  if (strings[entry[TONE]] !== "good") side.querySelector(".why").textContent = strings[entry[REASON]];
  const steps = side.querySelector(".steps");
  for (let i = FIRST_STEP; i < entry.length; i += 3) steps.append(drawStep(textsOf(entry.slice(i, i + 3))));
  if (entry[TOOLS] !== NO_TOOL_LIST) {
    const firstSaid = [...steps.children].find((step) => !OPENING_ROLES.includes(step.dataset.role));
    steps.insertBefore(drawOffered(entry), firstSaid ?? null);
  }
  return side;
}

// sidesOf returns the entries to show side by side, with the base's first. An
// entry of the base is shown beside every other recording, and any other beside
// the base. A recording that lacks the entry's rep gives another of the same case.
function sidesOf(entry) {
  const isBase = (e) => strings[e[SIDE]] === base;
  const others = entries.filter((e) => e[CASE] === entry[CASE] && isBase(e) !== isBase(entry));
  const bySide = Map.groupBy(others, (e) => e[SIDE]);
  const beside = [...bySide.values()].map((reps) => reps.find((e) => e[REP] === entry[REP]) ?? reps[0]);
  return isBase(entry) ? [entry, ...beside] : [...beside, entry];
}

function drawLinks(entry) {
  const line = document.createElement("p");
  line.className = "links";
  const addLink = (text, place, view) => {
    const link = addElement(line, "a", "", text);
    link.href = formatAddress(place, new URLSearchParams(view));
    if (view) link.dataset.view = view;
    line.append(" ");
  };
  addLink("Link to this transcript", "transcripts", new URLSearchParams({ case: strings[entry[TITLE]], open: idOf(entry) }).toString());
  const links = textsOf(lists[entry[LINKS]]);
  for (let i = 0; i < links.length; i += 3) addLink(...links.slice(i, i + 3));
  return line;
}

// drawEntry returns a row of the list. Its conversation is drawn when it is first opened.
function drawEntry(entry, isOpen) {
  const details = cloneTemplate("entry");
  details.className = strings[entry[TONE]];
  details.dataset.id = idOf(entry);
  details.querySelector(".status").textContent = strings[entry[STATUS]];
  details.querySelector(".tags").textContent = strings[entry[TAGS]];
  details.querySelector(".reason").textContent = strings[entry[REASON]];
  setText(details.querySelector(".title"), strings[entry[TITLE]]);
  if (anyTerm) setText(addElement(details.querySelector(".reason"), "div"), quoteOfMatch(entry));

  const drawBody = () => {
    details.querySelector(".steps").replaceWith(drawLinks(entry));
    addElement(details, "div", "sides").append(...sidesOf(entry).map(drawSide));
  };
  details.open = isOpen;
  if (isOpen) drawBody();
  else details.addEventListener("toggle", drawBody, { once: true });
  return details;
}

