"""A file that grows one record at a time, and that a restarted job can go on with."""

import bz2
import collections
import contextlib
import gzip
import itertools
import lzma
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

File = str | os.PathLike[str] | TextIO

#: Reads one record, and says whether it was whole. Raises ValueError if no record starts like that.
SkipRecord = Callable[[BinaryIO], bool]

_COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_BLOCK = 1 << 24


class RecordFile:
    """A path's suffix chooses its compression. Each record is compressed alone, so the file can be read at any time."""

    def __init__(self, file: File, append: bool, skip_record: SkipRecord) -> None:
        self._stream: Any = file
        self._is_own = isinstance(file, (str, os.PathLike))
        if isinstance(file, (str, os.PathLike)):
            path = Path(file)
            if append and path.is_file():
                _drop_partial_record(path, skip_record)
            self._compressor = _COMPRESSORS.get(path.suffix)
            self._stream = path.open("ab" if append else "wb", buffering=0)
        elif append and "a" in getattr(file, "mode", "") and Path(str(file.name)).is_file():
            file.flush()
            _drop_partial_record(Path(file.name), skip_record)
            file.seek(0, os.SEEK_END)
        #: False if the stream cannot tell what came before.
        self.is_new = not append or (self._stream.seekable() and not self._stream.tell())

    def write(self, pieces: Iterable[bytes]) -> None:
        """If the disk is full, the file still ends with a whole record."""
        if not self._is_own:
            self._stream.writelines(piece.decode() for piece in pieces)
            self._stream.flush()
            return
        size = os.fstat(self._stream.fileno()).st_size
        try:
            for piece in pieces:
                rest = memoryview(self._compressor.compress(piece) if self._compressor else piece)
                while rest:
                    rest = rest[self._stream.write(rest) :]
        except OSError as error:
            with contextlib.suppress(OSError):  # a pipe or a device has no end to take back
                self._stream.seek(self._stream.truncate(size))
            raise OSError(error.errno, error.strerror, str(self._stream.name)) from None

    def close(self) -> None:
        if self._is_own:
            self._stream.close()


def skip_lines(text: BinaryIO, count: int) -> bool:
    last = collections.deque(enumerate(itertools.islice(text, count), 1), maxlen=1)
    return count == 0 or (bool(last) and last[0][0] == count and last[0][1].endswith(b"\n"))


def _drop_partial_record(path: Path, skip_record: SkipRecord) -> None:
    """A job that is killed in mid-write leaves one, and no reader gets past it."""
    compressor = _COMPRESSORS.get(path.suffix)
    whole = 0  # bytes of text
    with (compressor.open if compressor else open)(path, "rb") as text:
        try:
            for whole in _record_ends(path, text, skip_record):  # noqa: B007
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


def _record_ends(path: Path, text: BinaryIO, skip_record: SkipRecord) -> Iterator[int]:
    start = 0
    try:
        while skip_record(text):
            yield (start := text.tell())
    except ValueError:
        text.seek(start)
        raise ValueError(f"Cannot append to {path}: no record starts with its line {text.readline(60)!r}.") from None
