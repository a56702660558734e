"""At 4 GHz a lookup takes 0.5 ns, and a pad or a hash 10 ns. Each link adds a picosecond."""

import json
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

import secnvm
from secnvm.timeline.trace_file import Slice, TraceFile
from support import SHORT, document, lengths, needs_sst, refusal

# Any read takes 150 ns, and a few blocks do not meet in one bank.
FLAT = {"nvm.read_latency": "0ns", "nvm.t_cl": "150ns", "nvm.t_burst": "0ns", "nvm.t_faw": "0ns"}
FLAT |= {"nvm.ranks": 1, "nvm.banks": 1021}
CROWDED = SHORT | {**lengths(2), "cores": 2, "pub.size": "1KiB"}
CROWDED |= {"counter_cache.size": "1KiB", "tree_cache.size": "1KiB", "wpq.entries": 32}


class Timeline:
    """Refuses what Perfetto would: slices that overlap on a track, and flows that bind to none."""

    def __init__(self, path):
        saved = json.loads(path.read_text())
        self.about = saved["metadata"]["secnvm"]
        events = defaultdict(list)
        for event in saved["traceEvents"]:
            events[event["name"] if event["ph"] == "M" else event["ph"], event.get("cat")].append(
                event
            )
        units = {event["pid"]: event["args"]["name"] for event in events["process_name", None]}
        self.tracks = {event["tid"]: [] for event in events["thread_name", None]}
        self.slices = events["X", "work"]
        for piece in self.slices:
            piece.update(unit=units[piece["pid"]].rpartition(".")[2], parts=[], causes=[])
            self.tracks[piece["tid"]].append(piece)
        for track in self.tracks.values():
            assert all(end(a) <= start(b) for a, b in pairwise(track))
        names = {e["tid"]: (e["pid"], e["args"]["name"]) for e in events["thread_name", None]}
        above = {(pid, f"{name} parts"): tid for tid, (pid, name) in names.items()}
        for part in events["X", "part"]:
            part["tid"] = above[names[part["tid"]]]
            assert end(part) <= end(self.around(part))
            self.around(part)["parts"].append((part["name"], end(part) - start(part)))
        for source, target in zip(events["s", "flow"], events["f", "flow"], strict=True):
            assert source["id"] == target["id"]
            assert source["ts"] <= target["ts"]
            self.around(target)["causes"].append(self.around(source))

    def around(self, event):
        [piece] = [s for s in self.tracks[event["tid"]] if start(s) <= start(event) < end(s)]
        return piece

    def find(self, unit, name):
        return [piece for piece in self.slices if (piece["unit"], piece["name"]) == (unit, name)]


def start(event):
    return round(event["ts"] * 1000)


def end(event):
    return start(event) + round(event["dur"] * 1000)


def path_to(piece):
    return [
        *(path_to(piece["causes"][0]) if piece["causes"] else []),
        (piece["unit"], piece["name"]),
    ]


def lasts(piece, nanoseconds):
    return piece["args"]["duration_ps"] == pytest.approx(nanoseconds * 1000, abs=50)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "timeline.json"


def one_core(tmp_path, file, text, scheme="thoth", settings=()):
    trace = tmp_path / "core.trace"
    trace.write_text(text)
    result = secnvm.run(scheme, traces=trace, settings=FLAT | dict(settings), timeline=file)
    return result, Timeline(file)


def test_a_cold_read_shows_its_fetches_and_where_its_time_goes(tmp_path, file):
    _, timeline = one_core(tmp_path, file, "R 0x1000\n")
    [read] = timeline.find("engine", "read")
    assert (read["args"]["address"], read["args"]["block"]) == ("0x1000", 32)
    assert lasts(read, 175)
    assert read["parts"] == [("data", 150), ("metadata", 10 * 0.5 + 10), ("pad", 10)]

    [fetch] = timeline.find("nvm", "read counter")
    assert lasts(fetch, 150)
    assert path_to(fetch) == [
        ("group0", "read"),
        ("engine", "read"),
        ("tree_updater", "get counter"),
        ("metadata_cache", "counter miss"),
        ("tree_updater", "fill counter"),
        ("wpq", "read counter"),
        ("nvm", "read counter"),
    ]
    nodes = timeline.find("nvm", "read tree")
    assert [path_to(node)[0] for node in nodes] == 9 * [("group0", "read")]


def test_a_persist_leads_to_its_write_at_the_device(tmp_path, file):
    _, timeline = one_core(tmp_path, file, "W 0x2000\nF 0x2000\nS\n")
    [write] = timeline.find("engine", "write")
    assert lasts(write, 0.5 + 10 + 10 + 5 * 10)
    assert write["parts"][-2:] == [("crypto", 20), ("tree updater", 50)]
    [persist] = timeline.find("tree_updater", "persist")
    assert persist["parts"][-1] == ("tree", 50)

    [cells] = timeline.find("nvm", "write data")
    assert lasts(cells, 13 + 500)
    assert path_to(cells) == [
        ("group0", "write"),
        ("engine", "write"),
        ("tree_updater", "persist"),
        ("pub", "log update"),
        ("wpq", "commit"),
        ("wpq", "data entry"),
        ("nvm", "write data"),
    ]


@pytest.mark.parametrize(
    "scheme", ["insecure", "thoth", "secpm", "plp-coalescing", "scue-agit", "bmf"]
)
def test_it_agrees_with_the_statistics_and_changes_none(file, scheme):
    result = secnvm.run(scheme, workload="queue", settings=CROWDED, timeline=file)
    stats, timeline = result["stats"], Timeline(file)
    assert stats == secnvm.run(scheme, workload="queue", settings=CROWDED)["stats"]
    assert timeline.about["format"] == 1
    assert timeline.about["slices"] == result["timeline"]["slices"] == len(timeline.slices)
    assert not any("unfinished" in piece["args"] for piece in timeline.slices)
    counts = Counter((piece["unit"], piece["name"]) for piece in timeline.slices)
    for what in ("read", "write"):
        lengths = [piece["args"]["duration_ps"] for piece in timeline.find("engine", what)]
        assert sum(lengths) == stats[f"latency.{what}_total_ps"]
        assert counts["group0", what] == len(lengths) == stats[f"requests.{what}s"]
        for kind in ("data", "counter", "mac", "tree", "pub", "shadow"):
            assert counts["nvm", f"{what} {kind}"] == stats[f"nvm.{what}s.{kind}"]
    assert counts["metadata_cache", "counter miss"] == stats["counter_cache.misses"]
    assert counts["wpq", "commit"] == stats["wpq.commits"]


def test_a_prefetch_is_no_miss_and_leads_from_the_miss_before_it(tmp_path, file):
    ahead = {"metadata_cache.prefetch": "next-block"}
    result, timeline = one_core(tmp_path, file, "R 0x1000\n", settings=ahead)
    [wanted] = timeline.find("metadata_cache", "counter miss")
    [guessed] = timeline.find("metadata_cache", "counter prefetch")
    assert guessed["args"]["block"] == wanted["args"]["block"] + 1
    assert path_to(guessed) == [
        *path_to(wanted),
        ("tree_updater", "prefetch"),
        ("metadata_cache", "counter prefetch"),
    ]
    lookups = Counter(
        piece["name"].split()[1] for piece in timeline.slices if piece["unit"] == "metadata_cache"
    )
    stats = result["stats"]
    assert lookups["prefetch"] == stats["metadata_cache.prefetches"]
    assert lookups["miss"] == sum(stats[f"{k}_cache.misses"] for k in ("counter", "mac", "tree"))


def test_write_backs_lead_back_to_a_request(tmp_path, file):
    text = "".join(f"W {page << 24:#x}\nF {page << 24:#x}\nS\n" for page in range(12))
    small = {"counter_cache.size": "1KiB", "tree_cache.size": "1KiB"}
    _, timeline = one_core(tmp_path, file, text, "scue", small)
    assert timeline.find("tree_updater", "write back tree")
    assert {path_to(piece)[0][0] for piece in timeline.slices} == {"group0"}


def test_a_write_from_before_the_window_is_not_taken_for_a_later_one(tmp_path, file):
    # All go to one block, so the device has a line of them, of 513 ns each.
    text, eager = "W 0\nF 0\nS\nN 3200\n" * 8, {"wpq.drain_threshold": "0%"}
    _, whole = one_core(tmp_path, file, text, "insecure", eager)
    _, late = one_core(tmp_path, file, text, "insecure", eager | {"timeline.start": "1us"})
    writes = [piece["args"] for piece in late.find("nvm", "write data")]
    assert 0 < len(writes) < 8
    assert writes == [piece["args"] for piece in whole.find("nvm", "write data")][-len(writes) :]


def test_the_keys_choose_the_window(tmp_path, file):
    # 16,000 instructions take 1 us, so a read starts about every 1.2 us.
    text = "".join(f"R {block * 0x100000:#x}\nN 16000\n" for block in range(4))
    _, whole = one_core(tmp_path, file, text, "insecure")
    starts = [piece["args"]["start_ps"] for piece in whole.find("engine", "read")]
    window = {
        "timeline.start": f"{starts[1]}ps",
        "timeline.length": f"{starts[2] - starts[1] + 7}ps",
    }
    result, part = one_core(tmp_path, file, text, "insecure", window)
    second, third = (piece["args"] for piece in part.find("engine", "read"))
    assert (second["start_ps"], third["start_ps"]) == (starts[1], starts[2])
    assert (third["duration_ps"], third["unfinished"]) == (7, True)
    assert not result["timeline"]["cut"]

    result, _ = one_core(tmp_path, file, text, "insecure", {"timeline.start": "1s"})
    assert "the timeline is empty" in result["warnings"][-1]


def test_it_shows_the_warm_up_only_if_asked(file):
    settings = CROWDED | {"timeline.warmup": True}
    stats = secnvm.run("insecure", workload="queue", settings=settings, timeline=file)["stats"]
    assert len(Timeline(file).find("engine", "write")) > stats["requests.writes"]


def test_it_is_cut_at_its_bound_with_a_warning(file):
    settings = SHORT | {"timeline.max_size": "256KiB"}
    result = secnvm.run("thoth", workload="queue", settings=settings, timeline=file)
    assert 256 * 1024 / 8 < file.stat().st_size <= 256 * 1024
    assert Timeline(file).about["cut"]
    assert "the timeline is cut at" in result["warnings"][-1]


def test_a_flow_into_the_last_nanosecond_of_a_slice_binds(file):
    with file.open("w") as text:
        trace = TraceFile(text, ["wpq"], 1 << 16)
        entry, commit = Slice("wpq", "a", "entry", 0, {}), Slice("wpq", "b", "commit", 5200, {})
        trace.begin(entry)
        trace.begin(commit)
        trace.join(commit, entry, 5200)
        trace.end_all(5300)
        trace.close({})
    [entry] = Timeline(file).find("wpq", "entry")
    assert path_to(entry) == [("wpq", "commit"), ("wpq", "entry")]


def test_a_bad_name_is_refused_and_nothing_is_lost(tmp_path, trace):
    before, link, journal = trace.read_text(), tmp_path / "link", tmp_path / "journal"
    link.symlink_to(trace)
    for name, reason in [
        (tmp_path / "missing" / "t.json", "cannot be written: No such file"),
        (tmp_path, "must be a regular file"),
        ("", "cannot be the name"),
        (trace, "would overwrite a trace"),
        (link, "would overwrite a trace"),
        (journal, "would overwrite wpq.journal"),
    ]:
        with pytest.raises(secnvm.InputError, match=reason):
            secnvm.run("thoth", traces=trace, settings={"wpq.journal": journal}, timeline=name)
    with trace.open() as piped:
        words = "run", "--scheme=thoth", "--trace=-", f"--timeline={trace}"
        assert "would overwrite a trace" in refusal(*words, stdin=piped)
    assert trace.read_text() == before
    assert sorted(tmp_path.iterdir()) == [link, trace]


def test_the_command_writes_it(trace, file):
    result = document("run", "--scheme=thoth", f"--trace={trace}", f"--timeline={file}")
    assert result["timeline"]["file"] == str(file)
    assert len(Timeline(file).find("engine", "read")) == result["stats"]["requests.reads"]


@needs_sst
@pytest.mark.parametrize("ranks", [1, 2])
def test_sst_writes_the_same_file(tmp_path, file, ranks):
    options = {"workload": "queue", "settings": CROWDED | {"nvm.channels": 2}}
    embedded = secnvm.run("thoth", **options, timeline=file)
    other = tmp_path / "sst.json"
    on_sst = secnvm.run("thoth", **options, engine="sst", ranks=ranks, timeline=other)
    assert on_sst["stats"] == embedded["stats"]
    assert other.read_bytes() == file.read_bytes()
