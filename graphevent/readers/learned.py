"""What earlier lines of a growing file have shown, so that later ones are read the same way."""

from dataclasses import dataclass, field


@dataclass
class Learned:
    # None until some lines could be read.
    format: str | None = None
    # Of lines that are not UTF-8.
    encoding: str | None = None
    date_order: str | None = None
    tag_separators: dict[str, int] = field(default_factory=dict)
    missing_marks: list[str] = field(default_factory=list)
    # Before its ids, if it numbers its rows as an earlier file did.
    prefix: str = ""
