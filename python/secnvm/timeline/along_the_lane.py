"""What the events of PUB, queue and device mean."""

from collections import defaultdict, deque

from secnvm.configuration.catalog import BLOCK_KINDS
from secnvm.graph import Unit
from secnvm.timeline.follower import Follower, Post, on
from secnvm.timeline.trace_file import Slice, TraceFile


class PartialUpdateBuffer(Follower):
    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.updates: dict[int, Slice] = {}
        self.eviction: Slice | None = None
        self.passing_on = False

    def start_handling(self, cause: Slice | None) -> None:
        self.cause = cause
        self.passing_on = self.name in ("Commit", "PartialCommit")

    @on("in", "PartialCommit")
    def insert(self, ticket: int, has_ticket: int, *_: int) -> None:
        piece = self.begin("updates", "log update")
        if has_ticket:
            self.updates[ticket] = piece
        else:
            self.end(piece)

    @on("in", "CommitAck")
    def committed(self, ticket: int) -> None:
        self.cause = self.updates.pop(ticket, None)
        self.end(self.cause)

    @on("out", "BlockRead")
    def evict(self, _ticket: int, block: int, _kind: int) -> None:
        self.eviction = self.begin("evictions", "evict", block=block, kind="pub")

    @on("out", "PersistBlocks")
    def ask_for_write_backs(self) -> None:
        self.cause = self.eviction

    @on("out", "Commit")
    def commit(self, *_: int) -> None:
        if not self.passing_on:  # Its own, which moves the head.
            self.cause, self.eviction = self.eviction, None
            self.end(self.cause)


class WritePendingQueue(Follower):
    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.waiting: deque[Slice] = deque()
        self.accepted: Slice | None = None
        self.lingering = _LinesByBlock()
        self.reads: dict[int, Slice | None] = {}

    @on("in", "Commit")
    def commit(self, _ticket: int, _has_ticket: int, *blocks: int) -> None:
        kinds = " ".join(dict.fromkeys(BLOCK_KINDS[kind] for kind in blocks[1::2]))
        self.waiting.append(self.begin("commits", "commit", blocks=len(blocks) // 2, kinds=kinds))

    @on("note", "accept")
    def accept(self, waited: int) -> None:
        in_window = self.waiting and self.waiting[0].start == self.now - waited
        self.accepted = self.waiting.popleft() if in_window else None
        self.end(self.accepted)

    @on("note", "entry")
    def enter(self, block: int, kind: int, older: int) -> None:
        self.cause = self.accepted
        entry = self.begin(
            "entries", f"{BLOCK_KINDS[kind]} entry", block=block, kind=BLOCK_KINDS[kind]
        )
        self.lingering.push(block, entry, older)

    @on("note", "merge")
    def merge(self, block: int) -> None:
        if entry := self.lingering.newest(block):
            entry.arguments["merged"] = True
            if self.accepted:
                self.trace.join(self.accepted, entry, self.now)

    @on("out", "BlockWrite")
    def issue(self, block: int, _kind: int, _of_warm_up: int) -> None:
        self.cause = self.lingering.pop(block)

    @on("in", "BlockWritten")
    def retire(self, _block: int) -> None:
        self.end(self.cause)

    @on("in", "BlockRead")
    def read(self, _ticket: int, block: int, kind: int) -> None:
        self.begin("reads", f"read {BLOCK_KINDS[kind]}", block=block, kind=BLOCK_KINDS[kind])

    @on("note", "ticket")
    def wait_for_bank(self, ticket: int) -> None:
        self.reads[ticket] = self.cause

    @on("out", "BlockRead")
    def start_read(self, ticket: int, _block: int, _kind: int) -> None:
        self.cause = self.reads.pop(ticket, None)

    @on("out", "BlockData")
    def answer(self, _ticket: int) -> None:
        if self.cause and self.cause.start == self.now:
            self.cause.arguments["forwarded"] = True
        self.end(self.cause)


class Device(Follower):
    """An answer goes back on behalf of the slice that asked."""

    def __init__(self, unit: Unit, trace: TraceFile, post: Post) -> None:
        super().__init__(unit, trace, post)
        self.reads: dict[int, Slice] = {}
        self.writes = _LinesByBlock()
        self.askers: dict[Slice | None, Slice | None] = {}

    @on("in", "BlockRead")
    def read(self, ticket: int, block: int, kind: int) -> None:
        self.reads[ticket] = self._access("read", block, kind)

    @on("in", "BlockWrite")
    def write(self, block: int, kind: int, of_warm_up: int, older: int) -> None:
        piece = self._access("write", block, kind)
        if of_warm_up:
            piece.name += " of the warm-up"
        self.writes.push(block, piece, older)

    @on("out", "BlockData", "BlockWritten")
    def answer(self, which: int) -> None:
        piece = self.reads.pop(which, None) if self.name == "BlockData" else self.writes.pop(which)
        self.end(piece)
        self.cause = self.askers.pop(piece, None)

    def _access(self, what: str, block: int, kind: int) -> Slice:
        asker = self.cause
        piece = self.begin(
            f"{what}s", f"{what} {BLOCK_KINDS[kind]}", block=block, kind=BLOCK_KINDS[kind]
        )
        self.askers[piece] = asker
        return piece


class _LinesByBlock:
    """For each block, slices that take their turns. None stands for one from before the window."""

    def __init__(self) -> None:
        self._lines: dict[int, deque[Slice | None]] = defaultdict(deque)

    def push(self, block: int, piece: Slice, older: int) -> None:
        line = self._lines[block]
        line.extendleft([None] * (older - len(line)))
        line.append(piece)

    def newest(self, block: int) -> Slice | None:
        return self._lines[block][-1] if block in self._lines else None

    def pop(self, block: int) -> Slice | None:
        line = self._lines[block]
        piece = line.popleft() if line else None
        if not line:
            del self._lines[block]
        return piece
