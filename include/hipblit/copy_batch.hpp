#pragma once

#include <cstddef>
#include <cstdint>

#include "hipblit/detail/kernels/runs/launch_buffer_batch.hpp"
#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/plan.hpp"

namespace hipblit {

/// The scratch memory that a batch of `count` needs: at most 16 bytes for each entry, plus 16.
constexpr std::size_t copy_batch_scratch_bytes(std::size_t count) {
  return static_cast<std::size_t>(detail::batch_scratch_bytes(
      static_cast<std::int64_t>(detail::lesser(count, detail::max_batch_count))));
}

/// The plan of a copy_batch.
class copy_batch_plan : public detail::plan_base {
 public:
  explicit copy_batch_plan(std::size_t count) : plan_base("copy_batch"), count_(dims{count}[0]) {
    if (count_ > detail::max_batch_count) {
      conclude(detail::failure(errc::too_large, "{} entries is past the limit of 2^31", count));
    }
  }

  [[nodiscard]] std::size_t scratch_bytes() const {
    return copy_batch_scratch_bytes(static_cast<std::size_t>(count_));
  }

  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* const* dsts, const void* const* srcs, const std::size_t* sizes,
                      void* scratch, std::size_t scratch_size, On on = {}) const {
    using detail::address_of;
    return run_on<File>(on, [&](const auto& executor) -> hipblit::status {
      if (count_ == 0) return {};
      if (scratch_size < scratch_bytes()) {
        return detail::failure(errc::invalid_argument,
                               "the scratch has {} bytes, but {} entries need {}", scratch_size,
                               count_, scratch_bytes());
      }
      HIPBLIT_TRY(detail::check_pointer(executor, {"the scratch"}, address_of(scratch), 0,
                                        detail::batch_scratch_bytes(count_)));
      HIPBLIT_TRY(check_array(executor, {"`dsts`"}, address_of(dsts), address_of(scratch)));
      HIPBLIT_TRY(check_array(executor, {"`srcs`"}, address_of(srcs), address_of(scratch)));
      HIPBLIT_TRY(check_array(executor, {"`sizes`"}, address_of(sizes), address_of(scratch)));
      return detail::launch_copy_batch(executor, address_of(dsts), address_of(srcs),
                                       address_of(sizes), count_, address_of(scratch));
    });
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      return detail::launch_copy_batch(recorder, 0, 0, 0, count_, 0);
    });
  }

 private:
  template <class Executor>
  hipblit::status check_array(const Executor& executor, detail::label name, detail::address array,
                              detail::address scratch) const {
    HIPBLIT_TRY(detail::check_pointer(executor, name, array, 0, 8 * count_));
    HIPBLIT_TRY(detail::check_aligned(name, array, 8));
    const bool meets =
        scratch < array + 8 * count_ && array < scratch + detail::batch_scratch_bytes(count_);
    return meets ? detail::overlap_failure({"the scratch"}, name) : hipblit::status();
  }

  std::int64_t count_;
};

/// Plans a batch of `count` copies.
inline copy_batch_plan plan_copy_batch(std::size_t count) { return copy_batch_plan(count); }

/// Copies `sizes[i]` bytes from `srcs[i]` to `dsts[i]` for each i. The arrays and the scratch are
/// in memory that `on` can use, so the entries are not checked: no destination may overlap another
/// buffer. The scratch is in use until the copies end.
template <class On = detail::default_on, class = detail::this_file>
status copy_batch(void* const* dsts, const void* const* srcs, const std::size_t* sizes,
                  std::size_t count, void* scratch, std::size_t scratch_bytes, On on = {}) {
  return plan_copy_batch(count).run(dsts, srcs, sizes, scratch, scratch_bytes, on);
}

}  // namespace hipblit
