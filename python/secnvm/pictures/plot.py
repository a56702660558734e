"""`secnvm plot`. Every command imports this module, so it loads the rest only when called.

Its document has: report, the report's path; baseline and at; pictures, each with name, files,
caption, and the numbers drawn as headers and rows; failed_runs; warnings, and font_warnings among
them.
"""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from secnvm.errors import InputError, known_names
from secnvm.pictures import ALL_FORMATS, FORMATS
from secnvm.running.results import Document, document
from secnvm.system.outputs import require_room
from secnvm.system.replacing import Roles, require_replaceable, sparing

_REPORT = "report.html"


def plot(
    source: str | os.PathLike[str] | Document,
    out: str | os.PathLike[str],
    *,
    baseline: str | None = None,
    at: Mapping[str, object] | None = None,
    statistics: str | Iterable[str] = (),
    formats: str | Iterable[str] = FORMATS,
    style: str | os.PathLike[str] | None = None,
    labels: Mapping[str, object] | None = None,
    width: str | None = None,
    title: bool | None = None,
    note: bool | None = None,
    mean: bool | None = None,
) -> Document:
    """Draws a sweep, a comparison, a run or its crashes into the folder `out`, with report.html.

    `source` is a sweep's folder, a JSON file, or the document itself. The baseline is the first
    scheme by default. `at` gives varied keys the values at which to draw, in place of their first.
    `style` is a TOML file of the options after it, which override it. `labels` is as in
    {"scheme.thoth": "Thoth"}, and `width` is "column", "page" or a length such as "8.5cm".
    """
    from secnvm.pictures.source import read_grid

    grid = read_grid(source)
    baseline = grid.schemes[0] if baseline is None else grid.scheme_called(baseline)
    if len(grid.schemes) == 1:
        baseline = None  # Every ratio would be 1, so the pictures are in the statistics' units.
    point = grid.point_at(at or {})
    statistics = known_names("statistic", statistics, grid.statistics) if grid.statistics else []
    formats = known_names("picture format", formats, ALL_FORMATS)

    from secnvm.pictures.findings import cautions, report_on
    from secnvm.pictures.fonts import shortcomings
    from secnvm.pictures.gallery import Gallery
    from secnvm.pictures.presentation import presentation

    wanted = presentation(style, labels=labels, width=width, title=title, note=note, mean=mean)
    gallery = Gallery(grid, baseline, point, statistics, wanted)
    misspelled = wanted.check_labels(gallery.names)
    folder = _writable_folder(out)
    names = [f"{_stem(each.name)}.{format}" for each in gallery.exhibits() for format in formats]
    sources = [] if isinstance(source, Mapping) else [source, Path(source, "results.json")]
    inputs = dict.fromkeys(map(str, sources), "the results to plot")
    _check_files(folder, names, inputs | ({str(style): "the style file"} if style else {}))
    drawn = [(exhibit, exhibit.draw()) for exhibit in gallery.exhibits()]
    pictures = []
    for exhibit, picture in drawn:
        name = _stem(exhibit.name)
        files = [str(folder / f"{name}.{format}") for format in formats]
        for file in files:
            picture.save(file)
        pictures.append(
            {
                "name": name,
                "files": files,
                "caption": picture.caption,
                "headers": picture.headers,
                "rows": picture.rows,
            }
        )
    report_on(gallery, drawn).save(folder / _REPORT)
    lettering = shortcomings(word for _, picture in drawn for word in picture.words)
    return document(
        report=str(folder / _REPORT),
        baseline=baseline,
        at=grid.settings(point),
        pictures=pictures,
        failed_runs=grid.failed,
        warnings=[*cautions(grid), *misspelled, *lettering],
        font_warnings=lettering,
    )


def prepare_folder(out: str | os.PathLike[str], inputs: Roles) -> None:
    """Call this before a long run. The pictures' names are not known yet, so any picture counts."""
    folder = _writable_folder(out)
    names = [path.name for format in FORMATS for path in sorted(folder.glob(f"*.{format}"))]
    _check_files(folder, names, inputs)


def _check_files(folder: Path, pictures: list[str], inputs: Roles) -> None:
    with sparing(inputs):
        for name in (*pictures, _REPORT):
            require_replaceable(folder / name, repr(str(folder / name)))


def _stem(name: str) -> str:
    """Names come from the source, and must stay inside the folder."""
    return re.sub(r"[^\w.+-]", "_", name)[:200]


def _writable_folder(out: str | os.PathLike[str]) -> Path:
    """Makes it if need be."""
    if not os.fspath(out):
        raise InputError("the folder for the pictures has an empty name")
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
        require_room(out)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot put pictures in {os.fspath(out)!r}: {cause}") from None
    return Path(out)
