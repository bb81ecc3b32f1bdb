"""Loads the C API, and declares the types and functions of OpenMMMaterialsCWrapper.h."""

import ctypes
import importlib.util
import numbers
import operator
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_longlong, c_void_p
from pathlib import Path
from typing import Any

import openmm

NO_TYPE = -1
PHASES = ("check", "sort", "list_build", "prune", "density", "force", "pme")


class Tables(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("format", "num_elements")),
        ("names", POINTER(c_char_p)),
        ("atomic_numbers", POINTER(c_int)),
        ("masses", POINTER(c_double)),
        *((name, c_int) for name in ("rho_count", "r_count")),
        *((name, c_double) for name in ("rho_spacing", "r_spacing", "cutoff", "rho_min", "rho_max")),
        *((name, POINTER(c_double)) for name in ("embedding", "density", "r_phi", "dipole", "quadrupole")),
        ("num_mixing", c_int),
        ("mixing", POINTER(c_double)),
    )


class Term(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("type1", "type2")),
        ("form", c_int),
        ("parameters", POINTER(c_double)),
        ("numParameters", c_int),
        *((name, c_bool) for name in ("hasCutoff", "shift", "hasSwitch")),
        *((name, c_double) for name in ("cutoff", "switchStart")),
        ("expression", c_char_p),
        ("parameterNames", POINTER(c_char_p)),
    )


class Statistics(ctypes.Structure):
    _fields_ = (
        ("list_builds", c_longlong),
        ("neighbors_per_atom", c_double),
        ("atoms_past_table", c_longlong),
        ("table_error", c_double),
        ("bytes", c_longlong),
        ("seconds", c_double * len(PHASES)),
    )


class ParticleTypes(ctypes.Structure):
    _fields_ = (
        ("areElements", c_bool),
        *((name, c_int) for name in ("numNames", "numParticles")),
        ("names", POINTER(c_char_p)),
        ("indices", POINTER(c_int)),
        ("changed", POINTER(c_bool)),
    )


def _find_folder() -> Path:
    spec = importlib.util.find_spec("_openmm_materials_lib")
    if spec is None or not spec.submodule_search_locations:
        raise ImportError("OpenMM-Materials has not been built. Install it with pip, or use build/python from CMake.")
    return Path(next(iter(spec.submodule_search_locations)))


def _load(folder: Path) -> ctypes.CDLL:
    # Another OpenMM's symbols may not even resolve, so this comes before the library's own check can.
    built_for = (folder / "OpenMMMaterials-openmm-version.txt").read_text().strip()
    if built_for.split(".")[:2] != openmm.__version__.split(".")[:2]:
        raise ImportError(
            f"OpenMM-Materials was built for OpenMM {built_for}, but this is OpenMM {openmm.__version__}. "
            "Build it again against this OpenMM."
        )
    return ctypes.CDLL(str(folder / "libOpenMMMaterials.so"))


FOLDER = _find_folder()
_library = _load(FOLDER)
_functions: dict[str, Callable[..., int]] = {}


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = _library["OpenMMMaterials_" + name]
    function.restype = result
    function.argtypes = arguments
    return function


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


VERSION = decode(_declare("getVersion", c_char_p)())
plugin_load_failure = _declare("getPluginLoadFailure", c_char_p, c_char_p)
atomic_number = _declare("getAtomicNumber", c_int, c_char_p)
force_kind = _declare("Force_getKind", c_int, c_void_p)
serial_number = _declare("Force_getSerialNumber", c_longlong, c_void_p)
destroy_potential = _declare("EAMPotential_destroy", None, c_void_p)
_last_error = _declare("getLastError", c_char_p)


def call(name: str, *arguments: Any) -> None:
    """Calls a function that returns a status. Arguments are ctypes objects, bytes, None, or ints for C's int."""
    function = _functions.get(name) or _functions.setdefault(name, _library["OpenMMMaterials_" + name])
    if function(*arguments):
        raise openmm.OpenMMException(decode(_last_error()))


def fetch(result_type: Any, name: str, *arguments: Any) -> Any:
    """Calls a function whose last argument receives its result."""
    result = result_type()
    call(name, *arguments, ctypes.byref(result))
    return result


def address(array: Any) -> c_void_p:
    """A pointer to a contiguous NumPy array, which it keeps alive."""
    pointer: c_void_p = array.ctypes.data_as(c_void_p)
    return pointer


def to_int(value: Any) -> int:
    """ctypes would silently drop the high bits of an int, making a bad index into a good one."""
    number = operator.index(value)
    if not -(2**31) <= number < 2**31:
        raise openmm.OpenMMException(f"The index or count {number} is out of range.")
    return number


def to_context(context: openmm.Context) -> c_void_p:
    if not isinstance(context, openmm.Context):
        raise TypeError(f"Expected an openmm.Context, not {type(context).__name__}.")
    return c_void_p(int(context.this))


def to_bytes(text: Any) -> bytes:
    """Takes str or bytes, an openmm.app.Element for its symbol, or an integer for its digits."""
    is_integer = isinstance(text, numbers.Integral) and not isinstance(text, bool)
    text = str(text) if is_integer else getattr(text, "symbol", text)
    encoded = text.encode() if isinstance(text, str) else text
    if not isinstance(encoded, bytes):
        raise TypeError(f"Expected a name as a string or an integer, not {text!r}.")
    if b"\0" in encoded:
        raise openmm.OpenMMException(f"{text!r} has a null character in it.")
    return bytes(encoded)


def to_strings(texts: Sequence[Any]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * len(texts))(*map(to_bytes, texts))
