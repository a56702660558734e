"""A run with its journal and its boundary log, which is what crashes and attacks work on."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from secnvm import _native
from secnvm.configuration.config import Config
from secnvm.configuration.quantities import whole_number
from secnvm.errors import InputError
from secnvm.graph import OWN_DEVICES, Graph, add_channel, add_conductor, nvm_timing
from secnvm.running.engine import Engine, run_embedded
from secnvm.running.execution import execute
from secnvm.running.outcome import Outcome
from secnvm.running.plan import RECORD_KEYS, Plan
from secnvm.running.results import Document
from secnvm.system.outputs import temporary_folder
from secnvm.warming.lengths import short_lengths
from secnvm.warming.start import warm_start
from secnvm.warming.walk import unseen

# Each crash point costs a whole recovery, so a full-length run can take hours. A detailed warm-up
# from empty structures has crash points of its own.
SHORT_RUN = {"workload.operations": "50", "workload.prefill": "0", "warmup.mode": "detailed"}


@dataclass(frozen=True)
class Recording:
    plan: Plan  # With the names of the files.
    result: Document
    folder: Path
    _start: Config  # An audit starts from the warm state too, unless it boots from a journal.
    _explored: _native.WatchedSettings
    _read_by_audits: set[str] = field(default_factory=set)

    @property
    def channels(self) -> int:
        return whole_number(self.plan.config, "nvm.channels")

    @property
    def seed(self) -> int:
        return whole_number(self.plan.config, "seed")

    def explorer(self) -> _native.Explorer:
        cores = whole_number(self.plan.config, "cores") if self.plan.workload else 0
        return _native.Explorer(self._explored, cores)

    def unread_keys(self) -> list[str]:
        """Those that neither the run has read, nor any recovery or audit so far."""
        read = self._read_by_audits.union(self._explored.keys_read)
        return [key for key in self.result["unread_keys"] if key not in read]

    def covered_points(self) -> Sequence[int]:
        """The crash points that the contract covers, or all of them if it covers none."""
        explorer = self.explorer()
        points = range(explorer.commits + 1)
        if self.plan.contract != "epoch":
            return points
        boundaries = []
        for point in points:
            explorer.advance_to(point)
            if not explorer.inside_epoch:
                boundaries.append(point)
        return boundaries

    def audit(self, channel: int, settings: Config) -> Outcome:
        """Replays one channel's requests under an Auditor, which then reads everything back."""
        config = self.plan.config | dict.fromkeys(RECORD_KEYS, "") | settings
        config |= {} if "boot.journal" in settings else self._start
        config["audit.log"] = self.plan.config["engine.boundary_log"]
        if nvm_timing(config) not in OWN_DEVICES:
            config["nvm.timing"] = "builtin"  # An audit runs on the embedded host.
        graph = Graph()
        auditor = graph.add("auditor", "Auditor", config, ("channel", channel))
        engine = add_channel(graph, config, channel, bus_tap=auditor)
        graph.link((auditor, "engine"), (engine, "front_end0"))
        add_conductor(graph, config, [auditor])
        outcome = run_embedded(graph, lambda _now_ps: None)
        if outcome.status == "bad_input":
            raise RuntimeError(f"the audit could not run: {outcome.message}")
        self._read_by_audits.update(outcome.keys_read)
        return outcome


def shortened(plan: Plan) -> Plan:
    """A check has no use for a steady state, and examines one placement."""
    return plan.with_values(short_lengths(plan.config) | {"placements": "1"})


@contextmanager
def record(plan: Plan, engine: Engine) -> Iterator[Recording]:
    """Files that the user has not named are temporary."""
    plan = shortened(plan)
    with temporary_folder() as folder, ExitStack() as stack:
        files = {key: plan.config[key] or str(folder / key) for key in RECORD_KEYS}
        for key, path in files.items():
            if Path(path).exists() and not Path(path).is_file():
                raise InputError(f"{key} must name a regular file, since it is read again")
        config = plan.config | files
        recorded = plan.with_config(config)
        result = execute(recorded, engine)
        result["config"] |= {key: plan.config[key] for key in RECORD_KEYS}
        start = stack.enter_context(warm_start(config, engine.frontend, unseen))
        yield Recording(recorded, result, folder, start.settings, _native.WatchedSettings(config))
