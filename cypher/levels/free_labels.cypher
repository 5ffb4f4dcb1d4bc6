// Whether nobody else uses the plain labels, and whether there are `any` developments of ours.
RETURN NOT EXISTS { MATCH (n:Development) WHERE NOT n:GrapheventDevelopment } AS development,
       NOT EXISTS { MATCH (n:Story) WHERE NOT n:GrapheventStory } AS story,
       EXISTS { MATCH (:GrapheventDevelopment) } AS any
