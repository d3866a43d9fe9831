#pragma once

#include <cstddef>
#include <cstdint>

#include "hipblit/copy_plan.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// A buffer cut at its destination's 16-byte boundaries, in bytes.
struct buffer_split {
  std::size_t left;    ///< before the first boundary; everything, if there is no middle
  std::size_t middle;  ///< written with 16-byte stores
  std::size_t right;
};

/// The plan of a buffer copy.
class buffer_copy_plan : public detail::plan_base {
 public:
  explicit buffer_copy_plan(std::size_t bytes) : plan_base("copy"), bytes_(dims{bytes}[0]) {
    if (bytes_ > detail::max_size) {
      conclude(detail::failure(errc::too_large, "{} bytes is past the limit of 2^60", bytes));
    }
  }

  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* dst, const void* src, On on = {}) const {
    return run_on<File>(on, [&](const auto& executor) {
      return copy(executor, detail::address_of(dst), detail::address_of(src));
    });
  }

  /// How a copy to `dst` is split. One launch does all three parts.
  [[nodiscard]] buffer_split split(const void* dst) const {
    const auto bytes = static_cast<std::size_t>(bytes_);
    const auto left = static_cast<std::size_t>(
        detail::misalignment(-detail::misalignment(detail::address_of(dst))));
    const std::size_t middle =
        bytes < left ? 0 : detail::round_down(bytes - left, detail::chunk_bytes);
    return middle == 0 ? buffer_split{bytes, 0, 0}
                       : buffer_split{left, middle, bytes - left - middle};
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      return copy(recorder, detail::imagined_dst, detail::imagined_src);
    });
  }

 private:
  template <class Executor>
  hipblit::status copy(const Executor& executor, detail::address dst, detail::address src) const {
    if (bytes_ == 0) return {};
    HIPBLIT_TRY(detail::check_pointer(executor, detail::the_destination, dst, 0, bytes_));
    HIPBLIT_TRY(detail::check_pointer(executor, detail::the_source, src, 0, bytes_));
    if (dst == src) return {};
    if (dst < src + bytes_ && src < dst + bytes_) {
      return detail::overlap_failure(detail::the_destination, detail::the_source);
    }
    return detail::launch_linear(executor, dst, src, bytes_);
  }

  std::int64_t bytes_;
};

/// Plans a copy of `bytes`.
inline buffer_copy_plan plan_copy(std::size_t bytes) { return buffer_copy_plan(bytes); }

/// Copies `bytes` between any two addresses.
template <class On = detail::default_on, class = detail::this_file>
status copy(void* dst, const void* src, std::size_t bytes, On on = {}) {
  return plan_copy(bytes).run(dst, src, on);
}

/// Plans a strided copy. Like every plan, it ignores the views' pointers.
template <class Dst, class Src>
copy_plan plan_copy(const view<Dst>& dst, const view<Src>& src) {
  detail::require_movable<Dst, Src>();
  return {"copy",
          [&](detail::mapping& plan) { return plan.prepare_copy(raw(dst).form, raw(src).form); }};
}

/// Copies between views of one shape and any strides: crop, pitch, flip, broadcast, transpose.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status copy(const view<Dst>& dst, const view<Src>& src, On on = {}) {
  return plan_copy(dst, src).run(detail::output(dst), src.data(), on);
}

}  // namespace hipblit
