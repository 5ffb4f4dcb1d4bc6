"""For developers: `python -m graphevent.cli.rebuild_model` trains the shipped model again, in place."""

from graphevent.cli.progress import TerminalProgress
from graphevent.training.shipped import rebuild

if __name__ == "__main__":
    progress = TerminalProgress()
    progress.note(f"Mean over the held-out synthetic worlds: {rebuild(progress).held_out}")
