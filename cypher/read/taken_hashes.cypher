// Those of $hashes that a cluster or an event already has in its id.
UNWIND $hashes AS hash
WITH hash, 'c' + hash AS cluster, 'e' + hash AS event
WHERE EXISTS { (:Cluster {id: cluster}) } OR EXISTS { (:Cluster {inherited: event}) }
RETURN collect(hash) AS hashes
