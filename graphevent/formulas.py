"""Text in a CSV file that a spreadsheet will not run as a formula, and the way back."""

import re

import polars as pl

# Text that already has apostrophes before the sign gets one more, so that dropping one always restores it.
_SIGN = r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"


def inert(text: pl.Expr) -> pl.Expr:
    risky = text.str.contains(f"^{_SIGN}") & ~text.str.contains(_NEGATIVE_NUMBER)
    return pl.when(risky).then("'" + text).otherwise(text)


def inert_text(text: str) -> str:
    return f"'{text}" if re.match(_SIGN, text) and not re.match(_NEGATIVE_NUMBER, text) else text


def restored(text: pl.Expr) -> pl.Expr:
    return text.str.replace(f"^'({_SIGN})", "${1}")
