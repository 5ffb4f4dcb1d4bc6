// What would identify the authors and posts with element ids $nodes.
// rows: [is an author, is a document, platform, id, account, handle, display name, url, title, text]
UNWIND $nodes AS node
MATCH (n)
WHERE elementId(n) = node
RETURN collect([
  n:Author, n:Document, n.platform, n.id, n.account, n.handle, n.display_name, n.url, n.title, coalesce(n.description, n.text)
]) AS rows
