"""Sends `Context.getState` through the library's own getState, which knows of open axes.

OpenMM's reporters ask a Context for wrapped positions, and it would wrap an open axis too and tear a slab apart. They
offer no other place to step in. A Context without our forces gives the same State as ever.
"""

from ctypes import c_void_p

import openmm
from openmm import _openmm

from ._library import call, to_context
from .species import ParticleTypes, particle_types

_stock_get_state = _openmm.Context_getState


def _get_state(context: openmm.Context, types: int, wrap: bool = False, groups: int = -1) -> openmm.State:
    state = _stock_get_state(context, 0)
    call("Context_fillState", to_context(context), types, wrap, groups, c_void_p(int(state.this)))
    if types & openmm.State.Positions and (changed := particle_types(context, changed_only=True)):
        state._changed_types = changed
    return state


def changed_types(state: openmm.State) -> list[ParticleTypes]:
    """The types when the State was taken, for each force in which one had changed. A State itself holds none."""
    return getattr(state, "_changed_types", [])


_openmm.Context_getState = _get_state
