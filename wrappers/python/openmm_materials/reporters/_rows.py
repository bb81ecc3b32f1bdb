"""Columns of values by atom, as lines of text or as doubles, a block of atoms at a time."""

import enum
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._library import FUNCTIONS, address, to_strings
from ..units import Floats

BLOCK = 1 << 14  # few enough to stay in the cache


class Style(enum.IntEnum):
    """As MatColumnStyle."""

    WORD = 0
    INTEGER = 1
    FIXED = 2
    SIGNIFICANT = 3


class Column(NamedTuple):
    values: NDArray[Any]
    style: Style
    words: Sequence[str] = ()  # that the values are indices into


def blocks(columns: Sequence[Column]) -> Iterator[Floats]:
    for first in range(0, len(columns[0].values), BLOCK):
        yield np.stack([column.values[first : first + BLOCK] for column in columns], axis=1, dtype=float)


def lines(columns: Sequence[Column]) -> Iterator[bytes]:
    words = [("_".join(word.split()) or "_").encode() for column in columns for word in column.words]
    first_words = np.cumsum([0, *(len(column.words) for column in columns[:-1])])
    styles = np.array([column.style for column in columns], np.intc)
    strings, room = to_strings(words), 32 + len(columns) * max([20, *(len(word) + 1 for word in words)])
    text = np.empty(BLOCK * room, np.uint8)
    for table in blocks(columns):
        table[:, styles == Style.WORD] += first_words[styles == Style.WORD]
        length = FUNCTIONS["formatRows"](address(table), *table.shape, address(styles), strings, address(text), room)
        yield text[:length].tobytes()
