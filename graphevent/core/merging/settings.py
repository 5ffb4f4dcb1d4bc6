"""What a user can set about merging."""

import math
from dataclasses import dataclass

from graphevent.errors import InputError

STRATEGIES = ("fcfs-theta", "fcfs", "all")
PAPER_THETA = 0.995
DEFAULT_ROUNDS = 12
MAX_ROUNDS = 100


@dataclass(frozen=True)
class MergeSettings:
    strategy: str = "fcfs-theta"
    theta: float | None = None  # of the last round; None takes the model's
    rounds: int = DEFAULT_ROUNDS

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise InputError(f"There is no strategy {self.strategy!r}. Use one of {', '.join(STRATEGIES)}.")
        if self.theta is not None and not 0 <= self.theta <= 1:
            raise InputError(f"--theta is a probability, from 0 to 1, not {self.theta}.")
        if self.theta is not None and self.strategy != "fcfs-theta":
            raise InputError(
                f"The strategy {self.strategy} has no θ. Drop --theta, or use --strategy fcfs-theta."
            )
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"--rounds must be from 1 to {MAX_ROUNDS}, not {self.rounds}.")

    def thetas(self, tuned: float) -> list[float]:
        """θ for each round: it falls evenly in log-odds from the paper's, and holds for the last third."""
        if self.strategy != "fcfs-theta":
            return [0.5] * self.rounds
        last = tuned if self.theta is None else self.theta
        falling = 2 * self.rounds // 3 if last < PAPER_THETA else 0
        high, low = (
            math.log(theta / (1 - theta)) for theta in (PAPER_THETA, min(max(last, 1e-6), PAPER_THETA))
        )
        odds = (high + (low - high) * step / falling for step in range(falling))
        return [1 / (1 + math.exp(-value)) for value in odds] + [last] * (self.rounds - falling)

    @property
    def places_strays(self) -> bool:
        """The other strategies, and a single round, stay as the paper has them."""
        return self.strategy == "fcfs-theta" and self.rounds > 1 and self.theta != 1

    def caution(self, tuned: float) -> float:
        """The odds that θ asks for, over those that the model's own asks for."""
        asked, usual = (min(max(theta, 1e-9), 1 - 1e-9) for theta in (self.thetas(tuned)[-1], tuned))
        return asked / (1 - asked) * (1 - usual) / usual
