"""Named settings, and the papers that they come from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    summary: str
    source: str
    settings: dict[str, str]  # Where it differs from the declared defaults.
    caveat: str | None = None  # A warning for every result that uses it.


NO_PAPER = "No paper"  # How the source of a scheme that was never published begins.
THOTH_PAPER = (
    "Thoth: Bridging the Gap Between Persistently Secure Memories and Memory Interfaces of "
    "Emerging NVMs"
)
SECPM_PAPER = "SecPM"
PLP_PAPER = (
    "Persist Level Parallelism: Streamlining Integrity Tree Updates for Secure Persistent Memory"
)

SCUE_PAPER = (
    "Root Crash Consistency of SGX-style Integrity Trees in Secure Non-Volatile Memory Systems"
)
RMCC_PAPER = "Self-Reinforcing Memoization for Cryptography Calculations in Secure Memory Systems"
