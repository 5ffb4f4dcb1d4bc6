// An event's developments, and the stories that join events.
const FIRST_STORIES = 3;
const STORY_DEVELOPMENTS = 40;
const clock = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", timeZone: data.timezone });
const byStart = (items) => items.toSorted((a, b) => a.start - b.start);
const storySize = (story) => [days.formatRange(story.start, story.end), counted(story.events, "event"), counted(story.documents, "document")].join(" · ");

// A link to an event or a story of this file.
function linkTo(target, ...content) {
  const click = (press) => {
    if (press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    choose(target);
  };
  return element("a", { href: address(target.id), click }, ...content);
}

// In order of time, under their days. Each opens its posts in place.
function developmentList(event, developments) {
  const largest = Math.max(...developments.map(({ documents }) => documents));
  let lastDay;
  const item = ({ id, text, start, documents, author }) => {
    const posts = element("div");
    const toggle = ({ target }) => {
      if (!target.open || posts.firstChild) return;
      const held = inTime(postsOf(event).filter((post) => post.development === id));
      fill(posts, {}, [held.length < documents && note(`This file holds ${number(held.length)} of its ${number(documents)} documents.`), postList(held)]);
    };
    const day = days.format(start);
    const summary = element(
      "summary",
      {},
      element("time", { title: minutes.format(start) }, clock.format(start)),
      element("span", { class: "mark" }, element("span", { style: `scale: ${Math.max(0.35, Math.sqrt(documents / largest))}` })),
      element("span", {}, element("bdi", {}, text), element("small", {}, counted(documents, "document"), author && " · first by ", author && element("bdi", {}, author))),
    );
    return element("li", {}, day !== lastDay && element("h4", {}, (lastDay = day)), element("details", { toggle }, summary, posts));
  };
  return element("ol", { class: "developments" }, byStart(developments).map(item));
}

function howItUnfolded(event) {
  if (event.developments.length < 2) return [];
  return [element("h3", {}, "How it unfolded"), developmentList(event, event.developments)];
}

function storyLink(event) {
  const story = data.stories.find(({ event_ids }) => event_ids.includes(event.id));
  return story && element("p", { class: "note" }, "Part of the story ", linkTo(story, element("bdi", {}, story.name)), `, of ${counted(story.events, "event")}.`);
}

// The stories that have a listed event, above the events.
function drawStories(listed, all = false) {
  const ids = new Set(listed.map(({ id }) => id));
  const stories = data.stories.filter(({ event_ids }) => event_ids.some((id) => ids.has(id)));
  const row = (story) => element("li", {}, linkTo(story, element("bdi", {}, story.name)), element("small", {}, storySize(story)));
  const showAll = () => (drawStories(listed, true), find("#stories").querySelectorAll("a")[FIRST_STORIES].focus());
  find("#stories").hidden = !stories.length;
  find("#stories").replaceChildren();
  fill(find("#stories"), {}, [
    element("h3", {}, "Stories"),
    element("ol", {}, stories.slice(0, all ? undefined : FIRST_STORIES).map(row)),
    !all && stories.length > FIRST_STORIES && element("button", { class: "chip", click: showAll }, `All ${number(stories.length)} stories`),
  ]);
}

function showStory(story, close) {
  const events = byStart(story.event_ids.map((id) => byId.get(id)).filter(Boolean));
  const best = new Set(events.flatMap((event) => event.developments).sort((a, b) => b.score - a.score).slice(0, STORY_DEVELOPMENTS));
  const chapter = (event) => {
    const developments = event.developments.length > 1 ? event.developments.filter((one) => best.has(one)) : [];
    return [
      element("h3", { class: "chapter" }, linkTo(event, element("bdi", {}, event.name))),
      note(`${days.formatRange(event.start, event.end)} · ${counted(event.documents, "document")}`),
      developments.length ? developmentList(event, developments) : event.headline && element("p", { dir: "auto" }, event.headline),
    ];
  };
  showPane("event", close, [
    element("div", { class: "kind" }, `story · ${story.id}`),
    element("h2", { dir: "auto" }, story.name),
    story.headline && element("blockquote", { dir: "auto" }, story.headline),
    element("p", {}, storySize(story)),
    events.length < story.events && note(`This file holds ${number(events.length)} of its events.`),
    ...events.map(chapter),
  ]);
}
