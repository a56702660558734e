"""`secnvm reproduce`: from the request to the scorecard and the figures in a folder."""

import json
import os
from collections.abc import Iterable

from secnvm.configuration.config import Settings
from secnvm.configuration.definitions import Named
from secnvm.reproduction.request import Names, make_request
from secnvm.reproduction.study import Study
from secnvm.running.results import Document
from secnvm.running.run_files import input_files
from secnvm.sweeps.store import Store, open_store
from secnvm.sweeps.tasks import Workers
from secnvm.sweeps.workers import with_workers
from secnvm.system.replacing import sparing

_SCORECARDS = ("scorecard.html", "scorecard.md", "scorecard.json")


def reproduce(
    papers: Names,
    out: str | os.PathLike[str] = "reproduction",
    *,
    scale: str = "quick",
    figures: Names = (),
    claims: Names = (),
    schemes: Named | Iterable[Named] = (),
    settings: Settings | None = None,
    seeds: int | None = None,
    workloads: Names = (),
    jobs: int | None = None,
) -> Document | None:
    """Measures the claims of some papers, or of "all", and redraws their figures in `out`.

    Runs that the folder holds are not repeated. `schemes` are drawn beside the papers' own, and
    alter no claim. Under mpirun, the first rank gets the document and the others get None.

    `settings` change every run, except where a figure varies that key, and are not shrunk with the
    scale. `workloads` replace the paper's, except in a claim that names its own. With either, every
    output says so, and no cause is run.

    The document has these members:
    - `claims`: docs/architecture.md lists the members of each.
    - `not_measured`: the `paper` and `id` of each whose run failed or had nothing to divide by.
    - `untestable`: the `paper`, `where`, `statement` and `reason` of what the model cannot measure.
    - `figures`, `experiments`: every number that is drawn, and every one behind a cause.
    - `totals`, `papers`: counts of verdicts; and each paper's sizes, lengths, seeds and warnings.
    - `scale`, `label`, `command`, `files`, `ran`, `warnings`, `failed`: what was done.
    """

    def lead(workers: Workers) -> Document:
        request = make_request(papers, scale, figures, claims, schemes, settings, seeds, workloads)
        study = Study(request)
        inputs = input_files(request.settings, *request.setups[0].own_schemes.values())
        outputs = [*_SCORECARDS, *map(_picture_file, study.figures)]
        with sparing(inputs), open_store(out, outputs) as store:
            scorecard = study.carry_out(store, workers)
            return scorecard | {"files": _save(scorecard, store)}

    return with_workers(lead, jobs)


def _save(scorecard: Document, store: Store) -> list[str]:
    from secnvm.pictures.report import Report
    from secnvm.reproduction.drawings import draw
    from secnvm.reproduction.markdown import Markdown
    from secnvm.reproduction.pages import TITLE, write_scorecard

    pictures = {(f["paper"], f["id"]): draw(f, scorecard) for f in scorecard["figures"]}
    report, page = Report(TITLE), Markdown(TITLE)
    write_scorecard(report, scorecard, pictures)
    write_scorecard(page, scorecard, {})
    texts = (report.html(), page.markdown(), json.dumps(scorecard, indent=1))
    files = {name: [text.encode()] for name, text in zip(_SCORECARDS, texts, strict=True)}
    files |= {_picture_file(figure): [each.render("pdf")] for figure, each in pictures.items()}
    return store.write(files)


def _picture_file(figure: tuple[str, str]) -> str:
    return "-".join(figure) + ".pdf"
