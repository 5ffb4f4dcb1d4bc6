// What is new, grew or joined. A report that has this opens on it.
const digest = data.digest && { id: "new", ...data.digest };
const CHANGES = { new: "New", grew: "Grew", joined: "Joined with another" };

function showDigest(close) {
  const entry = ({ id, change, added, developments }) => {
    const event = byId.get(id);
    const size = counted(event.documents, "document") + (change === "new" ? "" : `, ${number(added)} of them new`);
    return [
      element("h3", { class: "chapter" }, linkTo(event, element("bdi", {}, event.name))),
      note([CHANGES[change], days.formatRange(event.start, event.end), size].join(" · ")),
      developments.length
        ? element("ul", { class: "news" }, developments.map((text) => element("li", { dir: "auto" }, text)))
        : event.headline && element("p", { dir: "auto" }, event.headline),
    ];
  };
  const changes = digest.changes.filter(({ id }) => byId.has(id));
  showPane("event", close, [
    element("h2", {}, "What is new"),
    note(digest.since === null ? "Since the last addition to the collection" : `Since ${minutes.format(digest.since)}`),
    !changes.length && element("p", {}, "No event has changed."),
    ...changes.map(entry),
  ]);
}
