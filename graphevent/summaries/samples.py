"""Each event's sample: its clusters' digests merged, and cut back to the size of one."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.sparse import offsets_of
from graphevent.summaries.digests import FEW_EXCERPTS, FIELDS, MAX_VOICES, SEPARATOR, Digests


class Sample(NamedTuple):
    """Excerpts in order of event, then of voice."""

    offsets: np.ndarray  # where each event's excerpts start
    event: np.ndarray
    excerpts: np.ndarray  # EXCERPT
    leads: np.ndarray  # true for the excerpt of each voice that stands for most documents
    voices: np.ndarray  # how many each event's sample has
    main_share: np.ndarray  # the share of each event's sampled documents that its busiest voice made
    texts: pl.DataFrame  # FIELDS


def sample_events(event_of: np.ndarray, digests: Digests) -> Sample:
    excerpts = digests.excerpts
    event = np.repeat(event_of.astype(np.int64), digests.headers["excerpts"])
    columns = {name: np.ascontiguousarray(excerpts[name]) for name in ("voice", "documents", "moment")}
    order = (
        pl.DataFrame({"event": event, **columns})
        .with_row_index()
        .sort("event", "voice", "documents", "moment", "index", descending=[False, False, True, False, False])
    )["index"].to_numpy()
    event, voice = event[order], columns["voice"][order]

    leads = np.diff(event << 32 | voice, prepend=-1) != 0
    speaker = np.cumsum(leads) - 1
    heard = np.bincount(event[leads])
    first_speaker = offsets_of(heard)[:-1]
    turn = np.arange(len(event)) - np.flatnonzero(leads)[speaker]
    within = speaker - first_speaker[event] < MAX_VOICES
    kept = within & (turn < np.maximum(1, 2 * FEW_EXCERPTS // heard)[event])

    made = np.bincount(speaker, columns["documents"][order] * within)
    main_share = np.maximum.reduceat(made, first_speaker) / np.add.reduceat(made, first_speaker)
    return Sample(
        offsets_of(np.bincount(event[kept])),
        event[kept],
        excerpts[order[kept]],
        leads[kept],
        np.minimum(heard, MAX_VOICES),
        main_share,
        _texts(digests, order[kept]),
    )


def _texts(digests: Digests, chosen: np.ndarray) -> pl.DataFrame:
    cuts = offsets_of(digests.excerpts["bytes"])
    spans = zip(cuts[chosen].tolist(), cuts[chosen + 1].tolist(), strict=True)
    texts = pl.Series([digests.text[start:end] for start, end in spans], dtype=pl.Binary).cast(pl.String)
    return texts.str.splitn(SEPARATOR, len(FIELDS)).struct.rename_fields(FIELDS).struct.unnest()
