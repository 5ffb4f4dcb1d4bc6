"""Which of a table's columns holds which of our fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from graphevent.errors import InputError
from graphevent.readers.values.cells import shown

Names = Mapping[str, list[str]]


@lru_cache(2**14)
def simplified(name: str) -> str:
    return re.sub(r"^(?:properties|_source)\.|\((?:utc|gmt|deg\w*|°)\)|[\W_]", "", name.casefold())


def described(text: str) -> dict[str, list[str]]:
    """`author: user_id user; title:` gives each field its columns, best first. The last word holds."""
    pairs = (part.split(":") for part in text.split(";") if part.strip())
    return {field.strip(): list(map(simplified, names.split())) for field, names in pairs}


# An account's id comes before its name, which can change.
_POST_ID = "tweetid statusid postid photoid documentid docid mediaid imageid"
_AUTHOR = """author authorid useridstr userid ownerid ownernsid nsid accountid authordid user owner username
    screenname userscreenname authorusername authorhandle handle userhandle authorscreenname authorlogin
    ownerusername authorname ownername account accountacct creator photographer postedby fromuser userusername
    userlogin accountusername authordisplayname userdisplayname fromuserid fromusername channelid
    influencer"""
# Beside one of these, a column `description` is the author's biography or a link's blurb.
_OWN_WORDS = "fulltext text tweettext posttext message tweet rawcontent selftext"
_TEXT = f"{_OWN_WORDS} body content caption textcontent post descriptioncontent desc"
_POSTED = """createdat dateupload dateuploaded uploaddate uploadtime uploaded createdutc postedat dateposted
    publishedat published posted created datecreated createdtime createtime creationtime creationdate
    createddate tweetcreatedat timestamp timestamputc timestampms datetime datetimeutc postdate posttime
    pubdate publishdate postcreated dateutc date time timeutc unixtimestamp epoch publisheddate tweettime"""
_REPLY_TO = """inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid inreplyto replytostatusid
    replytoid totweetid referencedtweetsrepliedtoid parentid replytosid replytomessageid replytotweetid"""
_DETAILS = """platform: platform; zone: timezone tz utcoffset;
    handle: handle screenname userscreenname authorscreenname authorusername
    authorhandle userhandle username userusername ownerusername accountusername accountacct fromuser
    fromusername; display_name: displayname userdisplayname authordisplayname accountdisplayname fullname
    authorfullname ownerfullname authornickname fromuserrealname authorname;
    links: links expandedurls urlsexpanded urls outlinks entitiesurls;
    mentions: mentions usermentions mentionedusers mentionsscreenname entitiesmentions entitiesusermentions;
    quoted: quoted quotedstatusidstr quotedstatusid quotedid quotetweetid quotedtweetid quotedtweettweetid
    referencedtweetsquotedid quotedstatus quotedtweet;
    picture: picture imageurl imageurls images mediaurl mediaurls photos thumbnailurl displayurl image
    thumbnail; reposts: reposts retweetcount retweetscount retweets repostcount sharecount shares reblogscount
    reblogcount publicmetricsretweetcount nretweets;
    likes: likes likecount likescount favoritecount favorites numlikes diggcount likedbycount
    publicmetricslikecount"""
# Columns that tell who may see a row. All that a table has are read.
_VISIBILITY = "visibility privacy privacystatus privacyvalue statusprivacystatus audience"
AUDIENCE_NAMES = described(f"""private: private isprivate protected isprotected userprotected authorprotected
    ownerisprivate groupisprivate authorsecret authormetaprivateaccount;
    public: public ispublic visibilityispublic; visibility: {_VISIBILITY};
    recipient: recipient recipientid recipientscreenname isdirect isdm;
    type: {_VISIBILITY} type kind posttype messagetype subtype facebooksubtype threadentrytype""")
DOCUMENT_NAMES = described(f"""id: idstr id {_POST_ID} messageid commentid uri; author: {_AUTHOR};
    title: title headline phototitle posttitle subject; description: {_OWN_WORDS} description {_TEXT}
    comment commenttext textoriginal textdisplay videodescription hitsentence snippet;
    tags: tags hashtags usertags keywords tag taglist entitieshashtags; machine_tags: machinetags;
    taken_at: takenat datetaken taken takendate takentime timetaken datetimeoriginal capturedat capturetime;
    uploaded_at: uploadedat {_POSTED};
    latitude: latitude lat geolat geolatitude locationlatitude locationlat gpslatitude decimallatitude
    coordinateslatitude coordinateslat;
    longitude: longitude lon long lng geolon geolng geolongitude locationlongitude locationlon locationlng
    gpslongitude decimallongitude coordinateslongitude coordinateslon coordinateslng;
    lon_lat: lonlat longlat lnglat geocoordinatescoordinates; lat_lon: latlon latlong latlng locationlatlong;
    point: coordinates coords geocoordinates geometry geom wkt point geopoint geolocation gps geo location;
    box: bbox boundingbox; url: url permalink tweeturl posturl photourl statusurl pageurl link; label: event;
    parent: parent {_REPLY_TO}; root: root rootid conversationid threadid;
    repost_of: repostof retweetedstatusid retweetedstatusidstr retweetedid retweetstatusid retweetedtweetid
    referencedtweetsretweetedid retweettweetid retweetedstatus retweetedtweet; is_repost: isretweet isrepost;
    more_text: alttext; {_DETAILS}""")
COMMENT_NAMES = described(f"""parent: document parent documentid docid {_REPLY_TO} {_POST_ID} photo;
    id: commentid idstr id replyid; author: commenter commenterid commentauthor {_AUTHOR}; kind: kind;
    created_at: commentdate datecreate {_POSTED}; text: comment commenttext {_TEXT}; {_DETAILS}""")
LABEL_NAMES = described(
    f"id: id idstr document photo {_POST_ID}; label: event label eventid eventlabel cluster clusterid class"
)
# Other words for a field that --map accepts.
_SYNONYMS = {"label": "event", "parent": "document", "description": "text", "uploaded_at": "created_at"}
_MAPPABLE = sorted({*DOCUMENT_NAMES, *COMMENT_NAMES, "event", "document", "private", "public"})
_KNOWN = {*chain(*DOCUMENT_NAMES.values(), *COMMENT_NAMES.values(), *LABEL_NAMES.values())}


def check_mapping(mapping: Mapping[str, str]) -> None:
    for field in map(shown, mapping.keys() - _MAPPABLE):
        raise InputError(f"--map takes FIELD=COLUMN, and {field} is not a field. Use {', '.join(_MAPPABLE)}.")


def header_rank(cells: Iterable[str | None], mapping: Mapping[str, str]) -> tuple[int, bool]:
    """The header is the first row with the most column names that we know."""
    filled = [cell for cell in cells if cell and cell.strip()]
    names = {simplified(cell) for cell in filled if len(cell) < 200} - {""}
    return len(names & _KNOWN | names & {*map(simplified, mapping.values())}), len(filled) > 1


def mapped(names: Names, mapping: Mapping[str, str]) -> dict[str, str]:
    """The part of the user's mapping that is about these fields, under their own words."""
    words = {**_SYNONYMS, "parent": "parent"} if names is DOCUMENT_NAMES else _SYNONYMS
    found = {field: mapping.get(field, mapping.get(words.get(field, field))) for field in names}
    return {field: column for field, column in found.items() if column is not None}


def present(columns: Sequence[str], names: Iterable[str]) -> list[str]:
    by_name = {simplified(column): column for column in reversed(columns)}
    return list(dict.fromkeys(by_name[name] for name in names if name in by_name))


def match(columns: Sequence[str], names: Names, mapping: Mapping[str, str]) -> dict[str, str]:
    """Field -> column. The user's mapping comes first, and no column is guessed for two fields."""
    by_name, given = {simplified(column): column for column in reversed(columns)}, mapped(names, mapping)
    found = {field: one if one in columns else by_name.get(simplified(one)) for field, one in given.items()}
    matched = {field: column for field, column in found.items() if column and given[field]}
    if names is COMMENT_NAMES and "id" in matched and simplified(matched["id"]) in names["parent"]:
        # --map id=photo_id is about the documents. Here that column names the document commented on.
        matched.setdefault("parent", matched.pop("id"))
    if names is DOCUMENT_NAMES:
        if "id" not in mapping and {"tweetid", "statusid"} & by_name.keys():
            # A database's own `id` gives way where replies, reposts or times depend on the tweet's.
            has = {field for field, usual in names.items() if by_name.keys() & usual}
            if has & {"parent", "repost_of"} or not has & {"taken_at", "uploaded_at"}:
                by_name.pop("id", None)
        # Only a photo or an article has a title, and then the description is its own.
        first = ["description"] if "title" in by_name else []
        label = ["label"] if {"clusterid", "eventid"} <= by_name.keys() else names["label"]  # Our own export.
        names = {**names, "description": first + names["description"], "label": label}
    for field, usual in names.items():
        taken = [column for other, column in matched.items() if (field, other) != ("handle", "author")]
        free = (by_name[name] for name in usual if name in by_name and by_name[name] not in taken)
        if field not in matched and given.get(field) != "" and (column := next(free, None)):
            matched[field] = column
    if "author" in matched and "author" not in mapping:
        # In JSON the author may be an object, of which the id is best and the display name worst.
        inner = [one for one in present(columns, names["author"]) if one.startswith(f"{matched['author']}.")]
        matched["author"] = next(iter(inner), matched["author"])
    return {field: matched[field] for field in names if field in matched}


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
