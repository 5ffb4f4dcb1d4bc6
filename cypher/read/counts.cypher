// The number of nodes with each of our labels, from the server's count store.
RETURN COUNT { (:Document) } AS Document, COUNT { (:Author) } AS Author, COUNT { (:Comment) } AS Comment,
       COUNT { (:Cluster) } AS Cluster, COUNT { (:Event) } AS Event, COUNT { (:Unclustered) } AS Unclustered,
       COUNT { (:Waiting) } AS Waiting, COUNT { (:Late) } AS Late, COUNT { (:Stale) } AS Stale
