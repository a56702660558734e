"""Turns a unit's log into slices. elements/base/kernel/observer.h says what the verbs mean."""

from collections import defaultdict, deque

from secnvm.configuration.catalog import UNIT_TYPES
from secnvm.configuration.quantities import picoseconds
from secnvm.graph import End, Graph, Unit
from secnvm.timeline.logs import Event
from secnvm.timeline.trace_file import Slice, TraceFile


class Post:
    """Passes on whose work a message is. Those that reach a port together keep their order."""

    def __init__(self, graph: Graph) -> None:
        self._far_end = {
            near: (far, picoseconds(link.latency))
            for link in graph.links
            for near, far in ((link.a, link.b), (link.b, link.a))
        }
        self._under_way: dict[tuple[End, int], deque[Slice | None]] = defaultdict(deque)

    def send(self, port: End, time: int, cause: Slice | None) -> None:
        if port in self._far_end:
            far_end, latency = self._far_end[port]
            self._under_way[far_end, time + latency].append(cause)

    def receive(self, port: End, time: int) -> Slice | None:
        causes = self._under_way[port, time]
        cause = causes.popleft() if causes else None
        if not causes:
            del self._under_way[port, time]
        return cause


class Follower:
    """Work that began before the window has no slice, and is the cause of nothing."""

    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        self._unit, self._trace, self._post = unit, trace, post
        self._open: dict[str, Slice] = {}
        self._trigger: Slice | None = None  # Of the slices that begin now.
        self._sender: Slice | None = None  # Of the messages that leave now.

    def take(self, event: Event) -> None:
        now, _, verb, (subject, *words) = event
        if verb == "in":
            self._trigger = self._sender = self._post.receive(self._port(subject, words[0]), now)
        elif verb == "out":
            self._post.send(self._port(subject, words[0]), now + int(words[1]), self._sender)
        elif verb == "begin":
            row, name, facts = words[0], words[1], _facts(words[2:])
            piece = Slice(self._unit.name, row, name.format_map(facts), now, facts)
            self._trace.begin(piece)
            self._sender = self._open[subject] = piece
            self._lead_to(piece, now)
        elif verb == "resume":
            self._trigger = self._sender = self._open.get(subject)
        elif verb == "end":
            self._trigger = self._sender = ended = self._open.pop(subject, None)
            if ended:
                self._trace.end(ended, now + int(words[0]))
        elif subject in self._open:
            self._amend(self._open[subject], verb, words, now)

    def _amend(self, piece: Slice, verb: str, words: list[str], now: int) -> None:
        if verb == "describe":
            piece.arguments |= _facts(words)
        elif verb == "part":
            start = piece.parts[-1][2] if piece.parts else piece.start
            piece.parts.append((words[0], start, now - int(words[1])))
        else:
            piece.arguments["merged"] = True
            self._lead_to(piece, now)

    def _lead_to(self, piece: Slice, now: int) -> None:
        if self._trigger:
            self._trace.join(self._trigger, piece, now)

    def _port(self, kind: str, index: str) -> End:
        port = UNIT_TYPES[self._unit.type]["ports"][int(kind)]
        return End(self._unit.name, port["name"] + (index if port["links"] == "numbered" else ""))


def _facts(words: list[str]) -> dict[str, object]:
    return {
        name: int(value) if value.isdigit() else value == "true" or value
        for name, value in zip(words[::2], words[1::2], strict=True)
    }
