"""For developers: `python -m graphevent.cli.rebuild_model` trains the shipped model again."""

from dataclasses import replace
from pathlib import Path

import typer

from graphevent import core
from graphevent.cli.progress import TerminalProgress
from graphevent.core.model import write_model_file
from graphevent.stages.scratch import scratch_link_counter
from graphevent.training.shipped import RECIPE, rebuild

SHIPPED = Path(core.__file__).with_name("default.json")


def main(seed: int = typer.Option(RECIPE.seed, min=0), out: Path = SHIPPED) -> None:
    """Train a model on synthetic worlds. Without --out, it replaces the shipped one."""
    progress = TerminalProgress()
    with scratch_link_counter(progress) as count_links:
        model = rebuild(count_links, progress, replace(RECIPE, seed=seed))
    write_model_file(model.to_json(), out)
    progress.note(f"Mean B-Cubed of held-out synthetic worlds: {model.training['held_out_bcubed']}")


if __name__ == "__main__":
    typer.run(main)
