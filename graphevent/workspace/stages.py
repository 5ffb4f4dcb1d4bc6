"""The verbs `cluster`, `merge`, `run`, `demo`, `evaluate` and `train`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Self

from graphevent.core.merging.settings import DEFAULT_ROUNDS, MergeSettings
from graphevent.errors import InputError
from graphevent.graph.server.folder import is_workspace
from graphevent.stages.outcomes import ClusterSummary, Confirm, MergeSummary, RunSummary, TrainSummary
from graphevent.workspace.loading import LoadVerbs
from graphevent.workspace.methods import trainer_for

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from graphevent.core.embedding_files import MeaningChoice
    from graphevent.graph.connection import Store
    from graphevent.progress import Progress
    from graphevent.readers.options import Input
    from graphevent.stages.load_summary import LoadSummary
    from graphevent.stages.methods import Chosen

ModelFile = str | os.PathLike[str] | None


def _given(model: ModelFile) -> Chosen | None:
    if model is None:
        return None
    from graphevent.stages.methods import model_in_file

    return model_in_file(model)


def _find_events(
    store: Store, loaded: LoadSummary, given: Chosen | None, executor: Executor, progress: Progress
) -> RunSummary:
    from graphevent.stages.cluster import cluster
    from graphevent.stages.merge import last_choices, merge

    clustered = cluster(store, given, executor, progress, revise=True)
    return RunSummary(loaded, clustered, merge(store, *last_choices(store), executor, progress))


class StageVerbs(LoadVerbs):
    """`scheduler` is a Dask scheduler's address, a `distributed.Client` or an Executor; else threads."""

    def cluster(
        self,
        *,
        model: ModelFile = None,
        meaning: MeaningChoice = None,
        reset: bool = False,
        confirm: Confirm | None = None,
        scheduler: Any = None,
    ) -> ClusterSummary:
        """Put the documents that are in no cluster into new clusters. Earlier clusters stay as they are.

        `meaning` is an embedding on Hugging Face, a folder that holds one, or "off". The graph remembers its
        model and embedding, and refuses others. `reset` first deletes all clusters and events, but no
        corrections; `confirm` is told how many, and may raise to keep them.

        Example:
            workspace.cluster(model="my-model.json", reset=True)
        """
        from graphevent.stages.cluster import choose_model, cluster
        from graphevent.stages.executors import executor_for
        from graphevent.stages.reset import begin_reset

        given = _given(model)
        with self.writing("cluster") as store, executor_for(scheduler) as executor:
            chosen = choose_model(store, given, meaning, self.progress, reset=reset)
            if reset:
                begin_reset(store, confirm, chosen.text)
            return cluster(store, chosen, executor, self.progress)

    def merge(
        self,
        *,
        model: ModelFile = None,
        strategy: str = "fcfs-theta",
        theta: float | None = None,
        rounds: int = DEFAULT_ROUNDS,
        scheduler: Any = None,
    ) -> MergeSummary:
        """Put each cluster in an event. The last merge's settings extend the events; others rebuild them.

        The model defaults to the one that made the clusters, and `theta`, the last round's θ, to the model's.

        Example:
            summary = workspace.merge(theta=0.9)
            print(summary.new, summary.grew, summary.joined)
        """
        from graphevent.stages.executors import executor_for
        from graphevent.stages.merge import merge

        settings, given = MergeSettings(strategy, theta, rounds), _given(model)
        with self.writing("merge") as store, executor_for(scheduler) as executor:
            return merge(store, given, settings, executor, self.progress)

    def run(
        self,
        *sources: Input | Sequence[Input],
        model: ModelFile = None,
        meaning: MeaningChoice = None,
        scheduler: Any = None,
        on_load: Callable[[LoadSummary], None] | None = None,
        **options: Any,
    ) -> RunSummary:
        """`load`, `cluster` and `merge`, which keeps its last settings. `options` are `load`'s.

        `on_load` is given the load's summary before clustering begins.

        Example:
            summary = workspace.run("monday.csv", comments="comments.csv")
            print(len(summary.merge.new), "new events")
        """
        from graphevent.graph.schema import count_nodes
        from graphevent.stages.executors import executor_for
        from graphevent.stages.warm_up import warming_up

        if options.get("dry_run"):
            raise InputError("`run` has no dry run. Use load(dry_run=True).")
        with warming_up(self.progress) as await_kernels, executor_for(scheduler) as executor:
            from graphevent.stages.cluster import choose_model, clustering_model

            # A model or an embedding that does not fit is refused before anything is loaded.
            existing = self.store if not self.server or is_workspace(self.folder) else None
            given = choose_model(existing, _given(model), meaning, self.progress)
            if existing:
                clustering_model(existing, given, replacing_demo=True)
            loaded = self.load(*sources, **options)
            if on_load:
                on_load(loaded)
            with self.writing("run") as store:
                if loaded.private and not count_nodes(store)["Document"]:
                    raise InputError(
                        "No post here is public. --include-private loads private posts, but never messages."
                    )
                await_kernels()
                return _find_events(store, loaded, given, executor, self.progress)

    @contextmanager
    def demo(self) -> Iterator[tuple[Self, RunSummary]]:
        """Run on a small synthetic collection, and yield the workspace that holds it, with the summary.

        That is this one if it is empty, where the demo stays until the first `load`; else a temporary one.

        Example:
            with workspace.demo() as (place, summary):
                print(place.events(limit=5))
        """
        from graphevent.stages.executors import threads
        from graphevent.stages.warm_up import warming_up

        with ExitStack() as held:
            await_kernels = held.enter_context(warming_up(self.progress))
            from graphevent.stages.demo import claim_for_demo, load_demo
            from graphevent.training.worlds import as_tables, demo_world

            with ExitStack() as locks, threads() as executor:
                place, store = self, locks.enter_context(self.writing("demo", create=True))
                if not claim_for_demo(store):
                    locks.close()
                    self.progress.note("This workspace holds your data, so the demo runs in a temporary one.")
                    place = held.enter_context(self.scratch())
                    store = locks.enter_context(place.writing("demo", create=True))
                loaded = load_demo(store, *as_tables(demo_world()), self.progress)
                await_kernels()
                summary = _find_events(store, loaded, None, executor, self.progress)
            yield place, summary

    def evaluate(self) -> dict[str, Any]:
        """Score the clusters and the events against the labels: nmi, bcubed, precision, recall and count.

        Example:
            print(workspace.evaluate()["events"]["bcubed"])
        """
        from graphevent.stages.labelled import evaluate

        return evaluate(self.store)

    def train(self, out: str | os.PathLike[str], *, method: str = "graphevent") -> TrainSummary:
        """Learn similarity and merging from the labelled documents, into a model file.

        Example:
            workspace.train("my-model.json")
        """
        from graphevent.explore.targets import output_path
        from graphevent.stages.labelled import train

        return train(self.store, output_path(self.store, out), method, trainer_for(method), self.progress)
