"""Times OpenMM-Materials, and prints one line a run.

A name is a workload (cu_solid), a scenario (slab), or both (slab:mgo_dsf), with an optional size (slab@2M).
`workloads` stands for every workload and `scenarios` for every scenario.

rate: millions of atom-steps a second      us: microseconds a step      builds: list builds in the timed steps
bytes: held by the plugin, an atom         energy_change: eV an atom over the timed steps
vs_bulk: the rate over that of the plain workload, if that ran earlier in the same command
"""

import argparse
import itertools
import json
import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path

import around_a_run  # noqa: F401  (registers its scenarios)
import openmm_materials as om
import rates  # noqa: F401  (likewise)
import studies  # noqa: F401  (likewise)
import watching  # noqa: F401  (likewise)
from scenario import SCENARIOS, Measurement
from systems import Workload, read_workloads
from timing import Figures, Job

SETTINGS = ("workload", "size", "platform", "precision", "threads", "integrator")
prepared: list[Measurement] = []


def parse_arguments() -> argparse.Namespace:
    def commas(text: str) -> list[str]:
        return text.split(",")

    def absolute(text: str) -> Path:
        return Path(text).absolute()

    scenarios = "\n".join(f"  {name:16}{scenario.set_up.__doc__}" for name, scenario in SCENARIOS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"scenarios:\n{scenarios}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", default=["workloads"])
    add("--workloads", type=Path, default=Path(__file__).with_name("workloads.json"), help="the systems to time")
    add("--platform", help="default: the fastest present")
    add("--sizes", type=commas, help="such as 500,4000,32k,256k,2M,20M (default: each scenario's own)")
    add("--precision", type=commas, default=["single"], help="any of single,mixed,double, on a GPU")
    add("--integrator", type=commas, default=["verlet"], help="any of verlet,langevin")
    add("--threads", type=commas, default=["1"], help="such as 1,2, on the CPU platform")
    add("--seconds", type=float, default=0.5, help="the length of a timed span (default: %(default)s)")
    add("--min-steps", type=int, default=100, help="the fewest steps in a timed span (default: %(default)s)")
    add("--warmup", type=float, default=1, help="scales the untimed steps, for a quick look")
    add("--phases", action="store_true", help="add the microseconds a step of each phase")
    add("--lammps", type=absolute, help="the path of a LAMMPS binary to run beside each workload")
    add("--jobs", type=int, default=1, help="set up this many runs at once; they are still timed one at a time")
    add("--json", type=Path, help="also write the results here")
    args = parser.parse_args()
    if not set(args.integrator) <= {"verlet", "langevin"}:
        parser.error("--integrator takes verlet and langevin")
    return args


def expand(name: str, workloads: dict[str, Workload]) -> list[tuple[str, str]]:
    """The (scenario, workload) pairs that a name stands for."""
    first, _, second = name.partition(":")
    if name == "workloads":
        return [("bulk", workload) for workload in workloads]
    if name == "scenarios":
        return [(scenario, SCENARIOS[scenario].workload) for scenario in SCENARIOS]
    if name in workloads:
        return [("bulk", name)]
    if first in SCENARIOS and (not second or second in workloads):
        return [(first, second or SCENARIOS[first].workload)]
    sys.exit(f"Unknown name {name!r}. Workloads: {', '.join(workloads)}. Scenarios: {', '.join(SCENARIOS)}.")


def list_jobs(args: argparse.Namespace) -> Iterator[Job]:
    workloads = read_workloads(args.workloads)
    platform = args.platform or om.getSupportedPlatforms()[0]
    precisions = args.precision if platform in ("CUDA", "OpenCL") else [None]
    thread_counts = [int(count) for count in args.threads] if platform == "CPU" else [None]
    common = (args.seconds, args.min_steps, args.warmup, args.phases, args.lammps)
    for entry in args.names:
        name, _, own_sizes = entry.partition("@")
        for scenario, workload in expand(name, workloads):
            sizes = own_sizes.split(",") if own_sizes else args.sizes or SCENARIOS[scenario].sizes
            for size, precision, threads, integrator in itertools.product(
                sizes, precisions, thread_counts, args.integrator
            ):
                yield Job(
                    scenario, workload, workloads[workload], size, platform, precision, threads, integrator, *common
                )


def set_up(job: Job) -> None:
    prepared.append(SCENARIOS[job.scenario].set_up(job))


def measure() -> Figures:
    return prepared[0]()


def run_jobs(jobs: list[Job], width: int) -> Iterator[tuple[Job, Figures]]:
    """Each run has a process of its own. A batch is set up together, and then timed in turn."""
    for first in range(0, len(jobs), width):
        batch = [(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")), job) for job in jobs[first:][:width]]
        pending = [worker.submit(set_up, job) for worker, job in batch]
        wait(pending)
        for (worker, job), ready in zip(batch, pending, strict=True):
            try:
                ready.result()
                yield job, worker.submit(measure).result()
            except Exception as error:  # One failure must not lose the other runs.
                yield job, {"error": repr(error)}
        for worker, _ in batch:
            worker.shutdown(wait=False)


def describe(job: Job, figures: Figures) -> str:
    def number(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"

    name = job.workload_name if job.scenario == "bulk" else f"{job.scenario}:{job.workload_name}"
    variant = job.precision or (f"{job.threads}t" if job.threads else "")
    values = " ".join(f"{key}={number(value)}" for key, value in figures.items())
    return f"{name:<12} {job.size:>4} {job.platform} {variant} {job.integrator}  {values}"


def main() -> int:
    args = parse_arguments()
    results: list[Figures] = []
    bulk_rates: dict[tuple[object, ...], float] = {}
    for job, figures in run_jobs(list(list_jobs(args)), args.jobs):
        settings = (job.workload_name, job.size, job.platform, job.precision, job.threads, job.integrator)
        if "rate" in figures and job.scenario == "bulk":
            bulk_rates[settings] = figures["rate"]
        elif "rate" in figures and settings in bulk_rates:
            figures["vs_bulk"] = figures["rate"] / bulk_rates[settings]
        print(describe(job, figures), flush=True)
        results.append({"scenario": job.scenario, **dict(zip(SETTINGS, settings, strict=True)), **figures})
        if args.json:
            args.json.write_text(json.dumps(results, indent=1) + "\n")
    return int(any("error" in result for result in results))


if __name__ == "__main__":
    sys.exit(main())
