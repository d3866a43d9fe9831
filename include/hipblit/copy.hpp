#pragma once

#include <cstddef>
#include <cstdint>

#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// A buffer cut at its destination's 16-byte boundaries, in bytes.
struct buffer_split {
  std::size_t left;    ///< before the first boundary; everything, if there is no middle
  std::size_t middle;  ///< written with 16-byte stores
  std::size_t right;
};

namespace detail {

struct buffer_work {
  std::int64_t bytes;

  status describe(std::size_t size) {
    bytes = dims{size}[0];
    return bytes <= max_size ? status()
                             : failure(errc::too_large, "{} bytes is past the limit of 2^60", size);
  }

  template <class Executor>
  status run(const launcher<Executor>& on, const void* to, const void* from) const {
    const address dst = address_of(to);
    const address src = address_of(from);
    if (bytes == 0) return {};
    HIPBLIT_TRY(check_pointer(on.executor, the_destination, dst, 0, bytes));
    HIPBLIT_TRY(check_pointer(on.executor, the_source, src, 0, bytes));
    if (dst == src) return {};
    if (dst < src + bytes && src < dst + bytes) return overlap_failure(the_destination, the_source);
    return launch(on, dst, src);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    return launch(on, imagined_whole, imagined_part);
  }

  template <class Executor>
  status launch(const launcher<Executor>& on, address dst, address src) const {
    return launch_buffer_copy(on.moving(2 * static_cast<double>(bytes)), dst, src, bytes);
  }
};

}  // namespace detail

/// The plan of a buffer copy: `run(dst, src, on)`.
class buffer_copy_plan : public detail::plan<detail::buffer_work, void*, const void*> {
 public:
  /// How a copy to `dst` is split. One launch does all three parts.
  [[nodiscard]] buffer_split split(const void* dst) const {
    const auto bytes = static_cast<std::size_t>(work_.bytes);
    const auto left = static_cast<std::size_t>(
        detail::misalignment(-detail::misalignment(detail::address_of(dst))));
    const std::size_t middle =
        bytes < left ? 0 : detail::round_down(bytes - left, detail::vector_bytes);
    return middle == 0 ? buffer_split{bytes, 0, 0}
                       : buffer_split{left, middle, bytes - left - middle};
  }

 private:
  friend detail::internal;
  using plan::plan;
};

/// Plans a copy of `bytes`.
inline buffer_copy_plan plan_copy(std::size_t bytes) {
  return detail::internal::make<buffer_copy_plan>(
      "copy", [&](detail::buffer_work& work) { return work.describe(bytes); });
}

/// Copies `bytes` between any two addresses.
template <class On = detail::default_on, class = detail::this_file>
status copy(void* dst, const void* src, std::size_t bytes, On on = {}) {
  return plan_copy(bytes).run(dst, src, on);
}

/// Plans a strided copy. Like every plan, it can be run on other pointers than the views'.
template <class Dst, class Src>
copy_plan plan_copy(const view<Dst>& dst, const view<Src>& src) {
  detail::require_movable<Dst, Src>();
  return detail::make_plan<copy_plan>("copy", [&](detail::call_desc& call) {
    return detail::describe_copy(call, raw(dst), raw(src));
  });
}

/// Copies between views of one shape and any strides: crop, pitch, flip, broadcast, transpose.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status copy(const view<Dst>& dst, const view<Src>& src, On on = {}) {
  return plan_copy(dst, src).run(detail::output(dst), src.data(), on);
}

}  // namespace hipblit
