// Take events out of the rankings, or put them back. $rows: [event, whether it is muted]
UNWIND $rows AS row
MATCH (e:Event {id: row[0]})
WITH e, row[1] AS muted, coalesce(e.muted_score, e.score) AS score
SET e.score = CASE WHEN muted THEN 0.0 ELSE score END, e.muted_score = CASE WHEN muted THEN score END
