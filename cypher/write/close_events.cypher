// Mark the reopened events $rows as whole again.
UNWIND $rows AS id
MATCH (e:Event {id: id})
REMOVE e:GrapheventReopened
