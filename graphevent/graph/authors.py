"""Authors by what a user calls them.

An Author's id is their account as the source wrote it. Where another platform's author had that first, it
is `platform:account`, and `account` is a property too. Plain tables count as one platform, called "table".
"""

from graphevent.errors import InputError, NotFoundError
from graphevent.graph.connection import Store

TABLE = "table"


def find_author(store: Store, name: str, *, beyond_doubt: bool = False) -> str:
    """The id of the one author with this id, `platform:account` or handle.

    An id goes before someone else's equal handle, unless the answer must be `beyond_doubt`.
    """
    name = name.encode(errors="replace").decode().strip()
    platform, _, account = name.partition(":")
    handles = [name.removeprefix("@").lower(), account.removeprefix("@").lower()]
    found = store.read("read/authors_by_id", name=name, platform=platform, account=account, table=TABLE)
    if not found or (beyond_doubt and not account):
        named = store.read("read/authors_by_handle", handles=handles, platform=platform, table=TABLE)
        found += [author for author in named if author not in found]
    if not found and name.startswith("@"):
        return find_author(store, name.lstrip("@"))
    if not found:
        raise NotFoundError(
            f"There is no author {name!r}. Give an id or a handle as `graphevent event ID` shows it."
        )
    if len(found) > 1:
        people = " and ".join(sorted(f"{row['platform']}:{row['account']}" for row in found[:10]))
        raise InputError(f"{name!r} names {len(found)} people. Say which you mean: {people}.")
    return str(found[0]["id"])
