// The element ids of all Events and of all Clusters.
CALL () { MATCH (e:Event) RETURN collect(elementId(e)) AS events }
CALL () { MATCH (c:Cluster) RETURN collect(elementId(c)) AS clusters }
RETURN events, clusters
