#pragma once

// What the specializer needs of each vendor: its run-time compiler, its modules, and a stopwatch.

#include <cstddef>
#include <string>
#include <vector>

#include "hipblit/detail/backend/gpu.hpp"
#include "hipblit/detail/backend/pause.hpp"
#include "hipblit/kernel_args.hpp"

#if defined(HIPBLIT_HIP)
#include <hip/hiprtc.h>

#include "hipblit/detail/backend/module.hpp"
// The two vendors' interfaces differ only in their prefixes, where they both have a call.
#define HIPBLIT_API(name) hip##name
#define HIPBLIT_RTC(name) hiprtc##name
#elif defined(HIPBLIT_CUDA)
#include <nvrtc.h>
#define HIPBLIT_API(name) cuda##name
#define HIPBLIT_RTC(name) nvrtc##name
#else
#error "hipblit: specializer.hpp needs hipcc or nvcc"
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

/// A failed call leaves an error that the user's next check would find, so this takes it.
template <class Code>
status checked(const char* doing, Code code) {
  if (code == HIPBLIT_API(Success)) return {};
  static_cast<void>(HIPBLIT_API(GetLastError)());
  return failure(errc::runtime, "{} failed: {}", doing, HIPBLIT_API(GetErrorString)(code));
}

#if defined(HIPBLIT_HIP)

struct loaded_kernel {
  hipModule_t module = nullptr;
  hipFunction_t function = nullptr;

  /// hipRTC ends the process if it does not know an architecture, so it gets only the device's own.
  static status options_for(int device, std::vector<std::string>& options) {
    hipDeviceProp_t properties;
    HIPBLIT_TRY(checked("finding the GPU", hipGetDeviceProperties(&properties, device)));
    options = {std::string("--offload-arch=") + properties.gcnArchName, "-std=c++17", "-O3", "-w"};
#if HIP_VERSION_MAJOR >= 6
    options.insert(options.end(), {"--hiprtc-no-builtin-header", "-nogpuinc", "-nogpulib"});
#endif
    return {};
  }
  static constexpr auto code_size = hiprtcGetCodeSize;
  static constexpr auto code = hiprtcGetCode;

  status load(const char* image, const char* name) {
    HIPBLIT_TRY(checked("loading a kernel", hipModuleLoadData(&module, image)));
    return checked("loading a kernel", hipModuleGetFunction(&function, module, name));
  }
  void unload() const {
    if (module != nullptr) static_cast<void>(checked("unloading", hipModuleUnload(module)));
  }

  template <class File>
  status launch(const grid& blocks, const kernel_args& packed, stream_handle on) const {
    return launch_module<File>(function, dim3(static_cast<unsigned>(blocks.blocks)),
                               dim3(static_cast<unsigned>(blocks.threads)),
                               static_cast<unsigned>(blocks.shared_bytes), on,
                               const_cast<void*>(packed.data()), packed.size());
  }
};

#else

/// The runtime's own libraries need no link to the driver, and their kernels can start early.
struct loaded_kernel {
  void* library = nullptr;
  const void* function = nullptr;

  static status options_for(int device, std::vector<std::string>& options) {
    if (CUDART_VERSION < 12080) return {errc::runtime, "specialising needs CUDA 12.8 or later"};
    cudaDeviceProp properties;
    HIPBLIT_TRY(checked("finding the GPU", cudaGetDeviceProperties(&properties, device)));
    options = {"-arch=sm_" + std::to_string(10 * properties.major + properties.minor), "-std=c++17",
               "-default-device", "--minimal", "-w"};
    if (CUDART_VERSION >= 12090) options.emplace_back("--no-cache");  // which would write files
#if defined(HIPBLIT_PORTABLE)
    options.emplace_back("-DHIPBLIT_PORTABLE");
#endif
    return {};
  }
  static constexpr auto code_size = nvrtcGetCUBINSize;
  static constexpr auto code = nvrtcGetCUBIN;

  status load([[maybe_unused]] const char* image, [[maybe_unused]] const char* name) {
#if CUDART_VERSION >= 12080
    cudaLibrary_t own = nullptr;
    cudaKernel_t kernel = nullptr;
    HIPBLIT_TRY(checked("loading a kernel", cudaLibraryLoadData(&own, image, nullptr, nullptr, 0,
                                                                nullptr, nullptr, 0)));
    library = own;
    HIPBLIT_TRY(checked("loading a kernel", cudaLibraryGetKernel(&kernel, own, name)));
    function = kernel;
#endif
    // Loading is lazy. This does it now, and not in a launch that may be captured.
    cudaFuncAttributes attributes;
    return checked("loading a kernel", cudaFuncGetAttributes(&attributes, function));
  }
  void unload() const {
#if CUDART_VERSION >= 12080
    if (library != nullptr)
      static_cast<void>(
          checked("unloading", cudaLibraryUnload(static_cast<cudaLibrary_t>(library))));
#endif
  }

  template <class File>
  status launch(const grid& blocks, const kernel_args& packed, stream_handle on) const {
    void* pointers[] = {const_cast<void*>(packed.data())};
    return checked("the launch", runtime<File>::launch(function, blocks, pointers, on));
  }
};

#endif

/// Compiles `source` into a module's `image`. A failure has the compiler's first error.
inline status compile_source(const std::string& source, const std::vector<std::string>& options,
                             std::string& image) {
  HIPBLIT_RTC(Program) program = nullptr;
  if (to_int(HIPBLIT_RTC(CreateProgram)(&program, source.c_str(), "hipblit.cu", 0, nullptr,
                                        nullptr)) != 0)
    return {errc::runtime, "the run-time compiler did not start"};
  std::vector<const char*> flags;
  flags.reserve(options.size());
  for (const std::string& option : options) flags.push_back(option.c_str());
  std::size_t size = 0;
  bool is_made =
      to_int(HIPBLIT_RTC(CompileProgram)(program, to_int(flags.size()), flags.data())) == 0 &&
      to_int(loaded_kernel::code_size(program, &size)) == 0;
  image.resize(size);
  is_made = is_made && to_int(loaded_kernel::code(program, image.data())) == 0;
  std::string log;
  if (!is_made && to_int(HIPBLIT_RTC(GetProgramLogSize)(program, &size)) == 0) {
    log.resize(size);
    static_cast<void>(HIPBLIT_RTC(GetProgramLog)(program, log.data()));
  }
  static_cast<void>(HIPBLIT_RTC(DestroyProgram)(&program));
  if (is_made) return {};
  const std::size_t error = log.find("error"), first = error == std::string::npos ? 0 : error;
  return failure(errc::runtime, "compiling a kernel failed: {}",
                 log.substr(first, log.find('\n', first) - first).c_str());
}

/// While it lives, this thread may load and wait although another captures in the global mode.
class beside_captures {
 public:
  beside_captures() { exchange(); }
  beside_captures(const beside_captures&) = delete;
  beside_captures& operator=(const beside_captures&) = delete;
  ~beside_captures() { exchange(); }

 private:
  void exchange() { static_cast<void>(HIPBLIT_API(ThreadExchangeStreamCaptureMode)(&mode_)); }

  HIPBLIT_API(StreamCaptureMode) mode_ = HIPBLIT_API(StreamCaptureModeRelaxed);
};

/// The GPU's time for what `enqueue()` launches, if the host takes under so many `cycles` for that.
template <class File, class Enqueue>
status time_on(stream_handle stream, long long cycles, Enqueue enqueue, float& milliseconds) {
  HIPBLIT_API(Event_t) events[2] = {};
  const status timed = [&]() -> status {
    for (auto& event : events) HIPBLIT_TRY(checked("timing", HIPBLIT_API(EventCreate)(&event)));
    void* pointers[] = {&cycles};
    HIPBLIT_TRY(
        checked("timing", runtime<File>::launch(reinterpret_cast<const void*>(&pause_kernel<File>),
                                                {0, 1, 0, 1}, pointers, stream)));
    HIPBLIT_TRY(checked("timing", HIPBLIT_API(EventRecord)(events[0], stream)));
    HIPBLIT_TRY(enqueue());
    HIPBLIT_TRY(checked("timing", HIPBLIT_API(EventRecord)(events[1], stream)));
    HIPBLIT_TRY(checked("timing", HIPBLIT_API(EventSynchronize)(events[1])));
    return checked("timing", HIPBLIT_API(EventElapsedTime)(&milliseconds, events[0], events[1]));
  }();
  for (auto* event : events) {
    if (event != nullptr) static_cast<void>(HIPBLIT_API(EventDestroy)(event));
  }
  return timed;
}

/// Calls `f()` on a device once that is idle, or not at all if the runtime has shut down.
template <class F>
void once_idle(int device, F f) {
  int current = 0;
  if (HIPBLIT_API(GetDevice)(&current) != HIPBLIT_API(Success)) return;
  if (checked("waiting", HIPBLIT_API(SetDevice)(device)).ok() &&
      HIPBLIT_API(DeviceSynchronize)() == HIPBLIT_API(Success))
    f();
  static_cast<void>(HIPBLIT_API(SetDevice)(current));
}

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#undef HIPBLIT_API
#undef HIPBLIT_RTC
