#pragma once

#include <cstdint>

#include "hipblit/detail/select/choose_for_join.hpp"
#include "hipblit/detail/plan.hpp"

namespace hipblit::detail {

struct all_verbatim {
  verbatim operator()(std::int64_t /*piece*/) const { return {}; }
  static status validate() { return {}; }
};

/// What the plans of concat, stack and split share.
template <class OpOf = all_verbatim>
class join_plan : public plan_base {
 public:
  /// How the work is launched on `on`.
  template <class On = default_on, class File = this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      HIPBLIT_TRY(op_of_.validate());
      return launch_join(recorder, shape_, imagined_dst, imagined_sources(shape_.pieces.size()),
                         op_of_);
    });
  }

 protected:
  explicit join_plan(const char* operation) : plan_base(operation) {}

  template <class File, class On>
  hipblit::status run_join(On on, const void* whole, const address_list& pieces) const {
    return run_on<File>(on, [&](const auto& executor) {
      HIPBLIT_TRY(op_of_.validate());
      HIPBLIT_TRY(shape_.check_pointers(executor, address_of(whole), pieces));
      return launch_join(executor, shape_, address_of(whole), pieces, op_of_);
    });
  }

  join shape_;
  OpOf op_of_;
};

}  // namespace hipblit::detail
