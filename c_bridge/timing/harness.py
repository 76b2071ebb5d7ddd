"""Run jobs through harness.c in interleaved rounds, and sum up the samples."""

import random
import statistics
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from mayolab._progress import Progress, tracked
from mayolab.c_bridge.foreign.child import Child, OutputBuffer
from mayolab.c_bridge.targets import PHASES

ROUNDS = 41

_ARGUMENTS = 8
_JOB = struct.Struct("6Q")
_SAMPLE = struct.Struct(f"{1 + 2 * len(PHASES)}Q")
_MAX_CALLS_PER_ROUND = 500
# A longer call needs no warm-up: it fills the caches within a small part of its own time.
_WARM_UP_BELOW_SECONDS = 0.002


@dataclass(eq=False)
class Job:
    """A function in the child, the argument lists that it cycles through, and its samples."""

    label: str
    address: int
    inputs: Sequence[Sequence[int]]
    returns_status: bool = True
    samples: list[tuple[int, ...]] = field(default_factory=list)

    @property
    def ticks(self) -> list[int]:
        return [sample[0] for sample in self.samples]


@dataclass(frozen=True)
class Spread:
    """The ticks of one call.

    >>> Spread.of([5, 1, 2, 3, 89])
    Spread(lower_quartile=2.0, median=3.0, upper_quartile=5.0, mean=20.0, calls=5)
    """

    lower_quartile: float
    median: float
    upper_quartile: float
    mean: float
    calls: int

    @classmethod
    def of(cls, ticks: Sequence[int]) -> "Spread":
        lower, median, upper = statistics.quantiles(ticks, n=4, method="inclusive")
        return cls(lower, median, upper, statistics.fmean(ticks), len(ticks))


class Harness:
    """The timer within a child process."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self.counter = child.read(child.call(child.support, "mayolab_counter_name").word).decode()
        self.ticks_per_second = child.call(child.support, "mayolab_ticks_per_second").word

    def empty_switches(self) -> Job:
        """A job that only switches phases, so that `kernel_shares` can subtract that cost."""
        address = self._child.address(self._child.support, "mayolab_empty_switches")
        return Job("the phase counter", address, [[]])

    def run(
        self, groups: Sequence[Sequence[Job]], seconds_each: float, progress: Progress | None = None
    ) -> None:
        """Fill in the samples. Every round runs every job, in a new order.

        The jobs of a group stay together, so that those to be compared meet the same noise.
        """
        planned = [[(j, *self._plan(j, seconds_each / ROUNDS)) for j in group] for group in groups]
        shuffler = random.Random(0)
        for number in tracked(progress, range(ROUNDS), "rounds"):
            shuffler.shuffle(planned)
            for group in planned:
                shuffler.shuffle(group)
            plans = [plan for group in planned for plan in group]
            for (job, *_), samples in zip(plans, self._round(plans, number), strict=True):
                job.samples += samples

    def time_each(self, job: Job) -> list[int]:
        """Return the ticks of one call on each of the job's inputs, in their order."""
        (samples,) = self._round([(job, self._keep_inputs(job), 0, len(job.inputs))], 0)
        return [sample[0] for sample in samples]

    def _keep_inputs(self, job: Job) -> int:
        words = [word for row in job.inputs for word in [*row, *[0] * (_ARGUMENTS - len(row))]]
        return self._child.keep(struct.pack(f"{len(words)}Q", *words))

    def _plan(self, job: Job, round_seconds: float) -> tuple[int, int, int]:
        """Return the address of the inputs, and the warm-up and timed calls in one round."""
        inputs = self._keep_inputs(job)
        (samples,) = self._round([(job, inputs, 0, 2)], 0)
        seconds = max(1, min(sample[0] for sample in samples)) / self.ticks_per_second
        # A whole round is one call into the child, so each job lengthens that call's time limit.
        self._child.timeout_seconds += 10 * max(seconds, round_seconds)
        calls = min(max(1, round(round_seconds / seconds)), _MAX_CALLS_PER_ROUND)
        return inputs, 2 * (seconds < _WARM_UP_BELOW_SECONDS), calls

    def _round(
        self, plans: Sequence[tuple[Job, int, int, int]], number: int
    ) -> list[list[tuple[int, ...]]]:
        table = b"".join(
            _JOB.pack(job.address, inputs, len(job.inputs), job.returns_status, warm_ups, calls)
            for job, inputs, warm_ups, calls in plans
        )
        room = OutputBuffer(_SAMPLE.size * sum(calls for *_, calls in plans))
        what = plans[0][0].label if len(plans) == 1 else "a timed call"
        failed, (packed,) = self._child.call(
            self._child.support, "mayolab_time_round", table, len(plans), number, room, what=what
        )
        if failed:
            raise ChildProcessError(f"{plans[failed - 1][0].label} reported failure")
        samples = _SAMPLE.iter_unpack(packed)
        return [[next(samples) for _ in range(calls)] for *_, calls in plans]


def kernel_shares(profiled: Job, empty_switches: Job) -> dict[str, float]:
    """The part of a call's time that each kernel takes, less the cost of switching between them."""
    count = len(PHASES)
    switch_ticks = statistics.median(s[0] / s[1 + count] for s in empty_switches.samples)
    ticks = [
        statistics.median(s[1 + i] - switch_ticks * s[1 + count + i] for s in profiled.samples)
        for i in range(count)
    ]
    total = sum(max(0, part) for part in ticks) or 1
    return {kernel: max(0, part) / total for kernel, part in zip(PHASES, ticks, strict=True)}
