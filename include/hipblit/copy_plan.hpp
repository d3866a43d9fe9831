#pragma once

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/plan.hpp"

namespace hipblit {

/// The plan of a strided copy, a pad or a copy_make_border.
class copy_plan : public detail::plan_base {
 public:
  /// For the library's own use.
  template <class Prepare>
  copy_plan(const char* operation, Prepare prepare) : plan_base(operation) {
    conclude(prepare(mapping_));
    if (ok()) {
      conclude(detail::check_same_elements(detail::the_source, mapping_.src,
                                           detail::the_destination, mapping_.dst));
    }
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* dst, const void* src, On on = {}) const {
    return run_on<File>(on, [&](const auto& executor) {
      return mapping_.run(executor, detail::address_of(dst), detail::address_of(src));
    });
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      return mapping_.run(recorder, detail::imagined_dst, detail::imagined_src);
    });
  }

 private:
  detail::mapping mapping_;
};

}  // namespace hipblit
