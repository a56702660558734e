"""What `secnvm trace` says about a trace."""

from secnvm.cli.pieces import table, wrapped
from secnvm.running.results import Document

_COUNTS = ("instructions", "loads", "stores", "stores_with_data", "flushes", "fences")
_SIZES = ("footprint_bytes", "pages", "persistent_bytes", "stack_bytes")


def trace_text(trace: Document) -> str:
    facts = [f"format {trace['format']}"]
    if trace["compression"] != "none":
        facts.append(f"compressed with {trace['compression']}")
    facts.append(f"{trace['addresses']} addresses")
    facts.append(f"taken {'below' if trace['below_caches'] else 'above'} the caches")
    if trace["recording"]:
        facts.append(f"thread {trace['thread']} of recording {trace['recording']}")
    title = wrapped(f"{trace['trace']}: {', '.join(facts)}", "", "  ")
    rows = [(name, f"{trace[name]:,}") for name in (*_COUNTS, *_SIZES)]
    return f"{title}\n\n{table([], rows, labels=1)}"
