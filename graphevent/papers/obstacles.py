"""What a collection may lack."""

from graphevent.errors import InputError


class NotPossibleError(InputError):
    """The collection lacks what a method or a table needs. The message is a clause that says what."""
