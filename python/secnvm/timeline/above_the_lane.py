"""What the events of core group, engine, tree updater and metadata cache mean."""

from secnvm.configuration.catalog import BLOCK_KINDS
from secnvm.graph import End, Unit
from secnvm.timeline.follower import Follower, Post, on
from secnvm.timeline.trace_file import Slice, TraceFile

_REQUEST = {"ReadRequest": "read", "WriteRequest": "write"}
_ANSWERED = {"ReadResponse": "read", "WriteAck": "write"}
# In the order of Persist::Cause. A write that nobody requested raises a counter for memoization.
_PERSISTS = ("memoization", "overflow", "re-encryption")


class CoreGroup(Follower):
    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.requests: dict[tuple[str, int], Slice] = {}

    @on("out", *_REQUEST)
    def request(self, ticket: int, address: int) -> None:
        what, self.cause = _REQUEST[self.name], None
        self.requests[what, ticket] = self.begin(f"{what}s", what, address=hex(address))

    @on("out", "PersistBarrier")
    def barrier(self) -> None:
        self.cause = None

    @on("in", *_ANSWERED)
    def answer(self, ticket: int) -> None:
        self.end(self.requests.pop((_ANSWERED[self.name], ticket), None))


class Engine(Follower):
    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.requests: dict[tuple[End, str, int], Slice] = {}
        self.by_ticket: dict[int, Slice] = {}
        self.tickets: dict[Slice, int] = {}

    def timed(self, ticket: int) -> Slice | None:
        return self.by_ticket.get(ticket)

    @on("in", *_REQUEST)
    def request(self, ticket: int, address: int) -> None:
        what = _REQUEST[self.name]
        self.requests[self.port, what, ticket] = self.begin(f"{what}s", what, address=hex(address))

    @on("in", "PersistBarrier")
    def barrier(self) -> None:
        self.end(self.begin("barriers", "barrier"))

    @on("note", "ticket")
    def number(self, ticket: int, block: int) -> None:
        if self.cause:
            self.cause.arguments["block"] = block
            self.by_ticket[ticket], self.tickets[self.cause] = self.cause, ticket

    @on("out", "CounterRead", "MacRead", "BlockRead", "PrepareWrite")
    def ask(self, ticket: int, *_: int) -> None:
        self.cause = self.by_ticket.get(ticket)

    @on("out", *_ANSWERED)
    def answer(self, ticket: int) -> None:
        piece = self.requests.pop((self.port, _ANSWERED[self.name], ticket), None)
        if piece is None:
            return
        if piece in self.tickets:
            del self.by_ticket[self.tickets.pop(piece)]
        else:
            piece.arguments["forwarded"] = True
        _fill_gaps(piece, "tree updater", "", self.now)
        self.end(piece)


class TreeUpdater(Follower):
    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.reads: dict[tuple[str, int], Slice] = {}
        self.unprepared: dict[int, Slice] = {}
        self.jobs: dict[int, Slice] = {}
        self.fills: dict[int, Slice] = {}
        # One handler can start several fills and write-backs. This is what leads to them all.
        self.trigger: Slice | None = None
        self.acknowledged = -1  # The job whose commit has just been.
        self.suggested = False  # The message in hand is a CacheSuggestion.

    def start_handling(self, cause: Slice | None) -> None:
        self.cause = self.trigger = cause
        # The log names every other message that the cache sends.
        self.suggested = self.name == "Other" and self.port.port == "cache"

    def timed(self, ticket: int) -> Slice | None:
        return self.jobs.get(ticket)

    @on("in", "CounterRead", "MacRead")
    def read(self, ticket: int, block: int) -> None:
        kind = "counter" if self.name == "CounterRead" else "mac"
        self.reads[kind, ticket] = self.begin("reads", f"get {kind}", data_block=block)

    @on("out", "CounterValue", "MacValue")
    def answer(self, ticket: int, verified: int = 1) -> None:
        if verified:
            kind = "counter" if self.name == "CounterValue" else "mac"
            self.end(self.reads.pop((kind, ticket), None))

    @on("in", "PrepareWrite")
    def prepare(self, ticket: int, block: int) -> None:
        self.unprepared[ticket] = self.begin("persists", "persist", data_block=block)

    @on("out", "WritePrepared")
    def prepared(self, ticket: int, job: int) -> None:
        if piece := self.unprepared.pop(ticket, None):
            self.jobs[job] = piece

    @on("in", "Persist")
    def persist(self, job: int, cause: int, requested: int) -> None:
        self.start_handling(self.jobs.get(job))
        if self.cause and (cause or not requested):
            self.cause.arguments["cause"] = _PERSISTS[cause]

    @on("note", "rewrite")
    def write_back(self, job: int, block: int) -> None:
        self.cause = self.trigger
        self.jobs[job] = self.begin("write-backs", "write back", block=block)

    @on("note", "seal")
    def seal(self, job: int) -> None:
        self.start_handling(self.jobs.get(job))

    @on("out", "Commit", "PartialCommit")
    def commit(self, job: int, has_ticket: int, *blocks: int) -> None:
        self.cause = self.jobs.get(job) if has_ticket else self.trigger
        if self.cause and self.cause.name == "write back":
            _name_kind(self.cause, blocks[1])

    @on("in", "CommitAck")
    def committed(self, job: int) -> None:
        self.start_handling(self.jobs.get(job))
        if self.cause and self.cause.row == "write-backs":
            self.end(self.jobs.pop(job))
        self.acknowledged = job

    @on("out", "CommitAck")
    def acknowledge(self, _ticket: int) -> None:
        if piece := self.jobs.pop(self.acknowledged, None):
            _fill_gaps(piece, "prepare", "queue", self.now)
            self.end(piece)

    @on("out", "CacheLookup")
    def look_up(self, block: int, *_: int) -> None:
        if self.suggested:
            self.end(self.begin("prefetches", "prefetch", block=block))

    @on("note", "fill")
    def fill(self, block: int) -> None:
        self.cause = self.trigger
        self.fills[block] = self.begin("fills", "fill", block=block)

    @on("out", "BlockRead")
    def fetch(self, _ticket: int, block: int, kind: int) -> None:
        if BLOCK_KINDS[kind] == "shadow":
            self.cause = self.trigger
        elif fill := self.fills.get(block):
            _name_kind(fill, kind)
            self.cause = fill
        else:
            self.cause = None

    @on("note", "filled")
    def filled(self, block: int) -> None:
        self.start_handling(self.fills.pop(block, None))
        self.end(self.cause)


class MetadataCache(Follower):
    @on("in", "CacheLookup")
    def look_up(self, block: int, kind: int, level: int) -> None:
        what = "prefetch" if self.cause and self.cause.name == "prefetch" else "hit"
        piece = self.begin(
            "lookups", f"{BLOCK_KINDS[kind]} {what}", block=block, kind=BLOCK_KINDS[kind]
        )
        if level:
            piece.arguments["level"] = level

    @on("note", "miss")
    def miss(self) -> None:
        if self.cause:
            self.cause.name = self.cause.name.replace("hit", "miss")

    @on("out", "CacheAnswer")
    def answer(self, _block: int, victim: int | None = None) -> None:
        if self.cause and victim is not None:
            self.cause.arguments["victim"] = victim
        self.end(self.cause)


def _name_kind(piece: Slice, kind: int) -> None:
    piece.name += f" {BLOCK_KINDS[kind]}"
    piece.arguments["kind"] = BLOCK_KINDS[kind]


def _fill_gaps(piece: Slice, before_a_part: str, at_the_end: str, end: int) -> None:
    """Names the time that another unit accounts for."""
    parts, reached = [], piece.start
    for part in piece.parts:
        parts += [(before_a_part, reached, part[1]), part]
        reached = part[2]
    piece.parts = [*parts, (at_the_end, reached, end)] if parts else []
