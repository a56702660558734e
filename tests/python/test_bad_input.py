"""Bad input gets one message that names the cause, and exit status 2."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import secnvm
from secnvm.configuration.catalog import PARAMETERS
from secnvm.running.plan import make_plan
from support import COMMAND, ENGINES, refusal

RUN = "run --scheme thoth"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required: COMMAND"),
        ("compar", "did you mean 'compare'"),
        ("run", "required: --scheme"),
        ("compare", "required: --scheme"),
        ("run --scheme", "expected one argument"),
        ("run --scheme toth", "did you mean 'thoth'"),
        ("compare --scheme thoth --scheme anubus --json", "did you mean 'anubis'"),
        ("compare --scheme thoth --workload transaction", "did you mean 'transactions'"),
        ("schemes extra", "unrecognized arguments: extra"),
        (f"{RUN} --scheme anubis", "--scheme is given twice"),
        (f"{RUN} --verbose", "unrecognized arguments: --verbose"),
        (f"{RUN} --machine tot", "did you mean 'thoth'"),
        (f"{RUN} --workload hashmaps", "did you mean 'hashmap'"),
        (f"{RUN} --workload transactions", "use it with compare"),
        (f"{RUN} --workload btree --set workload=array", "both 'btree' and 'array'"),
        (f"{RUN} --workload btree --trace a", "not both"),
        (f"{RUN} --trace a b --set cores=3", "the number of files is 2"),
        (f"{RUN} --trace a --set cores=many", "expected a whole number"),
        (f"{RUN} --set cores", "expected KEY=VALUE"),
        (f"{RUN} --set wpq.entrys=8", "did you mean 'wpq.entries'"),
        (f"{RUN} --set placement.group=1", "unknown key"),
        (f"{RUN} --set workload=btre", "did you mean 'btree'"),
        (f"{RUN} --set cores=", "cores = ''"),
        (f"{RUN} --set cores=0", "the allowed range is 1 to"),
        (f"{RUN} --set nvm.channels=1000000000", "the allowed range is 1 to 256"),
        (f"{RUN} --set aes.latency=40", "aes.latency = '40'"),
        (f"{RUN} --set block_bytes=100", "128, 256, 64"),
        (f"{RUN} --set nvm.capacity=20KiB", "nvm.capacity"),
        (f"{RUN} --set cores=2 --set core_groups=3", "core_groups"),
        (f"{RUN} --set policy.counters=none", "policy."),
        ("run --scheme insecure --set pub.size=large", "pub.size = 'large'"),
        (f"{RUN} --engine stt", "did you mean 'sst'"),
        (f"{RUN} --ranks two", "--ranks"),
        (f"{RUN} --ranks 0", "1 or more"),
        (f"{RUN} --ranks 2", "needs engine 'sst'"),
        (f"{RUN} --frontend ariel", "the front end 'ariel' needs engine 'sst'"),
    ],
)
def test_the_command_names_the_cause(words, cause):
    assert cause in refusal(*words.split())


def test_control_characters_and_long_text_do_not_reach_the_terminal():
    for words in (["--set", "seed=\x1b[2J\n"], ["--machine", "\x1b[2J\n" * 9999], ["--\x1b[2J\n"]):
        message = refusal(*RUN.split(), *words)
        assert "\x1b" not in message
        assert len(message) < 300


def test_the_sst_engine_without_sst_says_so():
    environment = os.environ | {"PATH": str(COMMAND.parent)}
    assert "sst" in refusal(*RUN.split(), "--engine", "sst", env=environment)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_bad_trace_line_is_named_even_late_in_the_run(tmp_path, engine):
    path = tmp_path / "bad.trace"
    path.write_text("R 0x1000\n" * 5000 + "R nowhere\n")
    message = refusal(*RUN.split(), "--engine", engine, "--trace", path)
    assert "bad.trace" in message
    assert "5001" in message


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["absent.trace", "folder"])
def test_a_trace_that_cannot_be_read_is_named(tmp_path, name, engine):
    (tmp_path / "folder").mkdir()
    assert name in refusal(*RUN.split(), "--engine", engine, "--trace", name, cwd=tmp_path)


def test_the_api_raises_input_error():
    with pytest.raises(secnvm.InputError, match="at least one scheme"):
        secnvm.compare([])
    with pytest.raises(secnvm.InputError, match="expected a whole number"):
        secnvm.run("thoth", settings={"cores": 1.5})
    with pytest.raises(secnvm.InputError, match="not valid text"):
        secnvm.run("thoth", settings={"cores": "\ud800"})


KEYS = st.sampled_from([key for key, about in PARAMETERS.items() if about["kind"] != "text"])
UNITS = st.sampled_from(["", "B", "kB", " GiB", "ns", "s", "cycles", "GHz", "%"])
NUMBERS = st.integers(-1, 300) | st.integers() | st.floats()
VALUES = st.text() | st.builds("{}{}".format, NUMBERS, UNITS)


@given(KEYS, VALUES)
def test_any_value_is_refused_by_name_or_has_a_stable_spelling(key, value):
    def spelling(text):
        return make_plan("thoth", "thoth", None, (), {key: text}).config[key]

    try:
        canonical = spelling(value)
    except secnvm.InputError as error:
        message = str(error)
    else:
        assert spelling(canonical) == canonical
        return
    assert " = '" in message
    assert message.isprintable()


@given(st.text().filter(lambda key: key.strip().lower() not in PARAMETERS))
def test_any_unknown_key_gets_a_valid_one(key):
    with pytest.raises(secnvm.InputError) as refused:
        secnvm.run("thoth", settings={key: 1})
    assert str(refused.value).rpartition("did you mean ")[2].strip("'?") in PARAMETERS
