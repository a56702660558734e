"""Writes slices and flows as Trace Event JSON, each as soon as it is complete.

Perfetto keeps whole nanoseconds, and binds a flow to whatever a track holds at an instant. So a
slice is at least a nanosecond wide and has its track to itself. Its parts go on the track below.
"""

import json
from dataclasses import dataclass, field
from typing import TextIO

# No less than what is written for a slice with its track and its parts, for a flow, and at the end.
_SLICE_BYTES, _FLOW_BYTES, _ENDING_BYTES = 3072, 256, 4096
_TRACKS_PER_ROW = 100_000

_encode = json.JSONEncoder(separators=(",", ":")).encode


class FullError(Exception):
    """Another slice or flow could take the file past its bound."""


@dataclass(eq=False, slots=True)
class Slice:
    unit: str
    row: str  # Slices of a row that overlap go on tracks of their own.
    name: str
    start: int  # In picoseconds, as are all times here.
    arguments: dict[str, object]
    parts: list[tuple[str, int, int]] = field(default_factory=list)  # Name, start and end.
    flows: list["_Flow"] = field(default_factory=list)  # Those that wait for it to end.
    place: str = ""  # Its process and track, once it is written.
    last_ns: int = 0


@dataclass(slots=True)
class _Flow:
    source: Slice
    target: Slice
    time: int


@dataclass(slots=True)
class _Track:
    name: str
    rank: int  # Its thread's number, by which Perfetto orders a unit's tracks.
    place: str
    parts_place: str = ""
    free_from_ns: int = 0


@dataclass(slots=True)
class _Row:
    rank: int
    tracks: list[_Track] = field(default_factory=list)


class TraceFile:
    def __init__(self, file: TextIO, units: list[str], most_bytes: int) -> None:
        self.slices = 0
        self._file = file
        self._room = most_bytes - _ENDING_BYTES
        self._process = {unit: number for number, unit in enumerate(units, 1)}
        self._named: set[str] = set()
        self._rows: dict[tuple[str, str], _Row] = {}
        self._flows = 0
        self._open: dict[Slice, None] = {}
        self._separator = ""
        file.write('{"displayTimeUnit":"ns","traceEvents":[')

    def begin(self, piece: Slice) -> None:
        self._reserve(_SLICE_BYTES)
        self._open[piece] = None

    def join(self, source: Slice, target: Slice, time: int) -> None:
        """A flow that reaches `target`, which has not ended, at `time`."""
        self._reserve(_FLOW_BYTES)
        target.flows.append(_Flow(source, target, time))

    def end(self, piece: Slice, time: int) -> None:
        del self._open[piece]
        self._room += _SLICE_BYTES
        self.slices += 1
        first_ns = piece.start // 1000
        reached = max((flow.time for flow in piece.flows if flow.target is piece), default=0)
        end_ns = max(time // 1000, first_ns + 1, reached // 1000 + 1)
        track = self._take_track(piece, first_ns, end_ns)
        piece.place, piece.last_ns = track.place, end_ns - 1
        exact = {"start_ps": piece.start, "duration_ps": time - piece.start}
        self._write_slice(piece.place, piece.name, first_ns, end_ns, piece.arguments | exact)
        for name, start, end in piece.parts:
            if end // 1000 > start // 1000:
                length = {"duration_ps": end - start}
                self._write_slice(
                    track.parts_place, name, start // 1000, end // 1000, length, "part"
                )
        for flow in piece.flows:
            if flow.source.place:
                self._write_flow(flow)
            else:
                flow.source.flows.append(flow)
        piece.flows.clear()

    def end_all(self, time: int) -> None:
        for piece in list(self._open):
            piece.arguments["unfinished"] = True
            self.end(piece, time)

    def close(self, about: dict[str, object]) -> None:
        self._file.write(f'\n],"metadata":{_encode({"secnvm": about})}}}\n')

    def _reserve(self, size: int) -> None:
        if size > self._room:
            raise FullError
        self._room -= size

    def _take_track(self, piece: Slice, first_ns: int, end_ns: int) -> _Track:
        """The track that has been free for the shortest time, which makes for the fewest."""
        row = self._rows.setdefault((piece.unit, piece.row), _Row(len(self._rows) + 1))
        free = (track for track in row.tracks if track.free_from_ns <= first_ns)
        track = max(free, key=lambda track: track.free_from_ns, default=None)
        if track is None:
            number = len(row.tracks)
            name, rank = f"{piece.row} #{number:02}", row.rank * _TRACKS_PER_ROW + 2 * number
            track = _Track(name, rank, self._new_place(piece.unit, name, rank))
            row.tracks.append(track)
        if piece.parts and not track.parts_place:
            track.parts_place = self._new_place(piece.unit, f"{track.name} parts", track.rank + 1)
        track.free_from_ns = end_ns
        return track

    def _new_place(self, unit: str, name: str, rank: int) -> str:
        process = self._process[unit]
        place = f'"pid":{process},"tid":{rank}'
        if unit not in self._named:
            self._named.add(unit)
            self._write_label(place, "process_name", {"name": unit})
            self._write_label(place, "process_sort_index", {"sort_index": process})
        self._write_label(place, "thread_name", {"name": name})
        return place

    def _write_label(self, place: str, name: str, args: object) -> None:
        self._write(f'"ph":"M",{place},"name":"{name}","args":{_encode(args)}')

    def _write_slice(
        self,
        place: str,
        name: str,
        first_ns: int,
        end_ns: int,
        args: object,
        category: str = "work",
    ) -> None:
        self._write(
            f'"ph":"X",{place},"cat":"{category}","name":"{name}","ts":{_microseconds(first_ns)},'
            f'"dur":{_microseconds(end_ns - first_ns)},"args":{_encode(args)}'
        )

    def _write_flow(self, flow: _Flow) -> None:
        self._room += _FLOW_BYTES
        self._flows += 1
        arrives = flow.time // 1000
        leaves = min(arrives, flow.source.last_ns)
        common = f'"cat":"flow","name":"causes","id":{self._flows}'
        self._write(f'"ph":"s",{flow.source.place},{common},"ts":{_microseconds(leaves)}')
        self._write(f'"ph":"f","bp":"e",{flow.target.place},{common},"ts":{_microseconds(arrives)}')

    def _write(self, members: str) -> None:
        self._room -= self._file.write(f"{self._separator}\n{{{members}}}")
        self._separator = ","


def _microseconds(nanoseconds: int) -> str:
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"
