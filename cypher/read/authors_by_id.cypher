// The authors whose id or account is $name, and the one whose id is $account on $platform.
CALL () {
  MATCH (a:Author {id: $name}) RETURN a
  UNION
  MATCH (a:Author {account: $name}) RETURN a
  UNION
  MATCH (a:Author {id: $account}) WHERE coalesce(a.platform, $table) = $platform RETURN a
}
RETURN a.id AS id, coalesce(a.platform, $table) AS platform, coalesce(a.account, a.id) AS account
