// Give Neo4j Browser our style sheet and saved queries, then open it on the event named in the address.
const asked = new URLSearchParams(location.search);
const { style, queries } = await (await fetch("graphevent.json")).json();

// 'EVENT_ID', 'OTHER_EVENT_ID' and 'AUTHOR_ID' are filled in from the address. Cypher reads JSON's escapes.
const onEvent = (query) =>
  query.replace(/'(\w+)_ID'/g, (placeholder, name) => (asked.has(name.toLowerCase()) ? JSON.stringify(asked.get(name.toLowerCase())) : placeholder));
const stored = (key) => JSON.parse(localStorage.getItem(`neo4j.${key}`));
const store = (key, value) => localStorage.setItem(`neo4j.${key}`, JSON.stringify(value));
const pairs = (text, pattern, convert) =>
  Object.fromEntries([...text.matchAll(pattern)].map(([, key, value]) => [key, convert(value)]));

// Each version of the sheet is applied once, so that a user's own colours last.
if (localStorage.getItem("graphevent.style") !== style) {
  const rule = (body) => pairs(body, /([\w-]+): (.*);/g, (value) => value.replaceAll("'", ""));
  store("grass", { ...stored("grass"), ...pairs(style, /^(\S+) \{$(.*?)^\}/gms, rule) });
  localStorage.setItem("graphevent.style", style);
}

// A query that the user has edited, or moved out of our folder, is theirs from then on.
const written = JSON.parse(localStorage.getItem("graphevent.queries")) ?? {};
const kept = (stored("documents") ?? []).filter((it) => it.folder !== "graphevent" || it.content !== written[it.id]);
const ours = Object.entries(queries)
  .map(([name, query]) => ({ id: `graphevent-${name}`, folder: "graphevent", content: onEvent(query) }))
  .filter(({ id }) => !kept.some((it) => it.id === id));
store("documents", [...kept, ...ours]);
localStorage.setItem("graphevent.queries", JSON.stringify(Object.fromEntries(ours.map((it) => [it.id, it.content]))));
store("folders", [...(stored("folders") ?? []).filter(({ id }) => id !== "graphevent"), { id: "graphevent", name: "graphevent" }]);

const connectURL = `bolt://neo4j@${location.hostname}:${Number(asked.get("bolt"))}`;
location.replace("./?" + new URLSearchParams({ connectURL, cmd: "edit", arg: onEvent(queries.draw_event).trim() }));
