"""Writes slices and flows as Trace Event JSON, each as soon as it is complete.

Perfetto keeps whole nanoseconds, and binds a flow to whatever a track holds at an instant. So a
slice covers the nanoseconds that it touches, but for its last, and has its track to itself.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TextIO

# No less than what is written for a slice with its track and its parts, for a flow, and at the end.
_SLICE_BYTES, _FLOW_BYTES, _ENDING_BYTES = 2048, 256, 4096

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
    place: str
    free_from_ns: int


class TraceFile:
    def __init__(self, file: TextIO, units: list[str], most_bytes: int) -> None:
        self.slices = 0
        self._file = file
        self._room = most_bytes - _ENDING_BYTES
        self._process = {unit: number for number, unit in enumerate(units, 1)}
        self._named: set[str] = set()
        self._tracks: dict[tuple[str, str], list[_Track]] = defaultdict(list)
        self._last_track = len(units)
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
        end_ns = max(time // 1000, first_ns + 1)
        piece.place, piece.last_ns = self._take_track(piece, first_ns, end_ns), end_ns - 1
        exact = {"start_ps": piece.start, "duration_ps": time - piece.start}
        self._write_slice(piece.place, piece.name, first_ns, end_ns, piece.arguments | exact)
        for name, start, end in piece.parts:
            if end // 1000 > start // 1000:
                length = {"duration_ps": end - start}
                self._write_slice(piece.place, name, start // 1000, end // 1000, length, "part")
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

    def _take_track(self, piece: Slice, first_ns: int, end_ns: int) -> str:
        """The track that has been free for the shortest time, which makes for the fewest."""
        tracks = self._tracks[piece.unit, piece.row]
        free = (track for track in tracks if track.free_from_ns <= first_ns)
        track = max(free, key=lambda track: track.free_from_ns, default=None)
        if track is None:
            track = _Track(self._new_track(piece.unit, f"{piece.row} #{len(tracks):02}"), 0)
            tracks.append(track)
        track.free_from_ns = end_ns
        return track.place

    def _new_track(self, unit: str, name: str) -> str:
        process = self._process[unit]
        self._last_track += 1
        place = f'"pid":{process},"tid":{self._last_track}'
        if unit not in self._named:
            self._named.add(unit)
            self._write(f'"ph":"M",{place},"name":"process_name","args":{_encode({"name": unit})}')
        self._write(f'"ph":"M",{place},"name":"thread_name","args":{_encode({"name": name})}')
        return place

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
        arrives = min(flow.time // 1000, flow.target.last_ns)
        leaves = min(arrives, flow.source.last_ns)
        common = f'"cat":"flow","name":"causes","id":{self._flows}'
        self._write(f'"ph":"s",{flow.source.place},{common},"ts":{_microseconds(leaves)}')
        self._write(f'"ph":"f","bp":"e",{flow.target.place},{common},"ts":{_microseconds(arrives)}')

    def _write(self, members: str) -> None:
        self._room -= self._file.write(f"{self._separator}\n{{{members}}}")
        self._separator = ","


def _microseconds(nanoseconds: int) -> str:
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"
