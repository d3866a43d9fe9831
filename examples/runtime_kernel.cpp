// A kernel compiled at run time, and launched with packed arguments of mixed sizes.

#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <cstdio>
#include <hipblit/launch_kernel.hpp>
#include <hipblit/vec4.hpp>

#include "support/memory.hpp"

namespace hb = hipblit;

struct record {
  char a;
  int b;
  char c;
};

constexpr const char* source = R"(
struct record { char a; int b; char c; };
extern "C" __global__ void report(char a, double b, short c, float4 d, int e, record f, double* out, char g) {
  const double all[] = {double(a), b, double(c), d.x, d.y, d.z, d.w, double(e), double(f.a), double(f.b), double(f.c), double(g)};
  out[threadIdx.x] = all[threadIdx.x];
})";

/// Both the compiler and the module calls give 0 for success.
template <class Code>
void require(Code code, const std::string& step) {
  if (static_cast<int>(code) != 0)
    throw std::runtime_error(step + " failed with code " + std::to_string(static_cast<int>(code)));
}

int main() {
  const support::buffer<double> out(12);

  hiprtcProgram program = nullptr;
  std::size_t size = 0;
  require(hiprtcCreateProgram(&program, source, "report.hip", 0, nullptr, nullptr),
          "creating the program");
  require(hiprtcCompileProgram(program, 0, nullptr), "compiling");
  require(hiprtcGetCodeSize(program, &size), "sizing the code");
  std::vector<char> code(size);
  require(hiprtcGetCode(program, code.data()), "fetching the code");
  require(hiprtcDestroyProgram(&program), "freeing the program");

  hipModule_t module = nullptr;
  hb::function_t report = nullptr;
  require(hipModuleLoadData(&module, code.data()), "loading");
  require(hipModuleGetFunction(&report, module, "report"), "finding the kernel");

  const auto arguments =
      hb::kernel_args::pack(char{1}, 2.5, short{3}, hb::make_vec4<float>(4, 5, 6, 7), 8,
                            record{9, 10, 11}, out.data(), char{12});
  support::check(hb::launch_kernel(report, dim3(1), dim3(12), arguments));

  const bool right = out.read() == std::vector<double>{1, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  require(hipModuleUnload(module), "unloading");
  std::puts(right ? "the kernel received every value" : "the kernel received wrong values");
  return right ? 0 : 1;
}
