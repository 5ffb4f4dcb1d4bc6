// The list of events, with its search, kinds and order. It drives the charts and the detail.
const PAGE_OF_EVENTS = 40;
const KINDS = { event: "Events", topic: "Topics", album: "Albums", minor: "Minor" };
const COLUMNS = [
  { key: "name", label: "Name", direction: 1 },
  { key: "start", label: "When", direction: 1, class: "when", text: (event) => days.format(event.start) },
  { key: "documents", label: "Documents", direction: -1, class: "number wide" },
  hasAuthors && { key: "authors", label: "Authors", direction: -1, class: "number wide" },
  { key: "score", label: "Score", direction: -1, class: "number", text: (event) => number(+event.score.toFixed(event.score < 10 ? 1 : 0)) },
].filter(Boolean);
// `chosen` is the event or story on show, and `unknown` an id that the address gave and this file lacks.
const state = { query: "", tests: [], kind: null, key: "score", direction: -1, rows: PAGE_OF_EVENTS, chosen: null, unknown: "", listed: [] };
const byId = new Map(data.events.map((event, rank) => [event.id, Object.assign(event, { rank })]));
for (const story of data.stories) byId.set(story.id, story);
if (digest) byId.set(digest.id, digest);
const charts = [];
// On a narrow screen an event covers the list, so none opens unless it is asked for.
const narrow = matchMedia("(max-width: 900px)");

function filter() {
  state.tests = searchTests(state.query);
  const found = data.events.filter((event) => (event.relevance = relevance(event, state.tests)));
  state.listed = found.filter((event) => !state.kind || event.kind === state.kind);
  const chip = (kind, label, count) => element(
    "button",
    { class: `chip ${kind ?? ""}`, "aria-pressed": state.kind === kind, "data-kind": kind ?? "all", click: () => setKind(kind) },
    kind && element("span", { class: "dot" }),
    `${label} ${number(count)}`,
  );
  const present = Object.entries(KINDS).filter(([kind]) => data.events.some((event) => event.kind === kind));
  find("#kinds").replaceChildren(
    chip(null, "All", found.length),
    ...present.map(([kind, label]) => chip(kind, label, found.filter((event) => event.kind === kind).length)),
  );
  const hidden = data.events.length - state.listed.length;
  find("#hidden").hidden = !hidden;
  find("#hidden span").textContent = `${number(hidden)} of ${number(data.events.length)} hidden by the filter.`;
  for (const chart of charts) chart.list(state.listed);
  drawStories(state.listed);
  sort();
}

function setKind(kind) {
  refine({ kind });
  find(`#kinds [data-kind="${kind ?? "all"}"]`).focus();
}

function sort() {
  const { key, direction } = state;
  const compare = key === "name" ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
  const byMatch = (a, b) => (key === "score" && direction < 0 ? b.relevance - a.relevance : 0);
  state.listed.sort((a, b) => byMatch(a, b) || direction * compare(a[key], b[key]) || a.rank - b.rank);
  state.rows = PAGE_OF_EVENTS;
  for (const { key: own, heading } of COLUMNS) {
    if (own === key) heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  }
  drawRows();
}

function eventRow(event) {
  const name = element("a", { href: address(event.id) }, element("span", { class: "dot", title: event.kind }), element("bdi", {}, event.name));
  const about = [event.place, event.headline].filter(Boolean).join(" · ") || event.keywords.slice(0, 5).join(", ");
  const click = (press) => {
    if (press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    choose(event);
  };
  return element(
    "tr",
    { class: event.kind, "data-id": event.id, "aria-current": event === state.chosen, click },
    element("td", {}, name, element("small", {}, about)),
    COLUMNS.slice(1).map((column) => element("td", { class: column.class }, column.text?.(event) ?? number(event[column.key]))),
  );
}

function drawRows() {
  const rows = state.listed.slice(0, state.rows);
  find("#list tbody").replaceChildren(...rows.map(eventRow));
  find("#found").textContent = rows.length ? `${number(rows.length)} of ${number(state.listed.length)}` : "Nothing matches.";
  find("#more").hidden = rows.length === state.listed.length;
}

// As in #e12ab?q=zombie&kind=event&sort=-start: all that it takes to show the same again.
function address(id) {
  const { query, kind, key, direction } = state;
  const order = `${direction < 0 ? "-" : ""}${key}`;
  const settings = Object.entries({ q: query, kind, sort: order !== "-score" && order }).filter(([, value]) => value);
  return `#${id}${settings.length ? `?${new URLSearchParams(settings)}` : ""}`;
}

function readAddress() {
  const [, id, rest] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const settings = new URLSearchParams(rest);
  const [, minus, key] = (settings.get("sort") ?? "").match(/^(-?)(.*)/);
  const order = COLUMNS.some((column) => column.key === key) ? { key, direction: minus ? -1 : 1 } : { key: "score", direction: -1 };
  const wanted = { query: settings.get("q") ?? "", kind: Object.hasOwn(KINDS, settings.get("kind")) ? settings.get("kind") : null, ...order };
  if (!state.listed.length || Object.entries(wanted).some(([name, value]) => state[name] !== value)) {
    Object.assign(state, wanted);
    find("#search").value = state.query;
    filter();
  }
  const before = state.chosen;
  const opening = location.hash || state.chosen || !digest ? (narrow.matches ? null : state.listed[0]) : digest;
  show(id ? byId.get(id) : opening, byId.has(id) ? "" : id);
  if (before && narrow.matches && !state.chosen) focusRow(before);
}

// A new search opens its best match. Otherwise the event on show stays, for as long as it is listed.
function refine(changes) {
  Object.assign(state, changes);
  find("#search").value = state.query;
  filter();
  const stays = !changes.query && state.listed.includes(state.chosen);
  show(narrow.matches ? null : stays ? state.chosen : state.listed[0]);
}

function choose(event) {
  if (event !== state.chosen) history.pushState(null, "", address(event.id));
  show(event);
  find("#detail").focus({ preventScroll: true });
}

function close() {
  const event = state.chosen;
  show(null);
  focusRow(event);
}

function focusRow(event) {
  const row = [...find("#list tbody").rows].find(({ dataset }) => dataset.id === event?.id);
  (row?.querySelector("a") ?? find("#list")).focus({ preventScroll: !row });
}

const markedEvent = () => (state.chosen?.kind ? state.chosen : null);

// Every change of what is on show passes here, so the address always names it.
function show(event, unknown = "") {
  Object.assign(state, { chosen: event ?? null, unknown });
  history.replaceState(null, "", address(event?.id ?? unknown));
  document.body.classList.toggle("reading", Boolean(event || unknown));
  coverList();
  for (const row of find("#list tbody").rows) row.setAttribute("aria-current", row.dataset.id === event?.id);
  for (const chart of charts) chart.mark(markedEvent());
  if (event && event === digest) showDigest(close);
  else if (event?.event_ids) showStory(event, close);
  else if (event) showDetail(event, { tests: state.tests, close, search: (query) => (refine({ query }), focusRow(state.listed[0])) });
  else showNoEvent(unknown ? `This report has no event “${unknown}”.` : state.listed.length ? "Choose an event in the list." : "Nothing matches.", close);
}

// The keyboard must not reach what an open event covers.
function coverList() {
  for (const part of ["#list", "#charts"]) find(part).inert = narrow.matches && document.body.classList.contains("reading");
}

function describeCollection() {
  const { counts, events } = data;
  const tiles = [[data.kinds.event ?? 0, "event"], [counts.Document, "document"], [counts.Author, "author"], [counts.Comment, "comment"]];
  find("#totals").append(...tiles.filter(([count], place) => count || !place).map(([count, noun]) =>
    element("div", {}, element("dt", {}, count === 1 ? noun : `${noun}s`), element("dd", {}, number(count)))));
  const shared = events.filter((event) => event.kind === "event");
  const [first, last] = withoutStrays((shared.length ? shared : events).flatMap((event) => [event.start, event.end]));
  if (events.length) find("#period").textContent = `${shared.length ? "Events" : "Documents"} of ${days.formatRange(first, last)}`;
  find("#unclear").hidden = events[0]?.score >= data.clearScore;

  const shown = events.reduce((sum, event) => sum + event.shown.length, 0);
  const parts = [
    events.length < counts.Event && `the best ${number(events.length)} of ${number(counts.Event)} groups`,
    shown < counts.Document && `${number(shown)} of ${number(counts.Document)} documents, which are all that a search can find`,
  ].filter(Boolean);
  const held = parts.length ? `This file holds ${parts.join(", and ")}.` : "This file holds every event and every document.";
  const replies = events.reduce((sum, event) => sum + event.replies.length, 0);
  const comments = ` Of ${counted(counts.Comment, "comment")}, it holds the text of ${counted(replies, "reply", "replies")}, the best on each document first.`;
  find("#left-out").append(element("b", {}, "What is left out. "), held, counts.Comment ? comments : "");
}

async function start() {
  describeCollection();
  for (const column of COLUMNS) {
    const click = () => refine({ key: column.key, direction: state.key === column.key ? -state.direction : column.direction });
    column.heading = element("th", { class: column.class, scope: "col" }, element("button", { click }, column.label));
    find("#list thead tr").append(column.heading);
  }
  find("#search").addEventListener("input", ({ target }) => refine({ query: target.value }));
  find("#hidden button").addEventListener("click", () => (refine({ query: "", kind: null }), find("#list").focus()));
  addEventListener("keydown", ({ key, target }) => key === "Escape" && target.id !== "search" && (state.chosen || state.unknown) && close());
  narrow.addEventListener("change", coverList);
  find("#more").addEventListener("click", () => {
    state.rows += 5 * PAGE_OF_EVENTS;
    drawRows();
  });
  addEventListener("hashchange", readAddress);
  if (digest) find("#period").append(" · ", linkTo(digest, "What is new"));
  find("#map").hidden = !data.atlas;
  readAddress();

  // The list is on screen before Bokeh's scripts, which come after this one, are read.
  await new Promise((resolve) => addEventListener("load", resolve));
  const made = [timelineChart(choose), ...(data.atlas ? [mapChart(choose)] : [])];
  for (const [chart] of made) {
    charts.push(chart);
    chart.list(state.listed);
    chart.mark(markedEvent());
  }
  await Promise.all(made.map(([, shown]) => shown));
  document.body.dataset.ready = "true";
}

start();
