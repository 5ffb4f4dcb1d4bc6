// In up to $limit posts, remove the mentions and links that lead to some people, and the quotes and links that
// lead to the posts with $ids or $urls. The people's $handles are in lower case; $people has each after its
// platform and a colon. These long lists are only asked with IN, which the server answers from a set.
MATCH (n:Document|Comment)
WHERE n.mentions IS NOT NULL OR n.links IS NOT NULL OR n.quoted IS NOT NULL
WITH n,
     [name IN n.mentions WHERE NOT (toLower(name) IN $handles
       AND (n.platform IS NULL OR n.platform + ':' + toLower(name) IN $people OR ':' + toLower(name) IN $people))] AS mentions,
     [link IN n.links WHERE NOT (link IN $urls OR any(path IN [split(split(link, '?')[0], '#')[0]] WHERE
       any(rest IN split(path, '/status/')[1..] + last(split(path, '/')) WHERE
         size(split(rest, '/')[0]) > 8 AND split(rest, '/')[0] IN $ids)
       OR any(page IN $profiles WHERE any(name IN [rest IN split(toLower(path), page[1])[1..] | split(rest, '/')[0]] WHERE
         name IN $handles AND (page[0] IS NULL OR page[0] + ':' + name IN $people OR ':' + name IN $people)))))] AS links
WHERE mentions <> n.mentions OR links <> n.links OR n.quoted IN $ids
WITH n, mentions, links LIMIT $limit
SET n.mentions = nullIf(mentions, []), n.links = nullIf(links, []),
    n.quoted = CASE WHEN NOT n.quoted IN $ids THEN n.quoted END
RETURN count(*) AS done
