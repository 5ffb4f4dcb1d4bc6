"""Telegram: Desktop's export of one chat or a whole account, a bare list of its messages, or Telethon's."""

import re

from graphevent.readers.containers import json_values
from graphevent.readers.formats.shape import Format, Record, Shape, having, objects
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source

_PATHS = """
    id: id; author: from_id from; display_name: from; uploaded_at: date_unixtime date
    latitude: location_information.latitude; longitude: location_information.longitude
    parent: reply_to_message_id; more_text: poll.question place_name; inner: messages {,left_}chats.list
"""
_TELETHON_PATHS = """
    id: id; uploaded_at: date; description: message; chat: {peer,to}_id.{channel,chat,user}_id
    peer: {peer,to}_id._; user: from_id{.user_id,}; channel: {from,peer,to}_id.channel_id; reposts: forwards
    parent: {reply_to.,}reply_to_msg_id; other_chat: reply_to.reply_to_peer_id.channel_id
    more_text: media.webpage.{title,description}; links: message {entities,media.webpage}.url
    latitude: media.geo.lat; longitude: media.geo.long
"""
_CHAT = re.compile(rb'(?s)\s*\{.{0,999}?"type": ?"\w+(?:_chat|group|_channel|_messages)",[^\[{]*"messages"')
_ACCOUNT = re.compile(rb'\s*\{\s*"(?:about": ?"[^"]*Telegram|personal_information"|chats": ?\{\s*"[al])')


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
    _number(post, re.sub(r"^[a-z]+", "", str(message.get("reply_to_peer_id", ""))))
    if reactions := [one.get("count") for one in objects(message, "reactions")]:
        post["likes"] = sum(count for count in reactions if isinstance(count, int))


def _number(post: Record, other_chat: object) -> None:
    """Each chat numbers its own messages."""
    if chat := post.get("chat"):
        post["id"] = f"{chat}/{post['id']}" if "id" in post else None
        post["parent"] = f"{other_chat or chat}/{post['parent']}" if "parent" in post else None


def _finish_telethon(post: Record, message: Record) -> None:
    post["author"] = next((f"{kind}{post[kind]}" for kind in ("user", "channel") if kind in post), None)
    # Only a channel or a supergroup can be public.
    post["visibility"] = {"PeerChannel": None, "PeerChat": "private"}.get(str(post.get("peer")), "direct")
    _number(post, post.get("other_chat"))


_MESSAGE, _TELETHON = Shape(_PATHS, _finish), Shape(_TELETHON_PATHS, _finish_telethon)


def is_export(source: Source) -> bool:
    return bool(_CHAT.match(source.head) or _ACCOUNT.match(source.head))


def _read(source: Source, sink: Sink) -> None:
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
FORMATS = (
    Format("telegram", "telegram", "plain", _read, is_export, _knows_record),
    Format("telethon", "telegram", "plain", _TELETHON.read, knows_record=having("_=Message{,Service} date")),
)
