// The number of nodes with each of our labels, from the server's count store.
CALL () { MATCH (n:Document) RETURN count(n) AS Document }
CALL () { MATCH (n:Author) RETURN count(n) AS Author }
CALL () { MATCH (n:Comment) RETURN count(n) AS Comment }
CALL () { MATCH (n:Cluster) RETURN count(n) AS Cluster }
CALL () { MATCH (n:Event) RETURN count(n) AS Event }
CALL () { MATCH (n:Unclustered) RETURN count(n) AS Unclustered }
CALL () { MATCH (n:Waiting) RETURN count(n) AS Waiting }
CALL () { MATCH (n:Late) RETURN count(n) AS Late }
CALL () { MATCH (n:Stale) RETURN count(n) AS Stale }
RETURN Document, Author, Comment, Cluster, Event, Unclustered, Waiting, Late, Stale
