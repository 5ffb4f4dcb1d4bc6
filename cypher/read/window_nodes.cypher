// The unclustered documents after $after and up to $last, each an [arrival, id].
MATCH (d:Document)
USING INDEX d:Document(arrival)
WHERE $after[0] <= d.arrival <= $last[0] AND d:Unclustered
  AND (d.arrival > $after[0] OR d.id > $after[1]) AND (d.arrival < $last[0] OR d.id <= $last[1])
RETURN collect(elementId(d)) AS nodes
