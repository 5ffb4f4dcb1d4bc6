// Those of $hashes that a cluster already has in its id.
UNWIND $hashes AS hash
MATCH (:Cluster {id: 'c' + hash})
RETURN collect(hash) AS hashes
