// The authors with the accounts $ids, on any platform. rows: [id, account, platform, handle, display_name]
UNWIND $ids AS account
CALL (account) {
  MATCH (a:Author {id: account}) WHERE a.account IS NULL RETURN a
  UNION ALL
  MATCH (a:Author {account: account}) RETURN a
}
RETURN collect([a.id, account, a.platform, a.handle, a.display_name]) AS rows
