"""Telegram Desktop's JSON export: one chat, a whole account, or a bare list of messages."""

import re

from graphevent.readers.containers import json_values
from graphevent.readers.formats.base import Format
from graphevent.readers.formats.shape import Record, Shape, having, objects
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_PATHS = """
    id: id; author: from_id from; display_name: from; uploaded_at: date_unixtime date
    latitude: location_information.latitude; longitude: location_information.longitude
    parent: reply_to_message_id; more_text: poll.question place_name; inner: messages {,left_}chats.list
"""
_CHAT = re.compile(
    rb'\s*\{.{0,999}?"type": ?"\w+(?:_chat|group|_channel|_messages)",[^\[{]*"messages"', re.DOTALL
)
_ACCOUNT = re.compile(
    rb'\s*\{\s*(?:"about": ?"[^"]*Telegram|"personal_information"|"chats": ?\{\s*"(?:about|list)")'
)


def _of_chat(chat: Record) -> Record:
    """A chat that is no channel or group is with one person or a bot, or holds notes to oneself."""
    found = re.fullmatch("(public|private)_(?:channel|supergroup|group)", str(chat.get("type")))
    return {"chat": chat.get("id") or chat.get("name"), "visibility": found[1] if found else "direct"}


def _finish(post: Record, message: Record) -> None:
    if "messages" in message:
        post["shared"] = _of_chat(message)
    if message.get("type") != "message":
        return
    text = message.get("text") or ""
    text = text if isinstance(text, list) else [text]
    parts = [one if isinstance(one, dict) else {"text": one} for one in text]
    post["description"] = "".join(str(one.get("text") or "") for one in parts)
    links = (str(one.get("href") or one.get("text")) for one in parts if "link" in str(one.get("type")))
    post["links"] = [link if "://" in link else f"https://{link}" for link in links]
    # Each chat numbers its own messages.
    if chat := post.get("chat"):
        other = re.sub(r"^[a-z]+", "", str(message.get("reply_to_peer_id", "")))
        post["id"] = f"{chat}/{post['id']}" if "id" in post else None
        post["parent"] = f"{other or chat}/{post['parent']}" if "parent" in post else None
    if reactions := [one.get("count") for one in objects(message, "reactions")]:
        post["likes"] = sum(count for count in reactions if isinstance(count, int))


_MESSAGE = Shape(_PATHS, _finish)


def is_export(source: Source) -> bool:
    return bool(_CHAT.match(source.head) or _ACCOUNT.match(source.head))


def _read(source: Source, sink: Sink, options: object) -> None:
    chat = _of_chat(json_values.beside(source))
    if chat["visibility"] != "public":
        sink.secret = re.compile("")
    if _ACCOUNT.match(source.head):
        for chats in ("chats.list", "left_chats.list"):
            _MESSAGE.read(source, sink, under=chats)
    elif is_export(source) and sum(text.count(b'"messages":') for text in source.parts(b"}")) == 1:
        _MESSAGE.read(source, sink, under="messages", **chat)
    else:
        if b'"messages":' not in source.head:
            sink.note("A bare list of messages does not say who could see them. They are read as public.")
        _MESSAGE.read(source, sink)


_knows_record = having("id type date {from_id text,actor_id action}", "type messages.{from_id,actor_id}")
FORMATS = (Format("telegram", "telegram", Markup.PLAIN, _read, is_export, _knows_record),)
