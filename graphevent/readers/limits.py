"""Limits on input, all well above real data. docs/loading.md states them."""

from graphevent.errors import InputError

MEGABYTE = 2**20

# Neo4j cannot index a string of more than about 8 KB.
ID_BYTES = 1000
PREFIX_BYTES = 100
FIELD_BYTES = MEGABYTE
# A line, a JSON value or an XML element. A full page of tweets takes about 3 MB.
RECORD_BYTES = 64 * MEGABYTE
NESTING = 200
COLUMNS = 5000
# A sheet is held as a full rectangle. It may take the allowance, and this many times its unpacked size.
SHEET_GROWTH, SHEET_ALLOWANCE = 20, 200 * MEGABYTE
# Social media text packs 5 to 20 times. Anything may unpack to the allowance.
EXPANSION = 200
EXPANSION_ALLOWANCE = 64 * MEGABYTE

# How much is held in memory at once. No result depends on these.
PIECE_ROWS = 500_000
PIECE_BYTES = 128 * MEGABYTE
CHUNK_BYTES = 8 * MEGABYTE


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_ALLOWANCE, EXPANSION * packed):
        raise InputError(
            f"{name} expands to over {EXPANSION} times its size, which is the limit for archives. "
            "If you trust it, unpack it yourself and load the result."
        )


def check_record(place: str, size: int) -> None:
    if size > RECORD_BYTES:
        raise InputError(
            f"A line or record of {place} is longer than the limit of {RECORD_BYTES // MEGABYTE} MB. "
            "Save the file with one post a line."
        )


def check_nesting(place: str, depth: int) -> None:
    if depth > NESTING:
        raise InputError(f"{place} is nested deeper than the limit of {NESTING} levels. Flatten it.")


def check_columns(name: str, count: int) -> None:
    if count > COLUMNS:
        raise InputError(f"{name} has more than the limit of {COLUMNS:,} columns. Keep only those you need.")
