"""thermal_expansion.py with its temperatures spread over MPI ranks, each on one GPU or one core.

One rank hands out the work, so start one more than there are GPUs or cores:

    mpiexec -n 5 python -m mpi4py.futures temperature_sweep.py --gpus 4
    OPENMM_CPU_THREADS=1 mpiexec -n 9 python -m mpi4py.futures temperature_sweep.py
"""

from functools import partial

from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor, get_comm_workers
from thermal_expansion import lattice_constant, parser, report


def replica(kelvin: int, cells: int, steps: int, gpus: int) -> float:
    # Ranks fill one machine after another, so the workers on each machine get different GPUs.
    device = get_comm_workers().Get_rank() % gpus if gpus else None
    print(f"rank {MPI.COMM_WORLD.Get_rank()} runs {kelvin} K", flush=True)
    return lattice_constant(kelvin, cells, steps, device)


if __name__ == "__main__":
    parser.description = __doc__
    parser.add_argument("--gpus", type=int, default=0, help="CUDA devices on each machine")
    options = parser.parse_args()
    with MPIPoolExecutor() as pool:
        task = partial(replica, cells=options.cells, steps=options.steps, gpus=options.gpus)
        report(options.temperatures, list(pool.map(task, options.temperatures)), "temperature_sweep.png")
