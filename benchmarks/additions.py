"""B-Cubed of `run`, given a real collection whole and in parts."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

import polars as pl

from benchmarks.measuring import print_table, started_workspace

_TWITTER_EPOCH_MS, _IDS_PER_MS = 1288834974657, 2**22


def _bcubed(parts: Sequence[pl.DataFrame]) -> float:
    with started_workspace() as workspace:
        for part in parts:
            workspace.run(part)
        return workspace.evaluate()["events"]["bcubed"]


def _equal_parts(documents: pl.DataFrame, count: int) -> list[pl.DataFrame]:
    return list(documents.sort("uploaded_at", "id").iter_slices(-(-len(documents) // count)))


def _late_2013_crises(folder: Path) -> pl.DataFrame:
    """Three weeks in which a helicopter and a train crashed. The files give no times, but the ids do."""
    tweets = pl.concat(
        pl.read_csv(file, infer_schema=False).select(id=pl.nth(0), text=pl.nth(1), event=pl.lit(file.stem))
        for file in sorted(folder.glob("*.csv"))
    ).unique("id", keep="first", maintain_order=True)
    sent = pl.from_epoch(pl.col("id").cast(pl.Int64) // _IDS_PER_MS + _TWITTER_EPOCH_MS, "ms")
    within = sent.dt.date().is_between(date(2013, 11, 12), date(2013, 12, 3))
    return tweets.filter(within).with_columns(uploaded_at=sent).sample(1000, seed=0)


def _cuts(data: Path) -> Iterator[tuple[str, list[pl.DataFrame]]]:
    def stream(name: str) -> pl.DataFrame:
        return pl.read_parquet(data / "streams" / name / "documents.parquet").sort("uploaded_at", "id")

    days = stream("trec_2011").group_by(pl.col("uploaded_at").dt.date(), maintain_order=True)
    yield "`trec_2011`, by the day", [day for _, day in days]
    for name in ("news", "weibo_2025"):
        yield f"`{name}`", _equal_parts(stream(name), 10)
    yield "1,000 CrisisLex tweets", _equal_parts(_late_2013_crises(data / "real" / "crisislex"), 20)


def main(data: Path) -> None:
    rows = ((name, len(parts), _bcubed([pl.concat(parts)]), _bcubed(parts)) for name, parts in _cuts(data))
    print_table(("Collection", "Parts", "One run", "In parts"), rows)
