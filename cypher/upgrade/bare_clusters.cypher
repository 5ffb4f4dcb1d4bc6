// Remove what format 1 kept on clusters and in the state, now that documents hold it.
CALL () {
  MATCH (c:Cluster)
  WHERE c.joined IS NOT NULL OR c.detached OR c.given_name IS NOT NULL OR c.inherited IS NOT NULL
  REMOVE c.joined, c.detached, c.given_name, c.inherited
}
CALL () { MATCH (note:Graphevent {id: 'former_ids'}) DELETE note }
MATCH (state:Graphevent {id: 'graph'})
REMOVE state.joins, state.journal, state.resetting
SET state.format = 2, state.outdated = CASE WHEN state.model IS NOT NULL THEN true END
