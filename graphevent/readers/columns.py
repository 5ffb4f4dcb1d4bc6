"""Which of a table's columns holds which of our fields."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graphevent.errors import InputError
from graphevent.readers.values.cells import shown

# Each field's usual names, best first, in lower case and without punctuation. An account's id comes
# before its name, which can change.
_POST_ID = "tweetid statusid postid photoid documentid docid mediaid imageid"
_AUTHOR = """author authorid useridstr userid ownerid ownernsid nsid accountid authordid user owner username
    screenname userscreenname authorusername authorhandle handle userhandle authorscreenname authorlogin
    ownerusername authorname ownername account accountacct creator photographer postedby fromuser
    userusername userlogin accountusername authordisplayname userdisplayname"""
# Beside one of these, a column `description` is the author's biography or a link's blurb.
_OWN_WORDS = "fulltext text tweettext posttext message tweet rawcontent selftext"
_TEXT = f"{_OWN_WORDS} body content caption textcontent post descriptioncontent desc"
_POSTED = """createdat dateupload dateuploaded uploaddate uploadtime uploaded createdutc postedat dateposted
    publishedat published posted created datecreated createdtime createtime creationtime creationdate
    createddate tweetcreatedat timestamp timestamputc timestampms datetime datetimeutc postdate posttime
    pubdate publishdate postcreated dateutc date time timeutc"""
_REPLY_TO = """inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid inreplyto replytostatusid
    replytoid totweetid referencedtweetsrepliedtoid parentid"""


def _names(**fields: str) -> dict[str, list[str]]:
    return {field: names.split() for field, names in fields.items()}


DOCUMENT_NAMES = _names(
    id=f"idstr id {_POST_ID} messageid commentid uri",
    author=_AUTHOR,
    title="title headline phototitle posttitle subject",
    description=f"{_OWN_WORDS} description {_TEXT}",
    tags="tags hashtags usertags keywords tag taglist entitieshashtags",
    machine_tags="machinetags",
    taken_at="takenat datetaken taken takendate takentime timetaken datetimeoriginal capturedat capturetime",
    uploaded_at=f"uploadedat {_POSTED}",
    latitude="latitude lat geolat geolatitude locationlatitude locationlat gpslatitude decimallatitude",
    longitude="""longitude lon long lng geolon geolng geolongitude locationlongitude locationlon locationlng
        gpslongitude decimallongitude""",
    url="url permalink tweeturl posturl photourl statusurl pageurl link",
    label="event",
    platform="platform",
    parent=f"parent {_REPLY_TO}",
    root="root rootid conversationid",
    repost_of="""repostof retweetedstatusid retweetedstatusidstr retweetedid retweetstatusid retweetedtweetid
        referencedtweetsretweetedid""",
)
COMMENT_NAMES = _names(
    parent=f"document documentid docid parent {_REPLY_TO} {_POST_ID} photo",
    id="commentid idstr id replyid",
    author=f"commenter commenterid commentauthor {_AUTHOR}",
    kind="kind",
    created_at=f"commentdate datecreate {_POSTED}",
    text=f"comment commenttext {_TEXT}",
    platform="platform",
)
LABEL_NAMES = _names(
    id=f"id idstr document photo {_POST_ID}", label="event label eventid eventlabel cluster clusterid class"
)

# Other words for a field that --map accepts.
_SYNONYMS = {
    "label": ("event",),
    "parent": ("document",),
    "description": ("text",),
    "uploaded_at": ("created_at",),
}
_MAPPABLE = sorted({*DOCUMENT_NAMES, *COMMENT_NAMES, "event", "document"})
_KNOWN = {
    name
    for table in (DOCUMENT_NAMES, COMMENT_NAMES, LABEL_NAMES)
    for names in table.values()
    for name in names
}


def simplified(name: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub(r"\((?:utc|gmt|deg\w*|°)\)", "", name.casefold()))


def check_mapping(mapping: Mapping[str, str]) -> None:
    for field in mapping:
        if field not in _MAPPABLE:
            raise InputError(
                f"--map takes FIELD=COLUMN, and {shown(field)} is not a field. "
                f"The fields are {', '.join(_MAPPABLE)}."
            )


def familiarity(cells: Iterable[str], mapping: Mapping[str, str]) -> int:
    """How many of a row's cells are column names that we know. The header is the row with the most."""
    names = {simplified(cell) for cell in cells if len(cell) < 200} - {""}
    return len(names & _KNOWN | names & {simplified(column) for column in mapping.values()})


def match(
    columns: Sequence[str], names: Mapping[str, list[str]], mapping: Mapping[str, str]
) -> dict[str, str]:
    """Field -> column. The user's mapping comes first, and no column is guessed for two fields."""
    by_name = {simplified(column): column for column in reversed(columns)}
    matched: dict[str, str] = {}
    left_out = set()
    for field in names:
        words = (
            (field,) if field == "parent" and names is DOCUMENT_NAMES else (field, *_SYNONYMS.get(field, ()))
        )
        wanted = next((mapping[word] for word in words if word in mapping), None)
        if wanted == "":
            left_out.add(field)
        elif wanted and (column := wanted if wanted in columns else by_name.get(simplified(wanted) or "?")):
            matched[field] = column
    if names is COMMENT_NAMES and "id" in matched and simplified(matched["id"]) in names["parent"]:
        # --map id=photo_id is about the documents. Here that column names the document commented on.
        matched.setdefault("parent", matched.pop("id"))
    if names is DOCUMENT_NAMES and "id" not in mapping and _id_is_row_number(by_name):
        del by_name["id"]
    if names is DOCUMENT_NAMES and "title" in by_name:
        # Only a photo or an article has a title, and then the description is its own.
        names = {**names, "description": ["description", *names["description"]]}
    if names is DOCUMENT_NAMES and {"clusterid", "eventid"} <= by_name.keys():
        # One of our own exports.
        names = {**names, "label": ["label"]}
    for field, usual in names.items():
        free = (by_name[name] for name in usual if name in by_name and by_name[name] not in matched.values())
        if field not in matched and field not in left_out and (column := next(free, None)):
            matched[field] = column
    if "author" in matched and "author" not in mapping:
        # In JSON the author may be an object, of which the id is best and the display name worst.
        inner = (by_name.get(name, "") for name in names["author"])
        matched["author"] = next(
            (column for column in inner if column.startswith(f"{matched['author']}.")), matched["author"]
        )
    return {field: matched[field] for field in names if field in matched}


def _id_is_row_number(by_name: Mapping[str, str]) -> bool:
    """A database's own `id` beside `tweet_id`, where replies, reposts or times depend on the tweet's."""
    if "id" not in by_name or not {"tweetid", "statusid"} & by_name.keys():
        return False
    has = {field for field, usual in DOCUMENT_NAMES.items() if by_name.keys() & usual}
    return bool(has & {"parent", "repost_of"}) or not has & {"taken_at", "uploaded_at"}


def distinct(cells: Iterable[str | None]) -> list[str]:
    """A header's cells as column names, none empty and none repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = (cell or "").strip()
        while not name or name in names:
            name = f"{name} (column {number})".strip()
        names[name] = None
    return list(names)


def listed(columns: Sequence[str]) -> str:
    return ", ".join(map(shown, columns[:20])) + (", ..." if len(columns) > 20 else "")
