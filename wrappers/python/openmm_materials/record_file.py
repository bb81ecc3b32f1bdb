"""A text file that grows one record at a time, and that a restarted job can go on with."""

import bz2
import gzip
import itertools
import lzma
import os
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

File = str | os.PathLike[str] | TextIO

#: Takes a record's first line, and gives its number of lines. Raises ValueError if no record starts like that.
RecordLength = Callable[[bytes], int]

_COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_BLOCK = 1 << 24


class RecordFile:
    """A path's suffix chooses its compression. Each record is compressed alone, so the file can be read at any time."""

    def __init__(self, file: File, append: bool, record_length: RecordLength) -> None:
        self._stream: Any = file
        self._encode: Callable[[str], Any] = str
        if isinstance(file, (str, os.PathLike)):
            path = Path(file)
            if append and path.is_file():
                _drop_partial_record(path, record_length)
            compress = _COMPRESSORS[path.suffix].compress if path.suffix in _COMPRESSORS else bytes
            self._encode = lambda text: compress(text.encode())
            self._stream = path.open("ab" if append else "wb")
            weakref.finalize(self, self._stream.close)
        elif append and "a" in getattr(file, "mode", "") and Path(str(file.name)).is_file():
            file.flush()
            _drop_partial_record(Path(file.name), record_length)
            file.seek(0, os.SEEK_END)
        #: False if the stream cannot tell what came before.
        self.is_new = not append or (self._stream.seekable() and not self._stream.tell())

    def write(self, record: str) -> None:
        self._stream.write(self._encode(record))
        self._stream.flush()


def _drop_partial_record(path: Path, record_length: RecordLength) -> None:
    """A job that is killed in mid-write leaves one, and no reader gets past it."""
    compressor = _COMPRESSORS.get(path.suffix)
    whole = 0  # bytes of text
    with (compressor.open if compressor else open)(path, "rb") as text:
        try:
            for whole in _record_ends(path, text, record_length):  # noqa: B007
                pass
            if text.tell() == whole:
                return
        except (EOFError, gzip.BadGzipFile) as error:
            # Both mean a stream that was cut short, the second only if that was after its first byte.
            if not isinstance(error, EOFError) and repr(b"\x1f") not in str(error):
                raise
        if not compressor:
            os.truncate(path, whole)
            return
    mended = path.with_name(path.name + ".part")
    with compressor.open(path, "rb") as text, mended.open("wb") as copy:
        for start in range(0, whole, _BLOCK):
            copy.write(compressor.compress(text.read(min(_BLOCK, whole - start))))
    mended.replace(path)


def _record_ends(path: Path, text: BinaryIO, record_length: RecordLength) -> Iterator[int]:
    for first in text:
        if not first.endswith(b"\n") or not first.strip():
            continue
        try:
            length = record_length(first)
        except ValueError:
            raise ValueError(f"Cannot append to {path}: no record starts with its line {first[:60]!r}.") from None
        last = next(itertools.islice(itertools.chain([first], text), length - 1, None), b"")
        if last.endswith(b"\n"):
            yield text.tell()
