"""Loads the plugins, and says which platforms can run the forces."""

import ctypes

import openmm

from . import _library

_PLATFORMS = ("CUDA", "OpenCL", "CPU", "Reference")

_library.call("loadPlugins", None)


def built_plugins() -> list[str]:
    """The platforms that this installation has a plugin for, whether or not they load."""
    return [name for name in _PLATFORMS if (_library.FOLDER / "plugins" / f"libOpenMMMaterials{name}.so").exists()]


def getPluginLoadFailures() -> dict[str, str]:
    """For each platform that cannot run the forces, why not."""
    reasons = {name: _library.plugin_load_failure(name.encode()) for name in _PLATFORMS}
    return {name: _library.decode(reason) for name, reason in reasons.items() if reason}


def getSupportedPlatforms() -> list[str]:
    """The platforms whose plugins loaded and that have a device, fastest first.

    OpenCL comes after CPU when its only devices are CPUs.
    """
    failures = getPluginLoadFailures()
    names = [name for name in _PLATFORMS if name not in failures and _has_device(name)]
    if "OpenCL" in names and "CPU" in names and not _opencl_has_gpu():
        names.insert(names.index("OpenCL"), names.pop(names.index("CPU")))
    return names


def _has_device(name: str) -> bool:
    try:
        return len(openmm.Platform.getPlatform(name).getDevices()) > 0
    except openmm.OpenMMException:  # a driver with no device behind it
        return False


def _opencl_has_gpu() -> bool:
    # OpenMM reports the names of devices, but not their kinds.
    opencl = ctypes.CDLL("libOpenCL.so.1")
    gpu_or_accelerator = ctypes.c_uint64(0b1100)
    platforms, count = (ctypes.c_void_p * 64)(), ctypes.c_uint()
    opencl.clGetPlatformIDs(len(platforms), platforms, None)
    return any(
        opencl.clGetDeviceIDs(ctypes.c_void_p(platform), gpu_or_accelerator, 0, None, ctypes.byref(count)) == 0
        for platform in platforms
        if platform
    )
