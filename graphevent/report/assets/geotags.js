// An event's geotags among the names of nearby towns and districts, with a scale.
const PLAN = { width: 520, height: 250, leastKm: 5 };

function geotagFigure(event) {
  if (!data.atlas || !event.geotags?.length) return [];
  const kmEach = 111.2;
  const inKm = (latitude, longitude) => [
    (((longitude - event.longitude + 540) % 360) - 180) * kmEach * Math.cos((event.latitude * Math.PI) / 180),
    (event.latitude - latitude) * kmEach,
  ];
  const tags = event.geotags.map(([latitude, longitude, documents]) => ({ km: inKm(latitude, longitude), documents }));
  const towns = data.atlas.towns.map(([name, latitude, longitude]) => ({ name, km: inKm(latitude, longitude) }));

  // The view is as high as it takes to hold nine places in ten, and the nearest name.
  const heightFor = ({ km: [x, y] }) => 2.4 * Math.max((Math.abs(x) * PLAN.height) / PLAN.width, Math.abs(y));
  const needed = tags.map(heightFor).sort((a, b) => a - b)[Math.floor((tags.length - 1) * 0.9)];
  const pixels = PLAN.height / Math.max(PLAN.leastKm, needed, Math.min(150, extent(towns.map(heightFor))[0]));
  const inView = (marks) => marks
    .map((mark) => ({ ...mark, x: mark.km[0] * pixels, y: mark.km[1] * pixels }))
    .filter(({ x, y }) => Math.abs(x) < PLAN.width / 2 - 8 && Math.abs(y) < PLAN.height / 2 - 8);

  const drawn = inView(tags);
  const dots = drawn.map(({ x, y, documents }) => shape(
    "circle",
    { cx: x, cy: y, r: 4 + 10 * Math.sqrt(documents / tags[0].documents) },
    shape("title", {}, counted(documents, "document")),
  ));
  const named = [];
  for (const town of inView(towns)) {
    const half = 3.3 * town.name.length;
    const x = Math.max(half - PLAN.width / 2, Math.min(PLAN.width / 2 - half, town.x));
    if (named.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - town.y) > 14)) named.push({ ...town, x, half });
  }
  const km = [500, 200, 100, 50, 20, 10, 5, 2, 1].find((length) => length * pixels < 130);
  const [left, bottom] = [12 - PLAN.width / 2, PLAN.height / 2 - 10];
  const viewBox = `${-PLAN.width / 2} ${-PLAN.height / 2} ${PLAN.width} ${PLAN.height}`;
  return [
    element("h3", {}, "Where its documents were made"),
    shape(
      "svg",
      { class: "geotags", viewBox, role: "img", "aria-label": `Geotags near ${named.slice(0, 5).map(({ name }) => name).join(", ")}` },
      dots,
      named.slice(0, 25).map(({ name, x, y }) => shape("text", { x, y: y + 4, "text-anchor": "middle" }, name)),
      shape("path", { d: `M${left},${bottom - 4}v4h${km * pixels}v-4` }),
      shape("text", { x: left + 4, y: bottom - 5 }, `${km} km`),
    ),
    note(
      "Rounded to about 250 m where three or more people were, and else to about a kilometre."
      + (drawn.length < tags.length ? ` Outside the view: ${counted(tags.length - drawn.length, "place")}.` : ""),
    ),
  ];
}
