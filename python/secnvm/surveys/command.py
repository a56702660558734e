"""`secnvm survey`: from the request to the report and the pictures in a folder."""

import json
import os
from collections.abc import Iterable

from secnvm.configuration.config import Traces, trace_paths
from secnvm.configuration.definitions import Named, Scheme
from secnvm.errors import known_name
from secnvm.running.results import Document
from secnvm.running.run_files import input_files
from secnvm.surveys.conditions import SCALES
from secnvm.surveys.programs import example_programs, users_program
from secnvm.surveys.study import carry_out
from secnvm.surveys.trials import Trials
from secnvm.sweeps.store import Store, open_store
from secnvm.sweeps.tasks import Workers
from secnvm.sweeps.workers import with_workers
from secnvm.system.replacing import sparing

_PICTURES = [f"{name}.{format}" for name in ("schemes", "front-*") for format in ("pdf", "svg")]
_OUTPUTS = ("survey.html", "survey.json", *_PICTURES)


def survey(
    out: str | os.PathLike[str] = "survey",
    *,
    scale: str = "quick",
    schemes: Named | Iterable[Named] = (),
    traces: Traces = (),
    jobs: int | None = None,
) -> Document | None:
    """Compares all schemes on one machine, ranks the mixes of their policies, and reports in `out`.

    Your own `schemes` join the others; with built-in ones, only those given are compared and
    mixed. `traces` is one recording, with a file for each core, in place of the example programs.
    Runs that the folder holds are not repeated. Under mpirun, only the first rank gets a document.
    """

    def lead(workers: Workers) -> Document:
        chosen = SCALES[known_name("scale", scale, SCALES)]
        asked = Scheme.each_of(schemes)
        programs = [users_program(files)] if (files := trace_paths(traces)) else []
        inputs = input_files({"trace.files": "\n".join(files)}, *asked)
        with sparing(inputs), open_store(out, _OUTPUTS) as store:
            warnings: list[str] = []
            if not programs:
                programs, warnings = example_programs(store.folder, chosen.recorded_operations)
            trials = Trials(store, workers)
            findings = carry_out(asked, chosen, programs, trials)
            findings["warnings"] += warnings
            return findings | {
                "files": _save(findings, store),
                "ran": trials.ran,
                "reused": trials.reused,
                "warnings": trials.warnings + findings["warnings"],
            }

    return with_workers(lead, jobs)


def _save(findings: Document, store: Store) -> list[str]:
    from secnvm.pictures.report import Report
    from secnvm.surveys.drawings import draw
    from secnvm.surveys.pages import TITLE, write_survey

    pictures = draw(findings)
    report = Report(TITLE)
    write_survey(report, findings, pictures)
    contents = {
        "survey.html": report.html().encode(),
        "survey.json": json.dumps(findings, indent=1).encode(),
    }
    for name, picture in pictures.items():
        contents |= {f"{name}.{format}": picture.render(format) for format in ("pdf", "svg")}
    return store.write({name: [content] for name, content in contents.items()})
