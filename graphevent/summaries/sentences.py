"""Excerpts cut into sentences and clauses that can be quoted."""

import polars as pl

from graphevent.summaries.digest_format import CHARACTERS
from graphevent.summaries.wording import BLANK, MENTION, without_clutter

ELLIPSIS = "…"
_PROSE_WORDS = 4
_ENDS = r".!?。！？।؟"
_CLOSERS = r"\"'”’»」』)"
# A full stop ends no sentence inside a word, or after a short abbreviation such as "Dr." or "U.S.".
_NO_END = r"(?:^| )\p{Lu}\p{Ll}{0,2}\. |\.\p{L}\. | vs?\. |[.!?][\p{L}\p{N},]"
_SENTENCE = rf"(?:{_NO_END}|[^{_ENDS}{ELLIPSIS}|{BLANK}])+[{_ENDS}{ELLIPSIS}]*[{_CLOSERS}]?"
_TAG = r"[#$]\p{L}\w*"
_SYMBOLS = r"\s\p{So}\p{Sk}\p{Cf}\u{FE0F}:,;>~=•/\\【】—–\-"
_OPENING = rf"^(?:[{_SYMBOLS}.)]|(?i:rt) |{MENTION}[\s:,]|{MENTION}$)+"
_FIRST_TAGS = rf"^(?:{_TAG} )+({_TAG})"
_CLOSING = rf"(?:[{_SYMBOLS}(\[]| (?:via|{MENTION}))+$"
# One hashtag at the end may belong to the sentence, as in "Floods in #Calgary". Those after it do not.
_SPARE_TAGS = rf"( {_TAG})(?: +{_TAG})+$"
_CLAUSE_BREAK = r" ?: | [-–—]+ |--+|[;；：，【】]"
_WORD = r"(?:^|[^\p{L}0-9#$@])\p{L}{2,}(?:$|[^\p{L}0-9])|\p{L}{4}|\p{Han}"
# People who speak of themselves, address the reader, condole or laugh are reacting, and not reporting.
# Forms that are other common words elsewhere, such as the Swedish "i", are left out.
_PERSONAL_WORDS = (
    "^i|(?-i:I)|i ?['’](?:m|ve|ll|d)|me|my|we|our|you|your|pls|please|pray(?:ing|ers)?|thoughts|heart goes"
    "|yo|nuestr[oa]s?|meu|minha|você|je|moi|nous|vous|mio|miei|ich|mich|meine?|wir|ik|mijn|jag"
    "|я|мы|мне|меня|мо[йяи]|вы|benim|aku|saya|ako|kayo|أنا|मैं|lol|lmao|omg|wtf|(?:ha){2,}h?|(?:ja){2,}"
)
IS_PERSONAL = (
    rf"(?i)(?:^|[^\p{{L}}#@/])(?:{_PERSONAL_WORDS})(?:$|[^\p{{L}}\p{{M}}])"
    r"|[:;]-?[()](?: |$)|我[^国國]|[你僕俺]|哈哈|ㅋㅋ"
)


def has_word(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_WORD)


def cut_sentences(texts: pl.DataFrame) -> pl.DataFrame:
    """Each `text`, titles first, with the other columns of its excerpt.

    A sentence that was cut short ends in an ELLIPSIS.
    """
    fields = pl.concat(
        texts.select(
            pl.exclude(*CHARACTERS),
            has_link=pl.col(name).str.contains("://", literal=True),
            is_title=pl.lit(name == "title"),
            text=pl.when(pl.col(name).str.len_chars() == CHARACTERS[name])
            .then(pl.col(name) + ELLIPSIS)
            .otherwise(name),
        ).filter(pl.col("text") != "")
        for name in ("title", "description")
    )
    text = pl.col("text")
    # In prose, what looks like a file name is a flight or a figure.
    is_prose = ~pl.col("is_photo") & (text.str.count_matches(" ", literal=True) >= _PROSE_WORDS)
    cleaned = pl.when(is_prose).then(without_clutter(text, file_names=False)).otherwise(without_clutter(text))
    return (
        fields.with_columns(cleaned.str.replace_all(r"\s\s+", " ").str.extract_all(_SENTENCE))
        .explode("text")
        .with_columns(_trimmed(text.str.replace(r"\s*(?:\.\.\.+|…+)$", ELLIPSIS)))
        .filter(has_word(text))
    )


def cut_clauses(sentences: pl.DataFrame) -> pl.DataFrame:
    """The parts of those sentences that a colon, dash or the like divides. A comma might halve a clause."""
    parts = pl.col("text").str.replace_all(_CLAUSE_BREAK, BLANK).str.split(BLANK)
    divided = sentences.with_columns(parts).filter(pl.col("text").list.len() > 1)
    return divided.explode("text").with_columns(_trimmed(pl.col("text"))).filter(has_word(pl.col("text")))


def _trimmed(text: pl.Expr) -> pl.Expr:
    return (
        text.str.replace(_OPENING, "")
        .str.replace(_FIRST_TAGS, "$1")
        .str.replace(_CLOSING, "")
        .str.replace(_SPARE_TAGS, "$1")
    )
