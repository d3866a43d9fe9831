#pragma once

// hipblit's calls as files with other flags make them.

#include <cstdint>
#include <hipblit/hipblit.hpp>

namespace test {

/// Which `on` a call gets. The last has small inputs take the kernels of large ones.
enum class on { host, null_stream, null_stream_as_if_large };

/// Calls `f` with the `on` that `where` names.
template <class F>
hipblit::status call_on([[maybe_unused]] on where, F f) {
#if defined(HIPBLIT_GPU)
  hipblit::detail::tuning large = hipblit::detail::tuning_table[0];
  large.launch_bytes = 0;
  if (where == on::null_stream) return f(hipblit::stream_t{});
  if (where != on::host) return f(hipblit::detail::tuned_stream{nullptr, &large});
#endif
  return f(hipblit::host);
}

struct calls {
  using output = const hipblit::view<void>&;
  using input = const hipblit::view<const void>&;

  hipblit::status (*copy)(output dst, input src, on where);
  hipblit::status (*reflect_by_two)(output dst, input image, on where);
  hipblit::status (*side_by_side)(output dst, input left, input right, on where);
  /// Of a module's `function`, on stream 0. With HIP only.
  hipblit::status (*launch)(void* function);
};

// CMakeLists.txt has the flags of each. Were they const, hipcc would want them on the device too.
extern calls unoptimised, not_inlined, per_thread, checking, first_library, second_library, older;

namespace fast_math {

hipblit::status convert(const hipblit::view<std::int8_t>& dst,
                        const hipblit::view<const float>& src, on where);
hipblit::status convert(const hipblit::view<hipblit::bfloat16>& dst,
                        const hipblit::view<const float>& src, on where);
hipblit::status scale(const hipblit::view<float>& dst, const hipblit::view<const float>& src,
                      const float& factor, on where);
hipblit::status requantize(const hipblit::view<std::uint8_t>& dst, const hipblit::quantization& out,
                           const hipblit::view<const std::uint8_t>& src,
                           const hipblit::quantization& in, on where);
hipblit::status resize(const hipblit::view<std::uint8_t>& dst, const hipblit::image& src,
                       hipblit::filter way, on where);
hipblit::status fill(const hipblit::view<hipblit::float16>& dst, const double& value);

}  // namespace fast_math
}  // namespace test
