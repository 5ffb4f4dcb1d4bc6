// The chosen event: its facts, its pace, its people and its documents.
const PAGE_OF_DOCUMENTS = 25;

// Only web addresses become links. Anything else, such as "javascript:", is shown as the text that it is.
const source = (url) =>
  /^https?:\/\//i.test(url) ? element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "Open") : url;

function documentItem([id, seconds, author, title, text, tags, url]) {
  const by = [author && element("bdi", {}, author), minutes.format(seconds * 1000), url && source(url)].filter(Boolean);
  const unsaid = tags.filter((tag) => !text.includes(`#${tag}`));
  return element(
    "li",
    { title: `Document ${id}` },
    title && element("p", { class: "title" }, title),
    text && element("p", {}, text),
    !title && !text && element("p", { class: "muted" }, `Document ${id}`),
    unsaid.length && element("p", { class: "tags" }, unsaid.join(", ")),
    element("div", { class: "by" }, by.flatMap((part) => [" · ", part]).slice(1)),
  );
}

function documentList(documents) {
  const list = element("ol", { class: "documents" });
  const extend = () => {
    list.append(...documents.slice(list.children.length, list.children.length + PAGE_OF_DOCUMENTS).map(documentItem));
    more.hidden = list.children.length === documents.length;
  };
  const more = element("button", { class: "chip", click: extend }, "Show more");
  extend();
  return [list, more];
}

function documentsSection(event, wanted, description) {
  const inTime = (documents) => documents.toSorted((a, b) => a[1] - b[1]);
  const note = (text) => element("p", { class: "note" }, text);
  const leftOut = event.documents - event.shown.length;
  const sampled = leftOut > 0 && note(`This file holds ${number(event.shown.length)} of the ${number(event.documents)} documents.`);
  const matching = wanted ? event.shown.filter(wanted) : [];
  if (matching.length) {
    const all = element("button", { class: "chip", click: () => showDocuments(event) }, "All documents");
    return [element("h3", {}, description), sampled, ...documentList(inTime(matching)), " ", all];
  }
  if (event.shown.length <= 2 * event.leading) {
    return [element("h3", {}, "Documents"), sampled, ...documentList(inTime(event.shown))];
  }
  return [
    element("h3", {}, "Typical documents"),
    ...documentList(event.shown.slice(0, event.leading)),
    element("h3", {}, "The others, in order of time"),
    sampled,
    ...documentList(inTime(event.shown.slice(event.leading))),
  ];
}

function showDocuments(event, wanted, description) {
  find("#documents").replaceChildren(...documentsSection(event, wanted, description).filter(Boolean));
}

function pace({ bars, start, end }) {
  const highest = Math.max(1, ...bars);
  const bar = (documents, place) => element("div", {
    style: `height: ${documents ? Math.max(4, (100 * documents) / highest) : 0}%`,
    title: `${counted(documents, "document")} from ${minutes.format(start + ((end - start) * place) / bars.length)}`,
  });
  return [
    element("div", { class: "bars", role: "img", "aria-label": "Documents over time" }, bars.map(bar)),
    element("p", { class: "note ends" }, [start, end].map((time) => element("span", {}, minutes.format(time)))),
  ];
}

const documentText = ([id, , author, title, text, tags]) => [id, author, title, text, ...tags].join(" ");

function showDetail(event, { words, search, close }) {
  const detail = find("#detail");
  const sizes = [counted(event.documents, "document"), event.authors && counted(event.authors, "author")];
  const showAuthor = (author) => {
    showDocuments(event, (document) => document[2] === author, `Documents by ${author}`);
    find("#documents").scrollIntoView({ block: "nearest" });
  };
  detail.className = `card ${event.kind}`;
  detail.replaceChildren();
  fill(detail, {}, [
    element("button", { class: "chip back", click: close }, "← All events"),
    element("div", { class: "kind" }, element("span", { class: "dot" }), `${event.kind} · ${event.id}`),
    element("h2", { dir: "auto" }, event.name),
    element("p", {}, [days.formatRange(event.start, event.end), event.place, sizes.filter(Boolean).join(" by ")].filter(Boolean).join(" · ")),
    element("div", { class: "keywords" }, event.keywords.map((word) => element("button", { class: "chip", click: () => search(word) }, word))),
    event.bars && pace(event),
    networkFigure(event, showAuthor),
    element("div", { id: "documents" }),
  ]);
  const matches = (document) => words.every((word) => folded(documentText(document)).includes(word));
  showDocuments(event, words.length && matches, "Documents that match the search");
  detail.scrollTop = 0;
}
