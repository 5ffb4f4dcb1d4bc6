// In up to $limit posts, remove the mentions and links that lead to the $people, each a [platform, handle in
// lower case], and the quotes and links that lead to the posts with $ids or $urls.
MATCH (n:Document|Comment)
WHERE n.mentions IS NOT NULL OR n.links IS NOT NULL OR n.quoted IS NOT NULL
WITH n, [person IN $people WHERE coalesce(person[0] = n.platform, true) | person[1]] AS handles
WITH n, [name IN n.mentions WHERE NOT toLower(name) IN handles] AS mentions,
     [link IN n.links WHERE NOT (link IN $urls OR any(parts IN [split(split(link, '?')[0], '/')] WHERE
       (size(last(parts)) > 8 AND last(parts) IN $ids) OR any(person IN $people WHERE any(start IN $profiles WHERE
         (toLower(link) + '/') CONTAINS replace(start, 'HANDLE', person[1])))))] AS links
WHERE mentions <> n.mentions OR links <> n.links OR n.quoted IN $ids
WITH n, mentions, links LIMIT $limit
SET n.mentions = nullIf(mentions, []), n.links = nullIf(links, []),
    n.quoted = CASE WHEN NOT n.quoted IN $ids THEN n.quoted END
RETURN count(*) AS done
