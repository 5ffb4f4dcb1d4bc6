// The Mastodon posts with the addresses $urls, or all if that is null. rows: [url, id]
MATCH (n:Document|Comment)
WHERE n.platform = 'mastodon' AND ($urls IS NULL OR n.url IN $urls)
RETURN collect([n.url, n.id]) AS rows
