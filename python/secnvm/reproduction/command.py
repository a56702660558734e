"""`secnvm reproduce`: from the request to the scorecard and the figures in a folder."""

import json
import os
from collections.abc import Iterable

from secnvm.config import Settings
from secnvm.definitions import Named
from secnvm.reproduction.request import Names, make_request
from secnvm.reproduction.study import Study
from secnvm.results import Document
from secnvm.sweeps.store import Store, open_store
from secnvm.sweeps.tasks import Workers
from secnvm.sweeps.workers import with_workers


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
    """

    def lead(workers: Workers) -> Document:
        study = Study(
            make_request(papers, scale, figures, claims, schemes, settings, seeds, workloads)
        )
        with open_store(out) as store:
            scorecard = study.carry_out(store, workers)
            return scorecard | {"files": _save(scorecard, store)}

    return with_workers(lead, jobs)


def _save(scorecard: Document, store: Store) -> list[str]:
    from secnvm.pictures.report import Report
    from secnvm.reproduction.drawings import draw
    from secnvm.reproduction.markdown import Markdown
    from secnvm.reproduction.pages import TITLE, write_scorecard

    files = []

    def save(name: str, content: bytes) -> None:
        store.write(store.folder / name, [content])
        files.append(str(store.folder / name))

    pictures = {(f["paper"], f["id"]): draw(f, scorecard) for f in scorecard["figures"]}
    report, page = Report(TITLE), Markdown(TITLE)
    write_scorecard(report, scorecard, pictures)
    write_scorecard(page, scorecard, {})
    save("scorecard.html", report.html().encode())
    save("scorecard.md", page.markdown().encode())
    save("scorecard.json", json.dumps(scorecard, indent=1).encode())
    for (paper, figure), picture in pictures.items():
        save(f"{paper}-{figure}.pdf", picture.render("pdf"))
    return files
