// An event's authors in a ring, with those who commented on them around it, each near whom they answered.
const RING = { width: 520, inner: 92, outer: 160 };

// Authors who comment on each other sit side by side.
function seating({ authors, links }) {
  const seated = new Set();
  const seat = (person) => {
    if (person >= authors.length || seated.has(person)) return;
    seated.add(person);
    for (const [from, to] of links) if (from === person || to === person) seat(from + to - person);
  };
  authors.forEach((_, person) => seat(person));
  return [...seated];
}

function positions(network) {
  const { authors, others, links } = network;
  const angles = [];
  seating(network).forEach((person, seat) => (angles[person] = ((seat + 0.5) / authors.length) * 2 * Math.PI));
  const guests = Map.groupBy(others.map((_, other) => authors.length + other), (guest) => links.find(([from]) => from === guest)[1]);
  for (const [host, around] of guests) {
    const step = Math.min(0.3, (2 * Math.PI) / authors.length / around.length);
    around.forEach((guest, place) => (angles[guest] = angles[host] + (place - (around.length - 1) / 2) * step));
  }
  const inner = authors.length === 1 ? 0 : authors.length < 5 ? RING.inner * 0.6 : RING.inner + (links.length && !others.length ? 30 : 0);
  const outer = authors.length < 5 ? inner + 75 : RING.outer;
  return angles.map((angle, person) => {
    const radius = person < authors.length ? inner : outer - (person % 2) * 9;
    return { x: Math.sin(angle) * radius * (radius > RING.inner && !others.length ? 1.1 : 1.5), y: -Math.cos(angle) * radius };
  });
}

function networkFigure(event, showAuthor) {
  const { authors, others, links, pairs } = event.network;
  if (!authors.length) return [];
  const at = positions(event.network);
  const name = (person) => [...authors, ...others][person][0];
  const curves = links.map(([from, to, comments]) => {
    const [a, b] = [at[from], at[to]];
    const pull = from < authors.length ? 0.2 : 0.45;
    return shape(
      "path",
      {
        d: `M${a.x},${a.y}Q${(a.x + b.x) * pull},${(a.y + b.y) * pull} ${b.x},${b.y}`,
        class: from < authors.length ? "inside" : undefined,
        "stroke-width": Math.min(3, Math.sqrt(comments)),
      },
      shape("title", {}, `${name(from)} → ${name(to)}: ${counted(comments, "comment")}`),
    );
  });
  // With no comments to draw, the authors are tied to the event itself.
  const spokes = links.length || authors.length < 2 ? [] : [
    ...at.map(({ x, y }) => shape("path", { d: `M0,0L${x},${y}` })),
    shape("rect", { x: -7, y: -7, width: 14, height: 14, rx: 3 }, shape("title", {}, event.name)),
  ];
  const focus = (person) =>
    curves.forEach((curve, link) => curve.classList.toggle("dim", person >= 0 && !links[link].slice(0, 2).includes(person)));
  const most = extent(authors.map(([, documents]) => documents))[1];
  const people = [...authors, ...others].map(([author, documents], person) => {
    const { x, y } = at[person];
    const seated = person < authors.length;
    const radius = seated ? 4 + 7 * Math.sqrt(documents / most) : 3.5;
    const about = seated ? counted(documents, "document") : documents ? "also posted" : "only commented";
    const sideways = Math.abs(x) > 45;
    const label = {
      x: x + Math.sign(Math.round(x)) * (sideways ? radius + 4 : -radius),
      y: sideways ? y + 4 : y < 0 ? y - radius - 5 : y + radius + 13,
      "text-anchor": ["end", "middle", "start"][Math.sign(Math.round(x)) + 1],
    };
    return shape(
      "g",
      {
        class: documents ? "author" : "visitor",
        pointerenter: () => focus(person),
        pointerleave: () => focus(-1),
        click: () => documents && showAuthor(author),
      },
      shape("title", {}, `${author}: ${about}`),
      shape("circle", { cx: x, cy: y, r: radius }),
      seated && shape("text", label, clipped(author.match(/\((@\S+)\)$/)?.[1] ?? author, 16)),
    );
  });
  const halfHeight = extent(at.map(({ y }) => Math.abs(y)))[1] + 28;
  const viewBox = `${-RING.width / 2} ${-halfHeight} ${RING.width} ${2 * halfHeight}`;
  const notes = [
    authors.length < event.authors && `The busiest ${authors.length} of ${number(event.authors)} authors.`,
    links.length ? "Lines are comments; hollow dots only commented." : "No comments by others are known.",
    links.length < pairs && `The strongest ${links.length} of ${number(pairs)} links are drawn.`,
  ];
  return [
    element("h3", {}, "Authors and comments"),
    shape("svg", { class: "network", viewBox, role: "img", "aria-label": "Authors and their comments" }, spokes, curves, people),
    element("p", { class: "note" }, notes.filter(Boolean).join(" ")),
  ];
}
