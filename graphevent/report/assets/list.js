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
const state = { words: [], kind: null, key: "score", direction: -1, rows: PAGE_OF_EVENTS, chosen: null, listed: [] };
const byId = new Map(data.events.map((event, rank) => [event.id, Object.assign(event, { rank })]));
const charts = [];

function searchText(event) {
  const people = event.network.authors.map(([name]) => name);
  return (event.text ??= folded([event.id, event.name, event.place, ...event.keywords, ...people, ...event.shown.map(documentText)].join(" ")));
}

function filter() {
  const found = data.events.filter((event) => state.words.every((word) => searchText(event).includes(word)));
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
  for (const chart of charts) chart.list(state.listed);
  sort();
}

function setKind(kind) {
  state.kind = kind;
  filter();
  find(`#kinds [data-kind="${kind ?? "all"}"]`).focus();
}

function sort() {
  const { key, direction } = state;
  const compare = key === "name" ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
  state.listed.sort((a, b) => direction * compare(a[key], b[key]) || a.rank - b.rank);
  state.rows = PAGE_OF_EVENTS;
  for (const { key: own, heading } of COLUMNS) {
    if (own === key) heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  }
  drawRows();
}

function eventRow(event) {
  const name = element("a", { href: `#${event.id}` }, element("span", { class: "dot", title: event.kind }), element("bdi", {}, event.name));
  const about = event.place ?? event.keywords.slice(0, 5).join(", ");
  return element(
    "tr",
    { class: event.kind, "data-id": event.id, "aria-current": event === state.chosen, click: () => choose(event) },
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

function search(text) {
  find("#search").value = text;
  state.words = folded(text).split(/\s+/).filter(Boolean);
  filter();
  show(state.listed.includes(state.chosen) ? state.chosen : state.listed[0] ?? state.chosen);
}

// The address holds the choice, so that a link can name an event and Back returns to the list.
function choose(event) {
  location.hash = event.id;
}

function close() {
  history.replaceState(null, "", "#");
  document.body.classList.remove("reading");
}

function follow() {
  const event = byId.get(location.hash.slice(1));
  document.body.classList.toggle("reading", Boolean(event));
  show(event ?? state.chosen ?? data.events[0]);
}

function show(event) {
  if (!event) return;
  state.chosen = event;
  for (const row of find("#list tbody").rows) row.setAttribute("aria-current", row.dataset.id === event.id);
  for (const chart of charts) chart.mark(event);
  showDetail(event, { words: state.words, close, search: (word) => (close(), search(word)) });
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
  find("#left-out").append(element("b", {}, "What is left out. "), held, counts.Comment ? " Comments are counted, without their text." : "");
}

async function start() {
  describeCollection();
  for (const column of COLUMNS) {
    const click = () => {
      Object.assign(state, { key: column.key, direction: state.key === column.key ? -state.direction : column.direction });
      sort();
    };
    column.heading = element("th", { class: column.class, scope: "col" }, element("button", { click }, column.label));
    find("#list thead tr").append(column.heading);
  }
  find("#search").addEventListener("input", ({ target }) => search(target.value));
  find("#more").addEventListener("click", () => {
    state.rows += 5 * PAGE_OF_EVENTS;
    drawRows();
  });
  addEventListener("hashchange", follow);
  find("#map").hidden = !data.atlas;
  filter();
  follow();

  // The list is on screen before Bokeh's scripts, which come after this one, are read.
  await new Promise((resolve) => addEventListener("load", resolve));
  const made = [timelineChart(choose), ...(data.atlas ? [mapChart(choose)] : [])];
  for (const [chart] of made) {
    charts.push(chart);
    chart.list(state.listed);
    chart.mark(state.chosen);
  }
  await Promise.all(made.map(([, shown]) => shown));
  document.body.dataset.ready = "true";
}

start();
