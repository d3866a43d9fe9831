#pragma once

#include <cstdint>

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/list.hpp"
#include "hipblit/status.hpp"
#include "hipblit/tiling.hpp"

namespace hipblit::detail {

/// An executor that runs nothing, and notes what it was asked to launch.
struct tiling_recorder : executor_tag {
  static constexpr int most_launches = 1 << 16;  // far more than any real memory needs

  tiling* noted;
  const tuning* row;

  [[nodiscard]] const tuning& tuned() const { return *row; }
  static access access_to(address /*at*/) { return access::granted; }

  template <class Body>
  status launch(const Body& /*body*/, const grid& blocks) const {
    const int launches = noted->launches + 1;
    if (blocks.blocks > noted->blocks) {
      *noted = {0,
                Body::name,
                blocks.blocks,
                block_threads,
                blocks.shared_bytes,
                8 * sizeof(typename Body::index_type)};
    }
    noted->launches = launches;
    return launches < most_launches ? status()
                                    : status(errc::too_large, "too many launches to count");
  }
};

/// Aligned addresses so far apart that no two views at them meet, for runs that touch no memory.
inline constexpr address imagined_dst = address{3} << 59;
inline constexpr address imagined_src = address{9} << 59;

inline address_list imagined_sources(std::int64_t count) {
  return {nullptr, count, [](const void* /*items*/, std::int64_t /*i*/) { return imagined_src; }};
}

/// What all plans have: the result of their validation, and the operation's name for messages.
class plan_base {
 public:
  /// Whether the geometry was accepted.
  [[nodiscard]] bool ok() const { return status_.ok(); }
  /// Why it was not. Running a failed plan returns the same, and writes nothing.
  [[nodiscard]] const hipblit::status& status() const { return status_; }

 protected:
  explicit plan_base(const char* operation) : operation_(operation) {}

  void conclude(const hipblit::status& validation) {
    if (!validation.ok()) status_ = attributed(operation_, validation);
  }

  /// Calls `work(executor)`, unless the plan failed.
  template <class File, class On, class Work>
  hipblit::status run_on(On on, Work work) const {
    if (!ok()) return status_;
    return attributed(operation_, with_executor<File>(on, work));
  }

  template <class File, class On, class Work>
  [[nodiscard]] hipblit::tiling tiling_on(On on, Work work) const {
    hipblit::tiling noted;
    static_cast<void>(run_on<File>(on, [&](const auto& executor) {
      return work(tiling_recorder{{}, &noted, &executor.tuned()});
    }));
    return noted;
  }

 private:
  const char* operation_;
  hipblit::status status_;
};

}  // namespace hipblit::detail
