// The authors whose handle, in lower case, is $handles[0], or is $handles[1] on $platform.
// Where a source knows people by name alone, the account is the handle.
MATCH (a:Author)
WITH a, coalesce(a.platform, $table) AS platform, coalesce(a.account, a.id) AS account
WITH a, platform, account, toLower(coalesce(a.handle, account)) AS handle
WHERE handle = $handles[0] OR (handle = $handles[1] AND platform = $platform)
RETURN a.id AS id, platform, account
