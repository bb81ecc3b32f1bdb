"""The base of every Force in this package: a C++ object that OpenMM's own module can take over, and its settings."""

import copy
from collections.abc import Callable
from ctypes import c_void_p
from typing import Any, ClassVar, TypeVar

import numpy as np
import openmm
from openmm import unit

from ._library import FUNCTIONS, address, call, fetch, to_int
from .units import Value, to_array, to_float

Self = TypeVar("Self", bound="PluginForce")


class PluginForce(openmm.Force):
    _classes: ClassVar[dict[bytes, type["PluginForce"]]] = {}

    def __init_subclass__(cls) -> None:
        """A class stands for the C++ class of its name, and a user's subclass cannot take its place."""
        super().__init_subclass__()
        PluginForce._classes.setdefault(cls.__name__.encode(), cls)

    def _create(self, name: str, *arguments: Any) -> None:
        # Only OpenMM's own module can make the object that System.addForce takes over.
        call("Force_handOver", fetch(c_void_p, name, *arguments))
        self.this = openmm.XmlSerializer.deserialize('<Force type="OpenMMMaterialsHandOver" />').this

    @property
    def this(self) -> Any:
        """SWIG's pointer, which OpenMM cannot have once a System has deleted the force."""
        self._handle()
        return self._pointer

    @this.setter
    def this(self, pointer: Any) -> None:
        self._pointer, self._on_offer = pointer, False
        self._address = c_void_p(int(pointer))
        self._serial_number = FUNCTIONS["Force_getSerialNumber"](self._address)

    @property
    def thisown(self) -> bool:
        """Whether a System may take the force.

        `addForce` reads this, takes the force, and only then clears it. Ctrl-C in between would leave the force with
        two owners, so Python gives it up as soon as it is asked.
        """
        self._on_offer |= self.this.own(False)
        return self._on_offer

    @thisown.setter
    def thisown(self, owned: bool) -> None:
        self._on_offer = False
        self.this.own(owned)

    def _is_alive(self) -> bool:
        return bool(FUNCTIONS["Force_getSerialNumber"](self._address) == self._serial_number)

    def _handle(self) -> c_void_p:
        if not self._is_alive():
            raise openmm.OpenMMException(
                "This force no longer exists: the System that owned it was deleted, or removed it. "
                "Keep a reference to the System."
            )
        return self._address

    @classmethod
    def _class_of(cls, force: object) -> type["PluginForce"] | None:
        if not isinstance(force, openmm.Force):
            return None
        found = cls._classes.get(FUNCTIONS["Force_getClassName"](int(force.this)))
        return found if found and issubclass(found, cls) else None

    @classmethod
    def isinstance(cls, force: object) -> bool:
        """Whether a force is of this class. `System.getForce` returns a plain Force, so Python's test cannot tell."""
        return cls._class_of(force) is not None

    @classmethod
    def cast(cls: type[Self], force: openmm.Force) -> Self:
        """The same force, with this class's methods."""
        found = cls._class_of(force)
        if found is None:
            raise TypeError(f"This is not a living {cls.__name__}. If its System is gone, so is the force.")
        if isinstance(force, cls):
            return force
        result: Self = object.__new__(found)
        result.this = force.this
        return result

    def __copy__(self: Self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate.__dict__.update(copy.deepcopy(self._attributes()))
        duplicate.this = openmm.XmlSerializer.clone(self).this
        return duplicate

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return openmm.XmlSerializer.serialize(self), self._attributes()

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self.this = openmm.XmlSerializer.deserialize(state[0]).this
        self.__dict__.update(state[1])

    def _attributes(self) -> dict[str, Any]:
        """Those that a user or a subclass added."""
        self._handle()
        own = ("_pointer", "_on_offer", "_address", "_serial_number")
        return {key: value for key, value in vars(self).items() if key not in own}


def setting(
    name: str, kind: type = float, in_unit: unit.Unit | None = None, size: int = 1
) -> tuple[Callable[[Any], Any], Callable[[Any, Value], None]]:
    """The get and set methods for a row of a force's table of settings. `kind` is float, int or bool."""

    def get(force: PluginForce) -> Any:
        numbers = np.empty(size)
        call("Force_getSetting", force._handle(), name.encode(), address(numbers), size)
        value = kind(numbers[0]) if size == 1 else openmm.Vec3(*numbers.tolist())
        return unit.Quantity(value, in_unit) if in_unit else value

    def put(force: PluginForce, value: Value) -> None:
        convert: Any = {float: to_float if size == 1 else to_array, int: to_int, bool: bool}[kind]
        numbers = np.array(convert(value, in_unit or unit.dimensionless) if kind is float else convert(value), float)
        call("Force_setSetting", force._handle(), name.encode(), address(numbers), numbers.size)

    get.__name__, put.__name__ = f"get{name}", f"set{name}"
    return get, put
