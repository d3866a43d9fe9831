#pragma once

// Writes the constant of a border or of a fill as the kernels take it.

#include <cstdint>
#include <cstring>
#include <numeric>

#include "hipblit/detail/describe/job.hpp"
#include "hipblit/detail/device/constant.hpp"
#include "hipblit/detail/launch/launcher.hpp"

namespace hipblit::detail {

/// How a job's constant repeats.
struct constant_shape {
  std::int64_t element = 1;  ///< the bytes that the job has of each
  std::int64_t period = 1, planes = 1;
  const unsigned char* values = nullptr;  ///< null for zeros
  std::int64_t channel_stride = 0;

  HIPBLIT_FOR_SPEED static constant_shape of(const job& work) {
    const constant_values& constant = work.call.constant;
    if (constant.count() == 0 || !work.uses_constant()) return {};
    const bool is_cut = work.element_bytes.size() < work.call.dense().element_bytes;
    constant_shape shape{is_cut ? work.element_bytes.size() : constant.type.bytes, 1, 1,
                         constant.bytes.data() + work.element_bytes.begin,
                         constant.count() > 1 ? constant.type.bytes : 0};
    if (constant.count() > 1) {
      shape.period = shape.element * work.row_channels;
      shape.planes = work.planes();
    } else if (std::memcmp(shape.values, shape.values + 1,
                           static_cast<std::size_t>(shape.element - 1)) != 0) {
      shape.period = shape.element;
    }
    return shape;
  }

  [[nodiscard]] std::int64_t plane_words() const { return (period - 1) / 4 + 5; }
  [[nodiscard]] std::int64_t launches_needed() const {
    return divide_up(limited_product(planes, plane_words()), border_constant::max_words);
  }
};

/// The lanes after which interleaved channels, and the bytes of the constant, repeat.
inline std::int64_t channel_period(const job& work) {
  if (work.call.scaled_by_channel) return work.row_channels;
  const std::int64_t bytes = constant_shape::of(work).period;
  return bytes == 1 ? 1
                    : bytes / std::gcd(bytes, work.call.converts_constant ? work.src_bytes()
                                                                          : work.dst_bytes());
}

/// `plane_digit` is the digit of a lane's number that is its channel, if those are not interleaved.
HIPBLIT_FOR_SPEED inline void describe_constant(border_constant& made, const job& work,
                                                const digit& plane_digit) {
  const constant_shape shape = constant_shape::of(work);
  made.is_used = work.uses_constant();
  made.is_converted = made.is_used && work.call.converts_constant;
  made.lane_bytes = made.is_converted ? work.src_bytes() : work.dst_bytes();
  made.is_uniform = shape.planes == 1 && made.lane_bytes % shape.period == 0;
  made.period = divider_for(shape.period);
  made.plane = shape.planes > 1 ? plane_digit : no_digit;
  made.plane_words = to_int(shape.plane_words());
  std::memset(made.words, 0, vector_bytes);
  auto* next = reinterpret_cast<unsigned char*>(made.words);
  for (std::int64_t plane = 0; plane < shape.planes && shape.values != nullptr; ++plane) {
    for (std::int64_t i = 0, byte = 0, in_row = 0; i < 4 * shape.plane_words(); ++i) {
      const std::int64_t channel = work.first_channel + (plane + in_row) * work.channel_step;
      *next++ = shape.values[channel * shape.channel_stride + byte];
      if (++byte < shape.element) continue;
      byte = 0;
      if (++in_row == work.row_channels) in_row = 0;
    }
  }
}

}  // namespace hipblit::detail
