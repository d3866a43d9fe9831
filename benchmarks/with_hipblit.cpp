#include "contenders.hpp"
#include "typed_pairs.hpp"

namespace bench {
namespace {

template <std::size_t Pair = std::size(typed_pairs)>
library_calls converting_calls(const workload& job, arenas at,
                               const hipblit::detail::tuning* tuned) {
  if constexpr (Pair > 0) {
    constexpr type_pair own = type_pair::of<Pair>();
    if (job.types_at_run_time || own.to != job.to || own.from != job.from)
      return converting_calls<Pair - 1>(job, at, tuned);
  }
  return with_conversion<Pair>(job, at, tuned);
}

}  // namespace

library_calls with_hipblit(const workload& job, arenas at, const hipblit::detail::tuning* tuned) {
  return job.converts() ? converting_calls(job, at, tuned) : without_conversion(job, at, tuned);
}

#if defined(BENCH_EARLIER)
void with_earlier_hipblit(const workload& job, arenas at, timed_calls& made) {
  made = with_hipblit(job, at);
}
#endif

}  // namespace bench
