// The chosen event: its facts, its pace, its places, its people and its documents.

// Bars over time. Each opens its documents, and the arrow keys move between them.
function pace({ bars, start, end }, select) {
  const highest = Math.max(1, ...bars);
  const edge = (place) => start + ((end - start) * place) / bars.length;
  const bar = (documents, place) => {
    const period = minutes.formatRange(edge(place), edge(place + 1));
    const inside = ({ time }) => Math.floor(edge(place) / 1000) * 1000 <= time
      && (place === bars.length - 1 ? time <= end : time < Math.floor(edge(place + 1) / 1000) * 1000);
    const label = `${counted(documents, "document")}, ${period}`;
    const click = ({ currentTarget }) => {
      select(inside, `Documents of ${period}`);
      currentTarget.setAttribute("aria-pressed", true);
    };
    return element(
      "button",
      { title: label, "aria-label": label, tabindex: place === bars.indexOf(highest) ? 0 : -1, disabled: documents ? undefined : "", click },
      element("span", { style: `height: ${documents ? Math.max(4, (100 * documents) / highest) : 0}%` }),
    );
  };
  const keydown = ({ key, target, currentTarget }) => {
    const filled = [...currentTarget.querySelectorAll(":enabled")];
    filled[filled.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
  };
  return [
    element("div", { class: "bars", role: "group", "aria-label": "Documents over time", keydown }, bars.map(bar)),
    element("p", { class: "note ends" }, [start, end].map((time) => element("span", {}, minutes.format(time)))),
  ];
}

function showDetail(event, { tests, search, close }) {
  const detail = find("#detail");
  const documents = element("div", { id: "documents" });
  const [top, bottom] = [element("div"), element("div")];
  // A selection is listed right under the bars, and the whole list at the end.
  const list = (place, parts) => {
    documents.replaceChildren(...parts.filter(Boolean));
    place.append(documents);
    for (const bar of detail.querySelectorAll(".bars [aria-pressed]")) bar.removeAttribute("aria-pressed");
  };
  const select = (wanted, heading, openReplies, place = top) => {
    const posts = inTime(postsOf(event).filter(wanted));
    const all = element("button", { class: "chip", click: () => (list(bottom, allPosts(event)), detail.focus()) }, "Clear this selection");
    list(place, [element("h3", {}, heading), sampleNote(event), ...postList(posts, openReplies), " ", all]);
  };
  const showAuthor = (author) => {
    select((post) => post.author === author, `Documents by ${author}`, undefined, bottom);
    documents.scrollIntoView({ block: "nearest" });
  };

  const quoted = postsOf(event).find((post) => post.id === event.headline_document);
  const sizes = [counted(event.documents, "document"), event.authors && counted(event.authors, "author")];
  showPane(event.kind, close, [
    element("div", { class: "kind" }, element("span", { class: "dot" }), `${event.kind} · ${event.id}`),
    element("h2", { dir: "auto" }, event.name),
    event.headline && element("blockquote", { dir: "auto" }, event.headline, quoted && byline(quoted.author, quoted.time)),
    element("p", {}, [days.formatRange(event.start, event.end), event.place, sizes.filter(Boolean).join(" by ")].filter(Boolean).join(" · ")),
    storyLink(event),
    element("div", { class: "keywords" }, event.keywords.map((word) => element("button", { class: "chip", click: () => search(word) }, word))),
    event.bars && pace(event, select),
    top,
    howItUnfolded(event),
    geotagFigure(event),
    peopleAndLinks(event),
    networkFigure(event, showAuthor),
    bottom,
  ]);

  // Words that only the event's name or dates have, such as a year, do not narrow its documents.
  const narrowing = tests.filter((test) => postsOf(event).some((post) => test(postText(post))));
  const matches = (text) => narrowing.every((test) => test(text));
  const isNamed = tests.every((test) => test(event.folded.name) || test(event.folded.about));
  if (!isNamed && narrowing.length && postsOf(event).some((post) => matches(postText(post)))) {
    const matchingReplies = (post) => post.replies.filter(({ author, text }) => matches(folded(`${author} ${text}`))).slice(0, 3);
    select((post) => matches(postText(post)), "Documents that match the search", matchingReplies);
  } else {
    list(bottom, allPosts(event));
  }
}

function showNoEvent(message, close) {
  showPane("", close, [element("p", { class: "muted", role: "status" }, message)]);
}
