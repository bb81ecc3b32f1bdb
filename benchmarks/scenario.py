"""A scenario sets a job up and returns its measurement, which is run later with the machine to itself."""

import dataclasses
from collections.abc import Callable

from timing import Dynamics, Figures, Job

Measurement = Callable[[], Figures]
SetUp = Callable[[Job], Measurement]


@dataclasses.dataclass(frozen=True)
class Scenario:
    set_up: SetUp
    workload: str
    sizes: tuple[str, ...]


SCENARIOS: dict[str, Scenario] = {}


def scenario(*sizes: str, workload: str = "cu_solid") -> Callable[[SetUp], SetUp]:
    def register(set_up: SetUp) -> SetUp:
        SCENARIOS[set_up.__name__] = Scenario(set_up, workload, sizes)
        return set_up

    return register


def start(job: Job) -> Dynamics:
    crystal = job.crystal()
    return Dynamics(job, crystal, crystal.force())
