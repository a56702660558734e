"""The stages of a survey in order, and the document that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import fmean

from secnvm.configuration.definitions import Scheme
from secnvm.configuration.presets import SCHEMES
from secnvm.errors import InputError
from secnvm.pictures import assignments
from secnvm.running.results import Document, document
from secnvm.surveys import mixes
from secnvm.surveys.conditions import BASELINE, HELD_EQUAL, MACHINE, Scale
from secnvm.surveys.entrants import Entrant
from secnvm.surveys.programs import Program
from secnvm.surveys.ranking import OBJECTIVES, standings
from secnvm.surveys.resources import resources_of, uncounted
from secnvm.surveys.screening import Screening, exact_scores
from secnvm.surveys.stress import stress
from secnvm.surveys.trials import RELATIVE, Trial, Trials, measured_scores, plan_for, ratios
from secnvm.surveys.wording import recipe
from secnvm.sweeps.jobs import ONE_RECOVERY


def carry_out(
    schemes: Sequence[Scheme], scale: Scale, programs: Sequence[Program], trials: Trials
) -> Document:
    """If `schemes` has a built-in one, only those and their mixes. Otherwise they join all."""
    named, refused = _named(schemes, scale)
    narrowed = any(each.is_built_in for each in schemes)
    choices = mixes.choices_of(map(mixes.mix_of, schemes)) if narrowed else mixes.every_choice()
    screening = Screening(named, choices, scale, trials)

    stressed = stress([*named, *screening.leaders()], scale, trials)
    failed = screening.failed | {e: its["failure"] for e, its in stressed.items() if its["failure"]}
    sound = [each for each in stressed if each not in failed]
    measured = trials.measure(sound, scale.measuring, ONE_RECOVERY, programs)
    failed |= {each: trial.failure for each, trial in measured.items() if trial.failure}
    if named[0] in failed:
        raise RuntimeError(f"the baseline failed: {failed[named[0]]}")

    bases = [each for each in named if not mixes.other_keys(each.scheme, {})]
    names = _names([each for each in sound if each not in failed])
    rows = {
        each: {"name": name, **_definition(each, bases, scale), **stressed[each]}
        | _measurements(each, measured[each], measured[named[0]], scale)
        for each, name in names.items()
    }
    classes = _classes(rows)
    return document(
        label=scale.label,
        machine=MACHINE,
        settings=HELD_EQUAL | scale.measuring.settings,
        workloads=[*scale.measuring.workloads, *(program.name for program in programs)],
        seeds=list(scale.measuring.seeds),
        schemes=[row for each, row in rows.items() if not each.mix],
        mixes=[row for each, row in rows.items() if each.mix],
        census=screening.census() | {"failed": sum(bool(each.mix) for each in failed)},
        screened=[
            {"policies": each.mix, **each.guarantees._asdict(), "scores": scores}
            for each, scores in screening.scores.items()
            if each.mix
        ],
        classes=classes,
        winners=[name for each in classes for name in each["winners"]],
        refused=refused,
        failures=len(failed),
        failed=[f"{recipe(*each.recipe(bases))}: {why}" for each, why in failed.items()],
        warnings=[f"{name} was left out: {why}" for name, why in refused.items()]
        + _caveats(list(rows.values())),
    )


def _named(schemes: Sequence[Scheme], scale: Scale) -> tuple[list[Entrant], dict[str, str]]:
    """The baseline first; and apart, each scheme that the machine refuses, with the reason."""
    wanted = schemes if any(each.is_built_in for each in schemes) else [*SCHEMES, *schemes]
    named, refused = [], {}
    for scheme in dict.fromkeys(Scheme.each_of([BASELINE, *wanted])):
        try:
            for stage in (scale.screening, scale.stress, scale.measuring):
                plan_for(scheme, stage, stage.workloads[0]).check()
            named.append(Entrant(scheme))
        except InputError as error:
            if scheme in schemes:
                raise InputError(f"'{scheme.name}' cannot be surveyed: {error}") from None
            refused[scheme.name] = str(error)
    return named, refused


def _names(entrants: Sequence[Entrant]) -> dict[Entrant, str]:
    """No scheme's name can hold a #."""
    numbers = {each: at for at, each in enumerate((e for e in entrants if e.mix), 1)}
    return {each: f"#{numbers[each]}" if each.mix else each.scheme.name for each in entrants}


def _definition(entrant: Entrant, bases: list[Entrant], scale: Scale) -> Document:
    scheme, changes = entrant.recipe(bases)
    config = entrant.config(scale.measuring.settings)
    return {
        "scheme": scheme,
        "changes": changes,
        "other_keys": mixes.other_keys(entrant.scheme, scale.measuring.settings),
        "published": entrant.is_published,
        **entrant.guarantees._asdict(),
        "resources": asdict(resources_of(config)),
        "uncounted": uncounted(config),
    }


def _measurements(entrant: Entrant, trial: Trial, baseline: Trial, scale: Scale) -> Document:
    by_workload: dict[str, dict[str, list[float]]] = {}
    for objective in RELATIVE:
        for (workload, _seed), ratio in ratios(trial, baseline, objective).items():
            by_workload.setdefault(workload, {}).setdefault(objective, []).append(ratio)
    readings = trial.readings.values()
    turnovers = [
        r.pub_turnovers_in_warmup for r in readings if r.pub_turnovers_in_warmup is not None
    ]
    return {
        "scores": {**measured_scores(trial, baseline), **exact_scores(entrant, scale.measuring)},
        "by_workload": {
            workload: {objective: fmean(seeds) for objective, seeds in its.items()}
            for workload, its in by_workload.items()
        },
        "largest_owed_share": max(each.owed / max(each.writes, 1) for each in readings),
        "fewest_pub_turnovers_in_warmup": min(turnovers, default=None),
    }


def _classes(rows: Mapping[Entrant, Document]) -> list[Document]:
    """A scheme that does not recover has no recovery time, and is not ranked."""
    classes = []
    for guarantees in sorted({each.guarantees for each in rows}, key=lambda each: each.rank):
        members = [row for each, row in rows.items() if each.guarantees == guarantees]
        ranked = [row for row in members if all(row["scores"][name] for name in OBJECTIVES)]
        published = [row["name"] for row in ranked if row["published"]]
        classes.append(
            {"title": guarantees.title, **guarantees._asdict()}
            | {"members": [row["name"] for row in members], "published": published}
            | standings({row["name"]: row["scores"] for row in ranked}, published)
        )
    return classes


def _caveats(rows: Sequence[Document]) -> list[str]:
    unknown = dict.fromkeys(choice for row in rows for choice in row["uncounted"])
    caveats = [f"any state or hash hardware that {each} adds is not counted" for each in unknown]
    caveats += [
        f"{row['name']} also sets {assignments(row['other_keys'])}, which the others do not"
        for row in rows
        if row["other_keys"] and not row["published"]
    ]
    turnovers = (row["fewest_pub_turnovers_in_warmup"] for row in rows)
    if any(each is not None and each < 1 for each in turnovers):
        caveats.append("a PUB did not turn over in some warm-up, which flatters the PUB's users")
    return caveats
