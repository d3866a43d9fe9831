#pragma once

// Run-time compilation and modules, as hip_runtime.h beside this maps the runtime.

#include <cuda.h>
#include <nvrtc.h>

#define hipModule_t CUmodule
#define hipModuleGetFunction cuModuleGetFunction
#define hipModuleLoadData cuModuleLoadData
#define hipModuleUnload cuModuleUnload
#define hiprtcCompileProgram nvrtcCompileProgram
#define hiprtcCreateProgram nvrtcCreateProgram
#define hiprtcDestroyProgram nvrtcDestroyProgram
#define hiprtcGetCode nvrtcGetPTX
#define hiprtcGetCodeSize nvrtcGetPTXSize
#define hiprtcProgram nvrtcProgram
