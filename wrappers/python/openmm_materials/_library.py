"""Loads the C API, and declares the types and functions of OpenMMMaterialsCWrapper.h."""

import ctypes
import importlib.util
import numbers
import operator
import re
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_longlong, c_void_p
from pathlib import Path
from typing import Any

import openmm

NO_TYPE = -1
PHASES = ("check", "sort", "list_build", "density", "force", "pme")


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


class MEAMSummary(ctypes.Structure):
    _fields_ = (
        ("numElements", c_int),
        ("cutoff", c_double),
        *((name, c_char_p) for name in ("comment", "notes", "libraryText", "parameterText")),
    )


class MEAMPair(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("mass", c_double),
        ("atomicNumber", c_int),
        ("structure", c_char_p),
        *((name, c_double) for name in ("cohesiveEnergy", "distance")),
        *((name, c_bool) for name in ("secondNeighbors", "zbl")),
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
        ("charges", POINTER(c_double)),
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


def _c_type(declaration: str) -> Any:
    """That of a result, or of an argument with its name."""
    if re.fullmatch(r"const char \*\w*", declaration):
        return c_char_p
    if "*" in declaration or "[" in declaration:
        return c_void_p
    plain = {"void": None, "bool": c_bool, "double": c_double, "int": c_int, "long": c_longlong}
    word = declaration.split()[0]
    return c_int if word.startswith("OpenMMMaterials_") else plain[word]


def _declare_functions(folder: Path) -> dict[str, Any]:
    """Gives each function the types that the header does, so that ctypes checks every call."""
    library = _load(folder)
    header = re.sub(r"/\*.*?\*/", "", (folder / "OpenMMMaterialsCWrapper.h").read_text("utf-8"), flags=re.DOTALL)
    declared = {}
    for result, name, arguments in re.findall(r"^(\w[\w *]*?)\s*OpenMMMaterials_(\w+)\((.*?)\);", header, re.M | re.S):
        function = declared[name] = library["OpenMMMaterials_" + name]
        function.restype = _c_type(result)
        function.argtypes = [_c_type(each.strip()) for each in arguments.split(",") if each != "void"]
    return declared


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


FOLDER = _find_folder()
FUNCTIONS = _declare_functions(FOLDER)  # by name, without the prefix
VERSION = decode(FUNCTIONS["getVersion"]())


def call(name: str, *arguments: Any) -> None:
    """Calls a function that returns a status."""
    if FUNCTIONS[name](*arguments):
        raise openmm.OpenMMException(decode(FUNCTIONS["getLastError"]()))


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
