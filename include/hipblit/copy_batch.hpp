#pragma once

#include <cstddef>
#include <cstdint>

#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/launch/buffers.hpp"
#include "hipblit/detail/plan.hpp"

namespace hipblit {

/// The scratch memory that a batch of `count` needs: at most 16 bytes for each entry, plus 16.
constexpr std::size_t copy_batch_scratch_bytes(std::size_t count) {
  return static_cast<std::size_t>(detail::batch_scratch_bytes(
      static_cast<std::int64_t>(detail::lesser(count, detail::max_batch_count))));
}

namespace detail {

struct batch_work {
  std::int64_t count;

  status describe(std::size_t entries) {
    count = dims{entries}[0];
    return count <= max_batch_count
               ? status()
               : failure(errc::too_large, "{} entries is past the limit of 2^31", entries);
  }

  template <class Executor>
  status run(const launcher<Executor>& on, const void* dsts, const void* srcs, const void* sizes,
             const void* scratch, std::size_t scratch_size) const {
    if (count == 0) return {};
    const std::int64_t needed = batch_scratch_bytes(count);
    if (scratch_size < static_cast<std::size_t>(needed)) {
      return failure(errc::invalid_argument, "the scratch has {} bytes, but {} entries need {}",
                     scratch_size, count, needed);
    }
    const address room = address_of(scratch);
    const auto check_array = [&](label name, address array) {
      HIPBLIT_TRY(check_pointer(on.executor, name, array, 0, 8 * count));
      HIPBLIT_TRY(check_aligned(name, array, 8));
      return room < array + 8 * count && array < room + needed
                 ? overlap_failure({"the scratch"}, name)
                 : status();
    };
    HIPBLIT_TRY(check_pointer(on.executor, {"the scratch"}, room, 0, needed));
    HIPBLIT_TRY(check_array({"`dsts`"}, address_of(dsts)));
    HIPBLIT_TRY(check_array({"`srcs`"}, address_of(srcs)));
    HIPBLIT_TRY(check_array({"`sizes`"}, address_of(sizes)));
    return launch_copy_batch(on, address_of(dsts), address_of(srcs), address_of(sizes), count,
                             room);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    return launch_copy_batch(on, 0, 0, 0, count, 0);
  }
};

}  // namespace detail

/// The plan of a copy_batch: `run(dsts, srcs, sizes, scratch, scratch_bytes, on)`.
class copy_batch_plan : public detail::plan<detail::batch_work, void* const*, const void* const*,
                                            const std::size_t*, void*, std::size_t> {
 public:
  [[nodiscard]] std::size_t scratch_bytes() const {
    return copy_batch_scratch_bytes(static_cast<std::size_t>(work_.count));
  }

 private:
  friend detail::internal;
  using plan::plan;
};

/// Plans a batch of `count` copies.
inline copy_batch_plan plan_copy_batch(std::size_t count) {
  return detail::internal::make<copy_batch_plan>(
      "copy_batch", [&](detail::batch_work& work) { return work.describe(count); });
}

/// Copies `sizes[i]` bytes from `srcs[i]` to `dsts[i]` for each i. The arrays and the scratch are
/// in memory that `on` can use, so the entries are not checked: no destination may overlap another
/// buffer. The scratch is in use until the copies end.
template <class On = detail::default_on, class = detail::this_file>
status copy_batch(void* const* dsts, const void* const* srcs, const std::size_t* sizes,
                  std::size_t count, void* scratch, std::size_t scratch_bytes, On on = {}) {
  return plan_copy_batch(count).run(dsts, srcs, sizes, scratch, scratch_bytes, on);
}

}  // namespace hipblit
