// Names that users' programs define before they include hipblit, or after.

// What hipblit includes must come first, as it must in those programs.
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <numeric>

// Porting layers give one vendor's type the other's name.
// NOLINTBEGIN
#if defined(__HIP__)
#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime.h>
typedef hip_bfloat16 __nv_bfloat16;
using brain = hip_bfloat16;
#elif defined(__CUDACC__)
#include <cuda_bf16.h>
typedef __nv_bfloat16 hip_bfloat16;
using brain = __nv_bfloat16;
#else
struct hip_bfloat16 {
  unsigned short bits;
};
typedef hip_bfloat16 __nv_bfloat16;
using brain = hip_bfloat16;
#endif

// From Qt, Windows, X11, Apple's assertions, Unreal and the C library. Any use is an error.
#define slots @
#define signals @
#define emit @
#define foreach @
#define forever @
#define min(a, b) @
#define max(a, b) @
#define near @
#define far @
#define small @
#define interface @
#define IN @
#define OUT @
#define ERROR @
#define None @
#define Bool @
#define Status @
#define Success @
#define Always @
#define check(x) @
#define verify(x) @
#define require(x, label) @
#define ensure(x) @
#define major(x) @
#define minor(x) @
#define complex @
#define I @
#define N @

#include <hipblit/hipblit.hpp>
#include <hipblit/interop/mdspan.hpp>

typedef brain __hip_bfloat16;
// NOLINTEND

static_assert(hipblit::has_vec4<__nv_bfloat16>);
static_assert(hipblit::has_vec4<__hip_bfloat16>);
static_assert(hipblit::has_vec4<hip_bfloat16>);

struct hip_bfloat16_pair {
  unsigned short first, second;
};
static_assert(!hipblit::has_vec4<hip_bfloat16_pair>);

// ROCm's 8-bit floats, whose header older releases lack, are known by their names.
struct __hip_fp8_e4m3_fnuz;  // NOLINT(bugprone-reserved-identifier)
static_assert(hipblit::dtype_of<__hip_fp8_e4m3_fnuz> == hipblit::dtype::float8_e4m3fnuz);

bool convert_to_an_alias(const hipblit::view<__hip_bfloat16>& dst,
                         const hipblit::view<float>& src) {
  return hipblit::convert(dst, src, {}, hipblit::host).ok() &&
         hipblit::fill(dst, 1.5, hipblit::host).ok();
}
