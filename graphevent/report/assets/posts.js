// An event's posts, with their replies.
const PAGE_OF_POSTS = 25;

function postsOf(event) {
  if (event.posts) return event.posts;
  event.posts = event.shown.map(([id, seconds, author, title, text, tags, url, links, replyCount, reposts, development]) => (
    { id, time: seconds * 1000, author, title, text, tags, url, links, replyCount, reposts, development, replies: [] }));
  for (const [post, seconds, author, text, likes] of event.replies) {
    event.posts[post].replies.push({ time: seconds && seconds * 1000, author, text, likes });
  }
  return event.posts;
}

// Only web addresses become links. Anything else, such as "javascript:", is shown as the text that it is.
const link = (url, text = clipped(url.replace(/^https?:\/\/(www\.)?/i, ""), 60)) =>
  /^https?:\/\//i.test(url) ? element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text) : url;
const note = (text) => element("p", { class: "note" }, text);
const byline = (author, time, ...more) => element("div", { class: "by" },
  [author && element("bdi", {}, author), time && minutes.format(time), ...more].filter(Boolean).flatMap((part) => [" · ", part]).slice(1));

const replyItem = ({ author, time, text, likes }) =>
  element("li", {}, element("p", {}, text), byline(author, time, likes && counted(likes, "like")));

// The `open` replies are shown at once, and the others on a click.
function replyThread({ replies, replyCount }, open) {
  const others = replies.filter((reply) => !open.includes(reply)).sort((a, b) => a.time - b.time);
  const label = open.length ? `${number(others.length)} more` : `Read ${counted(others.length, "reply", "replies")}`;
  const summary = element("summary", {}, label, replies.length < replyCount && ` (${number(replyCount - replies.length)} left out)`);
  const list = element("ol", { class: "replies" });
  return [
    open.length && element("ol", { class: "replies" }, open.map(replyItem)),
    others.length && element("details", { toggle: () => list.replaceChildren(...others.map(replyItem)) }, summary, list),
  ];
}

function postItem(post, open = []) {
  const { id, title, text } = post;
  const tags = post.tags.filter((tag) => !text.includes(`#${tag}`));
  const pieces = text.split(/(https?:\/\/\S+)/);
  const counts = [post.reposts && counted(post.reposts, "repost"), post.replyCount && counted(post.replyCount, "reply", "replies")];
  return element(
    "li",
    { title: `Document ${id}` },
    title && element("p", { class: "title" }, title),
    text && element("p", {}, pieces.map((piece) => (post.links.includes(piece) ? link(piece) : piece))),
    !title && !text && element("p", { class: "muted" }, `Document ${id}`),
    tags.length && element("p", { class: "tags" }, tags.join(", ")),
    post.links.filter((url) => !pieces.includes(url)).map((url) => element("p", { class: "tags" }, link(url))),
    byline(post.author, post.time, ...counts, post.url && link(post.url, "Open")),
    replyThread(post, open),
  );
}

function postList(posts, openReplies = () => []) {
  const list = element("ol", { class: "documents" });
  const extend = () => {
    const next = posts.slice(list.children.length, list.children.length + PAGE_OF_POSTS);
    list.append(...next.map((post) => postItem(post, openReplies(post))));
    more.hidden = list.children.length === posts.length;
  };
  const more = element("button", { class: "chip", click: extend }, "Show more");
  extend();
  return [list, more];
}

const inTime = (posts) => posts.toSorted((a, b) => a.time - b.time);
const sampleNote = (event) =>
  event.shown.length < event.documents && note(`This file holds ${number(event.shown.length)} of the ${number(event.documents)} documents.`);

function allPosts(event) {
  const posts = postsOf(event);
  if (posts.length <= 2 * event.leading) return [element("h3", {}, "Documents"), sampleNote(event), ...postList(inTime(posts))];
  return [
    element("h3", {}, "Typical documents"),
    ...postList(posts.slice(0, event.leading)),
    element("h3", {}, "The others, in order of time"),
    sampleNote(event),
    ...postList(inTime(posts.slice(event.leading))),
  ];
}

// Who posted first, what spread and what was discussed, and where the posts lead.
function peopleAndLinks(event) {
  if (!event.highlights) return [];
  const section = (heading, ids, replies) => {
    const posts = ids.flatMap((id) => postsOf(event).filter((post) => post.id === id));
    return posts.length ? [element("h3", {}, heading), postList(posts, (post) => post.replies.slice(0, replies))[0]] : [];
  };
  const tally = (heading, rows, show) => rows.length ? [
    element("h3", {}, heading),
    element("ol", { class: "tally" }, rows.map(([address, count]) => element("li", {}, element("span", {}, show(address)), number(count)))),
  ] : [];
  const { first, most_reposted, most_discussed, links, domains } = event.highlights;
  return [
    ...section("First to post", first, 0),
    ...section("Most reposted", most_reposted, 1),
    ...section("Most discussed", most_discussed, 2),
    ...tally("Top links", links, (url) => link(url)),
    ...tally("Top domains", domains, (domain) => domain),
  ];
}
