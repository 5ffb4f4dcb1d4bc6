"""Errors that a user can act on. Each message names the cause and the fix, in plain text."""


class GrapheventError(Exception):
    """The base of every error that the command line prints without a traceback."""


class InputError(GrapheventError):
    """A file, frame or option that cannot be used as given."""


class ModelError(GrapheventError):
    """A model file that cannot be read, or that does not fit the graph."""


class DatabaseError(GrapheventError):
    """A server that cannot be started, reached or used."""


class BusyError(DatabaseError):
    """Another writer holds the database."""


class NotReadyError(GrapheventError):
    """A command that needs an earlier stage to have run."""


class NotFoundError(GrapheventError):
    """An id or a name that the graph does not hold."""
