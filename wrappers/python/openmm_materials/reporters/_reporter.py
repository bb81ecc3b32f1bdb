"""What every reporter does: keep time, and write its records beside the run."""

import weakref
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from openmm import app

from ._record_file import File, RecordFile, SkipRecord

_Self = TypeVar("_Self", bound="Reporter")


class Writer:
    """One record at most is on its way, which bounds the memory. Python waits for it before it exits."""

    def __init__(self, file: RecordFile) -> None:
        self.file = file
        self._thread = ThreadPoolExecutor(1)
        self._pending: Future[None] | None = None

    def start(self, pieces: Iterable[bytes]) -> None:
        """A generator's work is done on the other thread too."""
        self.wait()
        self._pending = self._thread.submit(self.file.write, pieces)

    def wait(self) -> None:
        """Raises whatever went wrong with the last record."""
        if self._pending:
            self._pending.exception()  # if Ctrl-C ends this wait, the record is still pending
            done, self._pending = self._pending, None
            done.result()

    def close(self) -> None:
        try:
            self.wait()
        finally:
            self._thread.shutdown(wait=False)
            self.file.close()


class Reporter:
    _include: tuple[str, ...] = ()

    def __init__(self, file: File, interval: int, append: bool, skip_record: SkipRecord) -> None:
        if interval < 1 or interval != int(interval):
            raise ValueError(f"The interval must be a whole number of steps, at least 1, not {interval!r}.")
        self._interval = int(interval)
        self._writer = Writer(RecordFile(file, append, skip_record))
        self._close = weakref.finalize(self, self._writer.close)

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        if not self._close.alive:
            raise ValueError(f"This {type(self).__name__} has been closed. Take it out of simulation.reporters.")
        steps = self._interval - simulation.currentStep % self._interval
        return {"steps": steps, "periodic": False, "include": list(self._include)}

    def close(self) -> None:
        """Waits for the last record, and raises if it could not be written."""
        self._close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
