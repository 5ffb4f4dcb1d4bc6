// The Mastodon posts with the addresses $urls. rows: [url, id]
MATCH (n:Document|Comment)
WHERE n.platform = 'mastodon' AND n.url IN $urls
RETURN collect([n.url, n.id]) AS rows
