"""Excerpts cut into sentences and clauses that can be quoted."""

import polars as pl

from graphevent.summaries.digest_format import CHARACTERS
from graphevent.summaries.wording import BLANK, MENTION, without_clutter

ELLIPSIS = "…"
_PROSE_WORDS = 4
_ENDS = r".!?。！？।؟"
_CLOSERS = r"\"'”’»」』)"
ENDED = rf"[{_ENDS}][{_CLOSERS}]?$"
# A full stop ends no sentence inside a word, or after a short abbreviation such as "Dr." or "U.S.".
_NO_END = r"(?:^| )(?:\p{Lu}\p{Ll}{0,2}\. )+|\.\p{L}\. | (?:vs?|etc)\. |[.!?][\p{L}\p{N},]"
_SENTENCE = rf"(?:{_NO_END}|[^{_ENDS}{ELLIPSIS}|{BLANK}])+[{_ENDS}{ELLIPSIS}]*[{_CLOSERS}]?"
_TAG = r"[#$]\p{L}\w*"
_SYMBOLS = r"\s\p{So}\p{Sk}\p{Cf}\u{FE0F}:,;>~=•/\\【】—–\-"
# What newsrooms put before a sentence.
_NEWS_LABELS = (
    "breaking(?: news| update)?|just in|developing|urgente?|updated?(?: [0-9]+)?|more|flash|alert|live"
    "|latest|(?:today['’]s )?headlines|exclusive|videos?|photos?|watch"
    r"|\$\$|[uú]ltima hora|eil(?:meldung)?|срочно|молния|видео|фото"
)
_LABEL = rf"#?(?i:{_NEWS_LABELS}) ?(?::|- ?)|\[(?i:{_NEWS_LABELS})\]|#?(?:BREAKING(?: NEWS)?|UPDATE|URGENT) "
_OPENING = rf"^(?:[{_SYMBOLS}.)]|(?i:rt) |{MENTION}[\s:,]|{MENTION}$|{_LABEL}|[0-9]\u{{FE0F}}?\u{{20E3}})+"
# Of several tags, only the last can belong to the sentence. A cashtag before a capital only files it.
_FIRST_TAGS = rf"^(?:{_TAG} )+({_TAG})"
# But "$KO Releases Earnings" would lose its subject.
_FILED_UNDER = r"^\$[A-Z]+:? (?:(?:- |(?:- )?\[[\w$]+\] )(\p{Lu}\p{Ll})|(\p{Lu}\p{Ll}*[\p{Ll}--s]\b))"
# A mention before such a word is the subject, and no address.
_VERBS = "is|are|was|were|has|have|had|will|says|said|reports|confirms|announces|explains|joins|on|and"
_FIRST_MENTION = rf"^\.?@(\w+ (?:{_VERBS}) )"
_CLOSING = rf"(?:[{_SYMBOLS}(\[]| (?:via|/?{MENTION}|\(?[1-9]/[2-9]\)?))+$"
# After these words, a mention completes its sentence. Without one, the sentence has lost its end.
_NEEDS_MORE = "a|an|the|and|or|of|by|to|for|from|with|at|says?|said|towards?|de|del|por|para|par|von|mit|от"
_LAST_MENTION = rf"( (?:{_NEEDS_MORE}) )@(\w+)[{_SYMBOLS}]*$"
_KEPT = "\x00"  # stands for the @ of such a mention while the others are trimmed
_COUNTER = r" \(?[0-9]{1,3}/[0-9]{1,3}\)?$"  # as in "Fireworks 11/28"
_PASSED_ON = r" (?:RT|MT) @\w+:? "
_LONE_QUOTE = r'^["“«]([^"“”«»]*)$|^([^"“”«»]*)["”»]$'
# One hashtag at the end may belong to the sentence, as in "Floods in #Calgary". Those after it do not.
_SPARE_TAGS = rf"( {_TAG})(?: +{_TAG})+$"
_DASH = " [-–—]+ "
_CLAUSE_BREAK = rf" ?: |{_DASH}|--+|[;；：，【】]"
_LEAD_IN = r"^[^:]*: ([\"“«‘'])"
_DASH_AS_VERB = rf"{_DASH}[0-9\p{{Cyrillic}}--\p{{Lu}}]\S*(?: \S+){{0,3}}$"
_CUT_SHORT = r"\s*(?:\.\.\.+|…+|,? ?\(cont\) ?)['’]?$"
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


# These tell how others responded to what happened, or where to read of it.
IS_RESPONSE = (
    r"(?i)\b(?:appalled|shocked|saddened|horrified|condemn|tribute|solidarit|solidarid|condol|mourn|vigils?\b|reacts?\b|reactions?\b|conden[aóo]"
    r"|condamn|hommage|verurteil|соболезн|осуди|live (?:updates|coverage|blog)|what we know|check out)"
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
    cleaned = pl.when("is_photo").then(cleaned.str.replace(_COUNTER, "")).otherwise(cleaned)
    return (
        fields.with_columns(
            cleaned.str.replace_all(r"\s\s+", " ").str.replace(_PASSED_ON, BLANK).str.extract_all(_SENTENCE)
        )
        .explode("text")
        .with_columns(_trimmed(text.str.replace(_CUT_SHORT, ELLIPSIS)))
        .filter(has_word(text))
    )


def cut_clauses(sentences: pl.DataFrame) -> pl.DataFrame:
    """The parts of those sentences that a colon, dash or the like divides.

    A comma might halve a clause, and so might the two dashes round an aside.
    """
    # Of "Moe said: 'Stay aboard'" only the quotation is a part, and "The toll - 40 people" has none.
    text = pl.col("text").str.replace(_LEAD_IN, f"{BLANK}$1")
    parts = text.str.replace_all(_CLAUSE_BREAK, BLANK).str.split(BLANK)
    is_whole = (pl.col("text").str.count_matches(_DASH) == 2) | pl.col("text").str.contains(_DASH_AS_VERB)
    divided = sentences.filter(~is_whole).with_columns(parts).filter(pl.col("text").list.len() > 1)
    return divided.explode("text").with_columns(_trimmed(pl.col("text"))).filter(has_word(pl.col("text")))


def _trimmed(text: pl.Expr) -> pl.Expr:
    return (
        text.str.replace(_FIRST_MENTION, f"{_KEPT}$1")
        .str.replace(_OPENING, "")
        .str.replace(_FIRST_TAGS, "$1")
        .str.replace(_FILED_UNDER, "$1$2")
        .str.replace(_LAST_MENTION, f"${{1}}{_KEPT}$2")
        .str.replace(_CLOSING, "")
        .str.replace_all(_KEPT, "@", literal=True)
        .str.replace(r"([^.])\.[.…]$", "$1.")
        .str.replace(_SPARE_TAGS, "$1")
        .str.replace(_LONE_QUOTE, "$1$2")
        .str.replace(rf" (?:{_NEEDS_MORE})$", f"${{0}}{ELLIPSIS}")
    )
