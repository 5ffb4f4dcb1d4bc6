"""Where an embedding's two files are: in a folder, or in our cache once the model hub has sent them."""

import os
import re
from pathlib import Path
from typing import Any

from graphevent.errors import InputError, ModelError
from graphevent.files import cache_folder, writing_cache
from graphevent.progress import SILENT, Advance, Progress

DEFAULT = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
OFF = "off"
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
# Where sentence-transformers keeps the files of a static model.
_STATIC = "0_StaticEmbedding"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@\w[\w.-]*)?", re.ASCII)

# A model on the hub, a folder, or OFF. None leaves the choice to the graph, or to us.
MeaningChoice = str | os.PathLike[str] | None


def is_off(choice: MeaningChoice) -> bool:
    return isinstance(choice, str) and choice.lower() == OFF


def locate(choice: str | os.PathLike[str], progress: Progress) -> tuple[str, Path]:
    """From a folder or `owner/model[@commit]`: a name that always means these files, and their folder."""
    path, name = Path(choice).expanduser(), os.fspath(choice)
    if name and path.is_dir():
        if folder := _holding_files(path.resolve()):
            return str(path.resolve()), folder
        raise InputError(f"{path} holds no embedding: it needs {TOKENIZER} and {WEIGHTS}.")
    if not isinstance(choice, str) or not _HUB_NAME.fullmatch(name):
        raise InputError(
            f"There is no folder {name!r}. --meaning takes a folder, a model on Hugging Face such as "
            f"{DEFAULT.partition('@')[0]}, or {OFF}."
        )
    repository, _, revision = (DEFAULT if DEFAULT.startswith(f"{name}@") else name).partition("@")
    home = cache_folder() / "meaning" / repository.replace("/", "--")
    # A model keeps the commit at which it was first fetched, so a newer upload changes nobody's results.
    for known in [home / revision] if revision else sorted(home.glob("*"), key=os.path.getmtime):
        if folder := _holding_files(known):
            return f"{repository}@{known.name}", folder
    return _fetch(repository, revision or None, home, progress)


def _holding_files(folder: Path) -> Path | None:
    places = (folder, folder / _STATIC)
    return next(
        (place for place in places if (place / TOKENIZER).is_file() and (place / WEIGHTS).is_file()), None
    )


def _fetch(repository: str, revision: str | None, home: Path, progress: Progress) -> tuple[str, Path]:
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def described(subfolder: str | None) -> tuple[str | None, hub.HfFileMetadata]:
        url = hub.hf_hub_url(repository, WEIGHTS, subfolder=subfolder, revision=revision)
        return subfolder, hub.get_hf_file_metadata(url)

    with writing_cache():
        home.mkdir(parents=True, exist_ok=True)
    try:
        try:
            subfolder, weights = described(None)
        except RemoteEntryNotFoundError:
            subfolder, weights = described(_STATIC)
        commit = weights.commit_hash or "main"
        with progress.step(f"Fetching {repository} (first use)", weights.size, "bytes") as advance:
            for file, counter in ((TOKENIZER, lambda done: None), (WEIGHTS, advance)):
                path = hub.hf_hub_download(
                    repository,
                    file,
                    subfolder=subfolder,
                    revision=commit,
                    local_dir=home / commit,
                    # With nobody watching, the client draws its own bar: so long a wait must show.
                    tqdm_class=None if progress is SILENT else _counting(counter),
                )
    # The client's failures have no common base: they come from its HTTP library, its transfers and the disk.
    except Exception as error:
        cause = (
            getattr(error, "strerror", None) or str(error).strip().partition("\n")[0] or type(error).__name__
        )
        raise ModelError(
            f"Could not fetch the embedding {repository} from Hugging Face ({cause}). Check its name and the "
            f"network, and run the command again. Or copy that model's {TOKENIZER} and {WEIGHTS} into "
            f"{home / revision if revision else 'a folder'}{', or into any folder' if revision else ''} "
            f"and pass --meaning FOLDER. To go by words alone, pass --meaning {OFF}."
        ) from error
    return f"{repository}@{commit}", Path(path).parent


def _counting(advance: Advance) -> Any:
    """A progress bar for the hub's client, which draws nothing and reports to ours."""
    from tqdm import tqdm

    class Counter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    return Counter
