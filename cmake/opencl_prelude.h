/* Comes before every C++ file that uses OpenCL. OpenMM's opencl.hpp wraps a provisional extension, which we do not use,
 * in a way that does not compile against older OpenCL headers such as Debian 12's. */
#include <CL/opencl.h>
#undef cl_khr_command_buffer
#undef cl_khr_command_buffer_mutable_dispatch
