"""A sweep file becomes a grid, or one message before anything runs."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from secnvm import InputError
from secnvm.running.plan import make_plan
from secnvm.sweeps import fit
from secnvm.sweeps.grid import make_grid
from secnvm.sweeps.jobs import choose_work
from support import ROOT, needs_sst, refusal

EXAMPLE = """\
schemes = ["anubis", "thoth"]
workloads = ["btree", "hashmap"]
[set]
"workload.operations" = 5000
[vary]
"wpq.entries" = [16, 32, 64]
"""
THOTH = 'schemes = ["thoth"]\n'


def grid_of(tmp_path, text):
    path = tmp_path / "grid.toml"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return make_grid(path)


def test_a_grid_is_every_combination_with_the_configuration_of_a_single_run(tmp_path):
    grid = grid_of(tmp_path, EXAMPLE)
    runs = list(itertools.product(["anubis", "thoth"], ["btree", "hashmap"], [1], [16, 32, 64]))
    assert [tuple(labels.values()) for labels in grid.labels] == runs
    assert grid.varied == ["wpq.entries"]
    for (scheme, workload, _, entries), job in zip(runs, grid.jobs, strict=True):
        chosen = {"workload.operations": 5000, "wpq.entries": entries}
        assert job.plan() == make_plan(scheme, "thoth", workload, (), chosen)


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.encode("utf-16"),
        EXAMPLE.upper(),
        EXAMPLE.replace('"wpq.entries"', "wpq.entries"),
        EXAMPLE.replace('[vary]\n"wpq.entries"', "[vary.wpq]\nentries"),
        EXAMPLE.replace("16, 32", '16, "16", 32'),
    ],
    ids=["bom-crlf", "utf-16", "capitals", "unquoted", "nested", "repeated"],
)
def test_other_spellings_give_the_same_grid(tmp_path, variant):
    assert grid_of(tmp_path, variant) == grid_of(tmp_path, EXAMPLE)


def test_figure_11_pairs_its_caches_and_spells_out_its_suite():
    grid = make_grid(ROOT / "experiments/sweeps/thoth_figure_11.toml")
    assert grid.together == [["counter_cache.size", "mac_cache.size"]]
    assert len(grid.jobs) == 2 * 6 * 2 * 3
    pairs = {(job.config["counter_cache.size"], job.config["mac_cache.size"]) for job in grid.jobs}
    assert pairs == {("64KiB", "128KiB"), ("512KiB", "1MiB"), ("1MiB", "2MiB")}


@pytest.mark.parametrize(
    ("name", "runs"), [("queue_depth", 36), pytest.param("channels_on_sst", 6, marks=needs_sst)]
)
def test_the_other_examples_are_valid(name, runs):
    assert len(make_grid(ROOT / f"experiments/sweeps/{name}.toml").jobs) == runs


def test_a_scheme_can_bring_its_machine_along_and_values_get_one_spelling():
    pairs = {"scheme": ["secpm", "scue"], "machine": ["secpm", "scue"]}
    sizes = {"pub.size": ["1024 kB"]}
    grid = make_grid({"together": pairs, "vary": sizes, "seeds": {"from": 4, "to": 5}})
    assert grid.varied == ["machine", "pub.size", "seed"]
    assert [(run["machine"], run["seed"], run["pub.size"]) for run in grid.labels] == [
        (machine, seed, "1MiB") for machine in pairs["machine"] for seed in (4, 5)
    ]
    assert [job.config["cores"] for job in grid.jobs] == ["4", "4", "8", "8"]


def test_traces_are_found_beside_the_file_and_set_the_cores(tmp_path, trace):
    grid = grid_of(tmp_path, THOTH + 'traces = ["one.trace", ["one.trace", "one.trace"]]')
    assert [run["workload"] for run in grid.labels] == ["one.trace", "one.trace + one.trace"]
    assert [job.config["cores"] for job in grid.jobs] == ["1", "2"]
    assert grid.jobs[0].config["trace.files"] == str(trace)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (EXAMPLE.replace("workloads", "worklods"), 2, "'worklods'; did you mean 'workloads'"),
        (EXAMPLE.replace("[vary]", "[vray]"), 5, "'vray'; did you mean 'vary'"),
        (EXAMPLE.replace("entries", "entires"), 6, "'wpq.entires'; did you mean 'wpq.entries'"),
        (EXAMPLE.replace('"thoth"', '\n"toth"'), 2, "scheme 'toth'; did you mean 'thoth'"),
        (EXAMPLE.replace("hashmap", "hashmop"), 2, "did you mean 'hashmap'"),
        (THOTH + 'machine = "scoo"', 2, "did you mean 'scue'"),
        (THOTH + '[vary.policy]\nreach = [\n"lazy",\n"eagre"]', 5, "did you mean 'eager'"),
        (THOTH + '[set]\npub.size = "1MiiB"', 3, "pub.size = '1MiiB': expected"),
        (THOTH + "seeds = [1, -1]", 2, "seed = '-1'"),
        (THOTH + "seeds = 5", 2, "expected a list, or a range"),
        (THOTH + "wpq.entries = 8", 2, "belongs in [set] or [vary]"),
        (THOTH + "[set]\ncores = [1, 2]", 3, "belongs in [vary]"),
        (THOTH + '[set]\nworkloads = ["btree"]', 3, "before the first table"),
        (THOTH + "[vary]\ncores = []", 3, "empty list"),
        (THOTH + "[vary]\ncores = [[1]]", 3, "expected a number, a flag or text"),
        (THOTH + "[set]\ncores = 1\n[vary]\ncores = [2]", 5, "cores is given twice"),
        (THOTH + "[[together]]\ncores = [1, 2]\nseed = [1]", 4, "cores has 2 and seed has 1"),
        (THOTH + '[set]\nwpq.journal = "j"', 3, "for a single run"),
        (THOTH + 'traces = ["absent"]', 2, "cannot be read: No such file"),
        (THOTH + 'traces = ["."]', 2, "must be a regular file"),
        (THOTH + "format = 2", 2, "this secnvm reads 1"),
        (THOTH + "[vary]\ncores = [4, 3]\ncore_groups = [1, 2]", 4, "with cores=3, core_groups=2"),
        (THOTH + '[set]\nnvm.timing = "messier"', 3, "needs the engine 'sst'"),
        (THOTH + "ranks = 2", None, "needs engine 'sst'"),
        (b"\n\xff", 2, "not UTF-8"),
        (THOTH + "[vary", None, "not valid TOML"),
        ("", None, "name the schemes"),
        (THOTH + "a." * 1500 + "a = 1", None, "nested too deeply"),
        ("#" * (2**20 + 1), None, "at most 1 MiB"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_mistake_gets_its_file_its_line_and_its_cause(tmp_path, text, line, words):
    with pytest.raises(InputError) as raised:
        grid_of(tmp_path, text)
    place, _, message = str(raised.value).partition(": ")
    assert place == f"{tmp_path / 'grid.toml'}{f', line {line}' if line else ''}"
    assert words in message


def test_the_command_refuses_a_typo_before_it_makes_the_folder(tmp_path):
    (tmp_path / "grid.toml").write_text(EXAMPLE.replace("entries", "entires"))
    assert "grid.toml, line 6" in refusal("sweep", "grid.toml", "--out=out", cwd=tmp_path)
    assert not (tmp_path / "out").exists()


def test_a_grid_past_the_limit_is_refused_before_its_values_are_read():
    with pytest.raises(InputError, match="1,000,000,000 runs, and the limit is 100,000"):
        make_grid({"schemes": "thoth", "vary": {"cores": range(10**9)}})


def test_a_large_grid_builds_few_machines(monkeypatch):
    built = []
    monkeypatch.setattr(fit, "_check", lambda job, _machines: built.append(job))
    vary = {"wpq.entries": range(16, 26), "aes.latency": [f"{n}ns" for n in range(10)]}
    grid = make_grid(
        {"schemes": "thoth", "workloads": ["array", "queue"], "seeds": range(5), "vary": vary}
    )
    # The first run, and then one for each other queue, latency and workload.
    assert (len(grid.jobs), len(built)) == (1000, 1 + 9 + 9 + 1)


AWKWARD = {
    "cores": [4, 3],
    "core_groups": [1, 2],
    "nvm.channels": [1, 3],
    "block_bytes": [128, 64],
    "counter_cache.size": ["64KiB", "256B"],
    "l1.size": ["64KiB", "512B"],
    "core.frequency": ["4GHz", "10MHz"],
    "aes.latency": ["10ns", "400cycles"],
    "policy.tree": ["bonsai", "sit"],
    "workload.footprint": ["1MiB", "16GiB"],
}


@settings(max_examples=20)
@given(st.lists(st.sampled_from(list(AWKWARD)), min_size=3, max_size=3, unique=True))
def test_a_grid_is_refused_just_if_one_of_its_runs_would_be(keys):
    def is_refused(attempt):
        try:
            attempt()
        except InputError:
            return True
        return False

    vary = {key: AWKWARD[key] for key in keys}
    runs = (dict(zip(keys, values, strict=True)) for values in itertools.product(*vary.values()))
    plans = (make_plan("anubis", "thoth", None, (), chosen) for chosen in runs)
    one_by_one = is_refused(lambda: [plan.check() for plan in plans])
    assert is_refused(lambda: make_grid({"schemes": "anubis", "vary": vary})) == one_by_one


def test_a_kind_of_work_has_its_options_checked():
    assert choose_work("attack") == choose_work("attack", tries=4)
    with pytest.raises(InputError, match="did you mean 'points'"):
        choose_work("crash", pints=3)
    with pytest.raises(InputError, match="points = '0'"):
        choose_work("crash", points=0)
