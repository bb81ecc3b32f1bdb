"""The frames of a LAMMPS dump, as `dump custom` writes them with `dump_modify time yes`."""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from ._frame import Frame
from ._record_file import skip_lines
from ._rows import BLOCK, Column, blocks, lines

_TEXT_START = (b"ITEM: TIME\n", b"ITEM: TIMESTEP\n", b"ITEM: UNITS\n")
_BINARY_START = struct.pack("=q10sii", -10, b"DUMPCUSTOM", 1, 2)  # the byte order and the revision follow the name


def _bounds(frame: Frame) -> tuple[list[list[float]], list[float]]:
    """Of the box around the cell, and the tilts if it has any."""
    (x, _, _), (xy, y, _), (xz, yz, z) = frame.box.tolist()
    shifts = (0, xy, xz, xy + xz)
    return [[min(shifts), x + max(shifts)], [min(0, yz), y + max(0, yz)], [0, z]], [xy, xz, yz] * any((xy, xz, yz))


def text_frame(frame: Frame, columns: dict[str, Column]) -> Iterator[bytes]:
    (bounds, tilts), values = _bounds(frame), list(columns.values())
    header = [
        *(
            "ITEM: TIME",
            f"{frame.time:.16g}",
            "ITEM: TIMESTEP",
            frame.step,
            "ITEM: NUMBER OF ATOMS",
            len(values[0].values),
        ),
        "ITEM: BOX BOUNDS " + "xy xz yz " * bool(tilts) + " ".join("pp" if axis else "ff" for axis in frame.periodic),
        *(" ".join(f"{value:.16e}" for value in bounds[axis] + tilts[axis : axis + 1]) for axis in range(3)),
        "ITEM: ATOMS " + " ".join(columns),
    ]
    yield "".join(f"{line}\n" for line in header).encode()
    yield from lines(values)


def skip_text_frame(text: BinaryIO) -> bool:
    line = text.readline()
    if not any(start.startswith(line) for start in _TEXT_START):
        raise ValueError
    count = 0
    while line.endswith(b"\n") and not line.startswith(b"ITEM: ATOMS"):
        is_count, line = line == b"ITEM: NUMBER OF ATOMS\n", text.readline()
        count = int(line or 0) if is_count else count
    return line.endswith(b"\n") and skip_lines(text, count)


def binary_frame(frame: Frame, columns: dict[str, Column]) -> Iterator[bytes]:
    (bounds, tilts), values, names = _bounds(frame), list(columns.values()), " ".join(columns).encode()
    count, is_open = len(values[0].values), [not axis for axis in frame.periodic for _ in range(2)]
    if count == 0:  # OVITO would refuse the whole file
        return
    box = [*(value for pair in bounds for value in pair), *tilts]
    yield b"".join(
        [
            _BINARY_START,
            struct.pack(f"=2q7i{len(box)}di", frame.step, count, bool(tilts), *is_open, *box, len(values)),
            struct.pack("=i5s?d", 5, b"metal", True, frame.time),
            struct.pack(f"=i{len(names)}si", len(names), names, -(-count // BLOCK)),
        ]
    )
    for table in blocks(values):
        yield struct.pack("=i", table.size) + table.tobytes()


def skip_binary_frame(file: BinaryIO) -> bool:
    def read(layout: str) -> int:
        return int(struct.unpack(layout, file.read(struct.calcsize(layout)))[0])

    if not _BINARY_START.startswith(file.read(len(_BINARY_START))):
        raise ValueError
    try:
        file.read(24 + 8 * (9 if read("=16xi") else 6) + 4)  # the boundaries, the box and the number of columns
        file.read(read("=i"))  # the units
        file.read(8 * read("=?"))  # the time
        file.read(read("=i"))  # the columns' names
        for _ in range(read("=i")):
            file.seek(8 * read("=i"), os.SEEK_CUR)
    except struct.error:
        return False
    return file.tell() <= os.fstat(file.fileno()).st_size
