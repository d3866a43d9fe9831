// Prints where the packer puts each kernel's arguments, for scripts/check-amd to compare with where
// hipcc says that they are. It needs no GPU.

#include <cstdio>
#include <hipblit/kernel_args.hpp>
#include <hipblit/vec4.hpp>

struct record {
  char a;
  int b;
  char c;
};
struct alignas(32) wide {
  char a;
};

extern "C" {
__global__ void mixed(char /*a*/, double /*b*/, short /*c*/, float4 /*d*/, int /*e*/) {}
__global__ void structs(char /*a*/, record /*b*/, char /*c*/, wide /*d*/, bool /*e*/) {}
__global__ void vectors(char /*a*/, uchar4 /*b*/, char /*c*/, double4 /*d*/, float* /*e*/,
                        short4 /*f*/, char /*g*/, float3 /*h*/) {}
}

template <class... Parameters>
void print(const char* name, void (* /*kernel*/)(Parameters...)) {
  const auto arguments = hipblit::kernel_args::pack(Parameters{}...);
  std::printf("%s", name);
  for (std::size_t i = 0; i < arguments.count(); ++i) std::printf(" %zu", arguments.offset(i));
  std::printf(" %zu\n", arguments.size());
}

int main() {
  print("mixed", mixed);
  print("structs", structs);
  print("vectors", vectors);
}
