"""The driver's errors, sorted into those worth another try and messages that a user can act on."""

import re

from neo4j import exceptions as driver

from graphevent.disk import says_full
from graphevent.errors import DatabaseError, GrapheventError, InputError
from graphevent.graph.address import Address
from graphevent.graph.certificates import untrusted_certificate

DRIVER_ERRORS = (driver.Neo4jError, driver.DriverError)
_MEMORY = (
    "MemoryPoolOutOfMemoryError",
    "TransactionMemoryLimit",
    "TransactionOutOfMemoryError",
    "OutOfMemoryError",
)
# What a server says once a failed write, nearly always to a full disk, has put it out of action.
_CANNOT_WRITE = ("TransactionLogError", "TransactionCommitFailed", "TransactionStartFailed")


class TooLargeError(DatabaseError):
    """A transaction that exceeds the server's memory limit. Resending it is no use; splitting it is."""


class DiskError(DatabaseError):
    """The server could not write to its disk, and must be restarted before it writes again."""


class UnreachableError(DatabaseError):
    """The server does not answer."""


class ReadOnlyError(InputError):
    """A statement that writes, in a read transaction."""


def _title(error: Exception) -> str:
    return (getattr(error, "code", None) or "").rpartition(".")[2]


def _said(error: Exception) -> str:
    return str(getattr(error, "message", None) or error).strip()


def is_passing(error: Exception) -> bool:
    """Whether the transaction may succeed in a moment: a deadlock, a dropped connection, a new leader."""
    if _title(error) in _MEMORY:
        return False
    return isinstance(error, driver.IncompleteCommit) or (
        isinstance(error, DRIVER_ERRORS) and error.is_retryable()
    )


def explain(error: Exception, address: Address) -> GrapheventError:
    title, said = _title(error), _said(error)
    server = f"Neo4j at {address.uri}"
    if title in _MEMORY:
        return TooLargeError(
            f"{server} has too little transaction memory for this step. Give it a larger heap, or raise its "
            "db.memory.transaction.max and dbms.memory.transaction.total.max."
        )
    if title in _CANNOT_WRITE or says_full(said):
        restart = "" if address.private else ", restart the server"
        return DiskError(
            f"{server} could not write; most likely its disk is full. What was stored before is safe. "
            f"Free some space{restart}, and run the command again."
        )
    if isinstance(error, driver.AuthError) or title in ("AuthenticationRateLimit", "CredentialsExpired"):
        fix = "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        if address.private:
            fix = "Run `graphevent db stop`, and delete neo4j/password in the workspace to get a new one."
        return DatabaseError(f"{server} refused the password of user {address.username!r}. {fix}")
    if title == "DatabaseNotFound":
        return DatabaseError(f"{server} has no database named {address.database!r}. Check NEO4J_DATABASE.")
    if title == "AccessMode":
        return ReadOnlyError(
            "This query would change the graph, and queries only read. Add --write to allow it."
        )
    if reason := untrusted_certificate(error):
        unchecked = re.sub(r"^(\w+)\+s:", r"\1+ssc:", address.uri)
        return DatabaseError(
            f"{server} has a certificate that this machine does not trust ({reason}). Set SSL_CERT_FILE to a "
            f"file with the certificate of its issuer. To encrypt with no check, use {unchecked}."
        )
    if isinstance(error, driver.ServiceUnavailable | driver.SessionExpired):
        fix = "Check that it is running, and that NEO4J_URI is its Bolt address."
        if address.private:
            fix = "It was stopped or it crashed. Run the command again, which restarts it."
        return UnreachableError(f"Cannot reach {server}. {fix}")
    if isinstance(error, driver.ConfigurationError | ValueError) and not title:
        return DatabaseError(
            f"{address.uri!r} is not a Neo4j address that can be reached. "
            "Set NEO4J_URI to one such as bolt://localhost:7687."
        )
    if isinstance(error, driver.ClientError) and ".Statement." in (error.code or ""):
        return InputError(f"Neo4j could not run the query: {said}")
    return DatabaseError(f"{server} reported: {said}")
