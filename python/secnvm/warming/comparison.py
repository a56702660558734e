"""Holds the walk to the detailed controller: see elements/warming/comparison.h."""

from secnvm.configuration.config import Config
from secnvm.configuration.model import ask
from secnvm.configuration.settings import RECORD_KEYS
from secnvm.system.outputs import temporary_folder
from secnvm.warming.stages import warmup_key


def compare_with_detail(config: Config, operations: int) -> tuple[int, str]:
    """Gives the number of requests, and the first difference if there is one."""
    settings = config | dict.fromkeys(RECORD_KEYS, "") | {warmup_key(config): str(operations)}
    with temporary_folder() as folder:
        found = ask("warming.compare", str(folder), settings)
    return found["requests"], found["difference"]
