// The authors whose handle, in lower case, is $handles[0], or is $handles[1] on $platform.
// Where a platform knows people by name alone, the account is the handle. A table's names keep their case.
MATCH (a:Author)
WITH a, coalesce(a.platform, $table) AS platform, coalesce(a.account, a.id) AS account
WITH a, platform, account, toLower(coalesce(a.handle, CASE WHEN a.platform IS NOT NULL THEN account END)) AS handle
WHERE handle = $handles[0] OR (handle = $handles[1] AND platform = $platform)
RETURN a.id AS id, platform, account
