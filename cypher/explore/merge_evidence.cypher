// Each cluster of an event, with the probability and the evidence of the merge that brought it.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[merged:PART_OF]-(c)
RETURN c.id AS cluster_id, c.documents AS documents, merged.partner AS partner_id, merged.round AS round,
       merged.probability AS probability, merged.similarity AS similarity,
       merged.comments AS comments, merged.mutual AS mutual
ORDER BY coalesce(round, 0), cluster_id
