"""The commands `crash` and `attack`, which record a run and then examine it."""

from collections.abc import Callable
from functools import partial

from secnvm.attacks import require_tries, try_attacks
from secnvm.config import Settings, Traces
from secnvm.crashes import Exploration, explore
from secnvm.definitions import Named
from secnvm.engine import Engine, choose_engine
from secnvm.interrupts import in_a_child
from secnvm.pipes import with_pipes_saved
from secnvm.plan import make_plan
from secnvm.presets import DEFAULT_MACHINE
from secnvm.recording import SHORT_RUN, Recording, record
from secnvm.results import Document, document, with_unread_warning


def crash(
    scheme: Named,
    *,
    machine: Named = DEFAULT_MACHINE,
    workload: str | None = None,
    traces: Traces = (),
    settings: Settings | None = None,
    engine: str = "embedded",
    ranks: int = 1,
    frontend: str = "builtin",
    points: int | None = None,
    at: int | str | None = None,
    anywhere: bool = False,
    second_crash: str = "sample",
    carry_on: int = 2,
) -> Document:
    """Runs once, then crashes at each point that the contract covers, recovers and checks.

    `points` takes a seeded sample, `at` one point, and `anywhere` ignores the contract.
    At `carry_on` of the points, the recovered machine also finishes the run.
    """
    options = Exploration(points, at, anywhere, second_crash, carry_on)
    chosen = choose_engine(engine, ranks, frontend)
    return _examined(
        partial(explore, options=options), scheme, machine, workload, traces, settings, chosen
    )


def attack(
    scheme: Named,
    *,
    machine: Named = DEFAULT_MACHINE,
    workload: str | None = None,
    traces: Traces = (),
    settings: Settings | None = None,
    engine: str = "embedded",
    ranks: int = 1,
    frontend: str = "builtin",
    tries: int = 4,
) -> Document:
    """Runs once, then tries each attack on each target, while running and while powered off."""
    require_tries(tries)
    chosen = choose_engine(engine, ranks, frontend)
    return _examined(
        partial(try_attacks, tries=tries), scheme, machine, workload, traces, settings, chosen
    )


def _examined(
    examine: Callable[[Recording], Document],
    scheme: Named,
    machine: Named,
    workload: str | None,
    traces: Traces,
    settings: Settings | None,
    engine: Engine,
) -> Document:
    """Records a run, which is short unless `settings` say otherwise, and examines that."""

    def findings_in(recording: Recording) -> Document:
        return examine(recording) | {"unread_keys": recording.unread_keys()}

    def work(files: list[str]) -> Document:
        plan = make_plan(scheme, machine, workload, files, {**SHORT_RUN, **(settings or {})})
        with record(plan, engine) as recording:
            findings = in_a_child(partial(findings_in, recording))
        return document(
            scheme=plan.scheme, contract=plan.contract, **findings, run=recording.result
        )

    return with_unread_warning(with_pipes_saved(traces, settings, work), settings)
