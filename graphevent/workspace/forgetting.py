"""`forget`, and the wipe of the workspace's files that it leaves owed."""

from functools import partial

from graphevent.errors import InputError, NotFoundError
from graphevent.stages import forget as stage
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.workspace.session import Session


def forget(
    session: Session, asked: dict[str, list[str]], private: bool, confirm: Confirm | None
) -> Forgotten:
    request = asked | {"private": private}
    with session.writing("forget") as store:
        owed = session.owed_wipe()
        owe = partial(session.owe_wipe, request=request)
        try:
            return stage.forget(store, session.folder, asked, confirm, session.progress, owe, private=private)
        except NotFoundError:
            if not (owed and owed["request"] == request):
                raise
        except InputError:
            if not owed or any(request.values()):
                raise
    # The last `forget` was killed after its deletions, and only its wipe was left to do.
    return Forgotten(0, 0, 0)
