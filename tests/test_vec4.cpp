#include <hipblit/vec4.hpp>
#include <limits>

#include "tests/support/run_function.hpp"
#include "tests/support/tensor.hpp"

#if defined(HIPBLIT_HIP)
#include <hip/hip_fp16.h>
#elif defined(HIPBLIT_CUDA)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace test {
namespace {

static_assert(std::is_same_v<hb::lane_t<hb::vec4<double>>, double>);
static_assert(sizeof(hb::vec4<double>) == 32);
static_assert(sizeof(hb::vec4<std::int8_t>) == 4 &&
              std::is_signed_v<hb::lane_t<hb::vec4<std::int8_t>>>);
static_assert(std::is_same_v<decltype(hb::make_vec4(1.0F, 2.0F, 3.0F, 4.0F)), hb::vec4<float>>);
static_assert(sizeof(hb::vec4<hb::float16>) == 8 && alignof(hb::vec4<hb::bfloat16>) == 8);
static_assert(!hb::has_vec4<bool> && !hb::has_vec4<long double> && !hb::has_vec4<blob<4>>);
#if defined(HIPBLIT_GPU)
static_assert(std::is_same_v<hb::vec4<float>, float4> &&
              std::is_same_v<hb::vec4<signed char>, char4>);
static_assert(std::is_same_v<hb::vec4<u8>, uchar4> && std::is_same_v<hb::vec4<unsigned>, uint4>);
#endif

template <class T>
struct vec4_arithmetic {
  float* out;

  HIPBLIT_HOST_DEVICE void operator()(int /*thread*/) const {
    const hb::vec4<T> a = hb::make_vec4<T>(T(1.0F), T(2.0F), T(3.0F), T(4.0F));
    hb::vec4<T> b = hb::make_vec4<T>(T(0.0F));
    hb::set(b, T(10.0F));
    hb::vec4<T> c = hb::scale(hb::add(a, b), 3);
    hb::set(c, c.w, c.z, c.y, c.x);
    const hb::vec4<float> result = hb::map(c, [](T x) { return static_cast<float>(x) / 2; });
    out[0] = result.x;
    out[1] = result.y;
    out[2] = result.z;
    out[3] = result.w;
  }
};

template <class Place, class... Types>
void check_arithmetic() {
  const auto check = [](auto function) {
    const literal<float, Place> out({4});
    function.out = out.data();
    run_function(Place{}, 1, function);
    CHECK(out.read() == std::vector{21.0F, 19.5F, 18.0F, 16.5F});
  };
  (check(vec4_arithmetic<Types>{}), ...);
}

TEST_EVERYWHERE(vec4_helpers, "vec4 helpers work for every lane type") {
  check_arithmetic<Place, char, signed char, u8, short, unsigned short, int, unsigned, long,
                   unsigned long, long long, unsigned long long, float, double, hb::float16,
                   hb::bfloat16>();
#if defined(HIPBLIT_GPU)
  check_arithmetic<Place, __half>();
#endif
#if defined(HIPBLIT_CUDA)
  check_arithmetic<Place, __nv_bfloat16>();
#endif
}

struct vec4_extremes {
  hb::vec4<float>* out;

  HIPBLIT_HOST_DEVICE void operator()(int /*thread*/) const {
    out[0] = hb::normalize(hb::make_vec4<std::int8_t>(-128, -127, 64, 127));
    out[1] = hb::normalize(hb::make_vec4<u8>(0, 51, 77, 255));
    out[2] = hb::normalize(hb::add(hb::make_vec4(INT32_MAX), hb::make_vec4(0, 1, -INT32_MAX, 0)));
  }
};

TEST_EVERYWHERE(vec4_normalize, "normalize divides by the maximum and stops at -1") {
  const literal<float, Place> out({12});
  run_function(Place{}, 1, vec4_extremes{reinterpret_cast<hb::vec4<float>*>(out.data())});
  CHECK(out.read() ==
        std::vector<float>{-1, -1, 64.0F / 127, 1, 0, 0.2F, 77.0F / 255, 1, 1, -1, 0, 1});
}

}  // namespace
}  // namespace test
