"""MediaEval Social Event Detection: <photos> of <photo>, with title, description, tags and location."""

from graphevent.readers.containers import xml_elements
from graphevent.readers.formats.base import Format
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup


def _knows_file(source: Source) -> bool:
    root = xml_elements.root_name(source)
    return root in ("photos", "photo") or (root not in (None, "rsp", "html") and b"<photo " in source.head)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    sink.begin(source.name, "element")
    for photo in xml_elements.elements(source, "photo", sink):
        values = {key.lower(): value for key, value in photo.items()}
        for child in photo:
            if child.tag == "location":
                values.update(child.items())
            elif child.tag != "tags":
                values[child.tag.lower()] = "".join(child.itertext())
        sink.document(
            values.get("id"),
            values.get("username"),
            title=values.get("title"),
            description=values.get("description"),
            tags=[tag.text or "" for tag in photo.iter("tag")],
            taken_at=values.get("datetaken"),
            uploaded_at=values.get("dateuploaded"),
            latitude=values.get("latitude"),
            longitude=values.get("longitude"),
            url=values.get("photo_url"),
        )


FORMAT = Format("sed", "flickr", Markup.HTML, _read, knows_file=_knows_file)
