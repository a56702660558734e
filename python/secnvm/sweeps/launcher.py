"""What mpirun or srun tells a process through its environment."""

import os

# The variables that hold a process's rank and the number of ranks.
_LAUNCHERS = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),  # MPICH, Intel MPI, and srun --mpi=pmi2
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),  # srun --mpi=pmix
)
_OF_AN_MPI_JOB = ("OMPI_", "OPAL_MCA_", "PRTE_", "PMI_", "PMIX_", "HYDRA_", "MPI_LOCAL")


def launched_as() -> tuple[int, int] | None:
    """This process's rank and the number of ranks, if a launcher has started it."""
    for names in _LAUNCHERS:
        rank, size = (os.environ.get(name, "") for name in names)
        if rank.isdecimal() and size.isdecimal():
            return int(rank), int(size)
    return None


def environment_of_a_run() -> dict[str, str]:
    """An sst that saw the outer job would try to join it, or to spread over Slurm's nodes."""
    hidden = ("SLURM_", *(_OF_AN_MPI_JOB if launched_as() else ()))
    defaults = {
        # Several runs may share the cores, and Open MPI's ranks would spin while they wait.
        "OMPI_MCA_mpi_yield_when_idle": "1",
    }
    return defaults | {
        name: text for name, text in os.environ.items() if not name.startswith(hidden)
    }
