"""Loads the plugins, and says which platforms can run the forces."""

import ctypes
import os
from collections.abc import Iterator
from ctypes import c_size_t, c_uint, c_uint64, c_void_p

import openmm

from . import _library

_PLATFORMS = ("CUDA", "OpenCL", "CPU", "Reference")
_CL_DEVICE_TYPE_GPU, _CL_DEVICE_TYPE_ALL, _CL_DEVICE_EXTENSIONS = 0b1100, 0xFFFFFFFF, 0x1030  # an accelerator is a GPU

_drivers_process: int | None = None  # the one that started the GPUs' drivers

_library.call("loadPlugins", None)


def built_plugins() -> list[str]:
    """The platforms that this installation has a plugin for, whether or not they load."""
    return [name for name in _PLATFORMS if (_library.FOLDER / "plugins" / f"libOpenMMMaterials{name}.so").exists()]


def getPluginLoadFailures() -> dict[str, str]:
    """For each platform that cannot run the forces, why not."""
    reasons = {name: _library.FUNCTIONS["getPluginLoadFailure"](name.encode()) for name in _PLATFORMS}
    return {name: _library.decode(reason) for name, reason in reasons.items() if reason}


def getSupportedPlatforms() -> list[str]:
    """The platforms whose plugins loaded and that have a device for the forces, fastest first.

    OpenCL comes after CPU when its only such devices are CPUs.
    """
    failures = getPluginLoadFailures()
    names = [name for name in _PLATFORMS if name not in failures and not why_no_device(name)]
    if "OpenCL" in names and "CPU" in names and not _capable_opencl_devices(_CL_DEVICE_TYPE_GPU):
        names.insert(names.index("OpenCL"), names.pop(names.index("CPU")))
    return names


def why_no_device(name: str) -> str | None:
    """For a platform whose plugin loaded. Asking starts its driver."""
    global _drivers_process
    if name not in ("CUDA", "OpenCL"):
        return None
    _drivers_process = _drivers_process or os.getpid()
    if _drivers_process != os.getpid():
        return "A GPU's driver does not survive a fork. Start the workers with multiprocessing's 'spawn' method."
    try:
        devices = openmm.Platform.getPlatform(name).getDevices()
    except openmm.OpenMMException as error:  # a driver with no device behind it
        return str(error)
    if name == "OpenCL" and not _capable_opencl_devices(_CL_DEVICE_TYPE_ALL):
        return "No OpenCL device has double precision and 64-bit atomics."
    return None if devices else "Its driver found no device."


def _capable_opencl_devices(kinds: int) -> int:
    needed = {b"cl_khr_fp64", b"cl_khr_int64_base_atomics"}
    return sum(needed <= set(extensions.split()) for extensions in _opencl_extensions(kinds))


def _opencl_extensions(kinds: int) -> Iterator[bytes]:
    """Those of each device of these kinds. OpenMM reports only the devices' names."""
    opencl = ctypes.CDLL("libOpenCL.so.1")
    opencl.clGetPlatformIDs.argtypes = c_uint, c_void_p, c_void_p
    opencl.clGetDeviceIDs.argtypes = c_void_p, c_uint64, c_uint, c_void_p, c_void_p
    opencl.clGetDeviceInfo.argtypes = c_void_p, c_uint, c_size_t, c_void_p, c_void_p
    platforms = (c_void_p * 64)()
    opencl.clGetPlatformIDs(len(platforms), platforms, None)
    for platform in filter(None, platforms):
        devices = (c_void_p * 64)()
        opencl.clGetDeviceIDs(platform, kinds, len(devices), devices, None)
        for device in filter(None, devices):
            text = ctypes.create_string_buffer(1 << 16)
            opencl.clGetDeviceInfo(device, _CL_DEVICE_EXTENSIONS, len(text), text, None)
            yield text.value
