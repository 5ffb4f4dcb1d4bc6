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
    # Of the rows whose long id might be a tweet's: all, those whose time agrees, and those to the second.
    long_ids: tuple[int, int, int] = (0, 0, 0)
    # Before its ids, if it numbers its rows as an earlier file did.
    prefix: str = ""
