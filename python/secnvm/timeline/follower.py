"""Turns one unit's events into slices, and passes on with each message whose work it is."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import ClassVar

from secnvm.configuration.catalog import UNIT_TYPES
from secnvm.graph import End, Graph, Unit
from secnvm.timeline.logs import Event
from secnvm.timeline.trace_file import Slice, TraceFile

# What is on its way to a port, by the message's name and first field: when it left, and for whom.
_Mailbox = dict[tuple[End, tuple[object, ...]], deque[tuple[int, Slice | None]]]


class Post:
    """Matches a message's arrival with its sending."""

    def __init__(self, graph: Graph) -> None:
        self._far_end = {link.a: link.b for link in graph.links}
        self._far_end |= {b: a for a, b in self._far_end.items()}
        self._under_way: _Mailbox = defaultdict(deque)

    def send(self, port: End, label: tuple[object, ...], time: int, cause: Slice | None) -> None:
        if far_end := self._far_end.get(port):
            self._under_way[far_end, label].append((time, cause))

    def receive(self, port: End, label: tuple[object, ...], time: int) -> Slice | None:
        sent = self._under_way.get((port, label))
        if not sent or sent[0][0] >= time:
            return None
        _, cause = sent.popleft()
        if not sent:
            del self._under_way[port, label]
        return cause


Handler = Callable[..., None]


def on(verb: str, *names: str) -> Callable[[Handler], Handler]:
    """Marks a method as what to do for these events. It gets their numbers."""

    def mark(method: Handler) -> Handler:
        method.__dict__["events"] = [(verb, name) for name in names]
        return method

    return mark


class Follower:
    """Work that began before the window has no slice, so any look-up may give None."""

    _handlers: ClassVar[dict[tuple[str, str], Handler]] = {}

    def __init_subclass__(cls) -> None:
        methods = vars(cls).values()
        cls._handlers = {
            event: method for method in methods for event in getattr(method, "events", ())
        }

    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        self.trace = trace
        self.now = 0
        # Of the message in hand.
        self.name = ""
        self.port = End(unit.name, "")
        self.delay = 0
        # Whose work the unit is doing. A message that it sends now is on that slice's behalf.
        self.cause: Slice | None = None
        self._unit = unit
        self._post = post
        self._ports: dict[tuple[int, int], End] = {}

    def take(self, event: Event) -> None:
        self.now, _, verb, self.name, numbers = event
        if verb == "note":
            self.delay = 0
            self._take_note(numbers)
        else:
            self._take_message(verb, numbers)

    def _take_message(self, verb: str, numbers: list[int]) -> None:
        kind, index, self.delay, *fields = numbers
        self.port = self._ports.get((kind, index)) or self._find_port(kind, index)
        label = (self.name, *fields[:1])
        if verb == "in":
            self.start_handling(self._post.receive(self.port, label, self.now))
        if handler := self._handlers.get((verb, self.name)):
            handler(self, *fields)
        if verb == "out":
            self._post.send(self.port, label, self.now + self.delay, self.cause)

    def _take_note(self, numbers: list[int]) -> None:
        if self.name == "timer":
            self.start_handling(None)
        elif self.name.startswith("latency."):
            ticket, ago, length = numbers
            if piece := self.timed(ticket):
                part, start = self.name.rpartition(".")[2], self.now - ago
                piece.parts.append((part, start, start + length))
        elif handler := self._handlers.get(("note", self.name)):
            handler(self, *numbers)

    def start_handling(self, cause: Slice | None) -> None:
        self.cause = cause

    def timed(self, ticket: int) -> Slice | None:
        """The slice that a part of a latency belongs in."""
        return None

    def begin(self, row: str, name: str, **arguments: object) -> Slice:
        """A slice that the present cause leads to, and that takes its place."""
        piece = Slice(self._unit.name, row, name, self.now, arguments)
        self.trace.begin(piece)
        if self.cause:
            self.trace.join(self.cause, piece, self.now)
        self.cause = piece
        return piece

    def end(self, piece: Slice | None) -> None:
        """At the time when the message in hand leaves."""
        if piece:
            self.trace.end(piece, self.now + self.delay)

    def _find_port(self, kind: int, index: int) -> End:
        port = UNIT_TYPES[self._unit.type]["ports"][kind]
        name = port["name"] + (str(index) if port["links"] == "numbered" else "")
        return self._ports.setdefault((kind, index), End(self._unit.name, name))
