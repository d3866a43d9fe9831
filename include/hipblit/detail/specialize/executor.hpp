#pragma once

// The executor behind a specializer. It launches a body's specialised kernel where it can, and else
// the general one. The first call of a kind holds a race of the candidates.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "hipblit/detail/specialize/candidates.hpp"
#include "hipblit/detail/specialize/store.hpp"
#include "hipblit/detail/specialize/structure.hpp"

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

/// Its address stands for a body's type.
template <class Body>
inline constexpr char body_tag = 0;

/// What a call would launch. Two ways that have the same fingerprint make the same launches.
struct rehearsed_launches {
  fingerprint all;
  double threads = 0;
};

template <class File>
struct specializing_executor : gpu_executor<File> {
  static constexpr bool times_candidates = true;

  kernel_store* store = nullptr;  ///< with none, this is a plain executor
  bool is_specialized = true;
  rehearsed_launches* rehearsal = nullptr;  ///< if there is one, launches are only added to it

  template <class Body>
  status launch(const Body& body, const grid& blocks) const {
    if (rehearsal != nullptr) {
      rehearsal->threads += static_cast<double>(blocks.blocks) * blocks.threads;
      rehearsal->all.add(address_of(&body_tag<Body>), blocks.blocks, blocks.threads,
                         blocks.shared_bytes, this->row.streams && blocks.outgrows_cache);
      if constexpr (can_specialize<Body>)
        rehearsal->all.add(
            std::hash<std::string_view>{}(structure_walk<structure_key>(body, false).bytes()));
      return {};
    }
    if constexpr (can_specialize<Body>) {
      if (store != nullptr && is_specialized) {
        const status launched = launch_specialized(this->arguments_for(body, blocks), blocks);
        if (launched.ok()) return {};
        store->note(attributed("specializer", launched));
        if (!has_general_kernel(body)) return launched;
      }
    }
    return gpu_executor<File>::launch(body, blocks);
  }

  /// Calls `run_with(executor)`, for the executor of the call's quickest candidate.
  template <class Run>
  status run_quickest(const bound_call& run, Run run_with) const {
    const double traffic = run.call.traffic();
    // A job that is over as soon as it is launched has no choice worth timing.
    if (store == nullptr || store->finalists == 1 || traffic < this->row.launch_bytes)
      return run_with(*this);
    const std::uint64_t kind = kind_of(run, this->row, this->device);
    std::optional<winner> won = store->winner_of(kind);
    if (!won && !works_in_place(run) && !runtime<File>::is_captured(this->stream)) {
      const status raced = race(traffic, std::ref(run_with), won.emplace());
      if (!raced.ok()) store->note(attributed("specializer", raced));
      store->crown(kind, *won);
    }
    winner way = won.value_or(winner{});
    // No general kernel can stand in for this winner's, so a call may have to start again.
    if (way.vector_factor > 1 && !works_in_place(run) && run_with(as(way, traffic)).ok()) return {};
    way.vector_factor = lesser(way.vector_factor, 1);
    return run_with(as(way, traffic));
  }

 private:
  using runner = std::function<status(const specializing_executor&)>;

  struct entrant {
    winner way;
    float milliseconds = __FLT_MAX__;  ///< at its best
  };

  [[nodiscard]] specializing_executor as(winner way, double traffic) const {
    specializing_executor own = *this;
    own.row = candidates[way.candidate].applied_to(this->row, traffic);
    own.row.vector_factor = way.vector_factor;
    own.is_specialized = way.is_specialized;
    return own;
  }

  template <class Body>
  status launch_specialized(const arguments<Body>& given, const grid& blocks) const {
    structure_walk<structure_key> key(given.body, given.streaming);
    key.number(this->device), key.number(address_of(&body_tag<Body>));
    const kernel_store::entry* found = store->find(key.bytes());
    if (found == nullptr && runtime<File>::is_captured(this->stream))
      return {errc::runtime, "the stream is being captured, so nothing can be compiled"};
    if (found == nullptr && !store->is_full()) {
      found = store->add(
          key.bytes(), this->device,
          structure_walk<structure_text>(given.body, given.streaming).source(sizeof given));
    }
    if (found == nullptr)
      return failure(errc::too_large, "it has reached its limit of {} kernels",
                     store->most_kernels);
    if (!found->problem.ok()) return found->problem;
    return found->kernel.template launch<File>(blocks, kernel_args::pack(given), this->stream);
  }

  [[nodiscard]] rehearsed_launches rehearse(winner way, double traffic,
                                            const runner& run_with) const {
    rehearsed_launches launches;
    specializing_executor noting = as(way, traffic);
    noting.rehearsal = &launches;
    const errc code = run_with(noting).code();
    launches.all.add(code);
    return launches;
  }

  /// The general kernels run a heat, which costs no compiling. Its quickest then race again,
  /// specialised, beside its winner. The first that can is also tried with other numbers of
  /// vectors.
  HIPBLIT_OUT_OF_LINE status race(double traffic, const runner& run_with, winner& won) const {
    const beside_captures relaxed;
    std::set<std::uint64_t> seen;
    // A forced tile may hold a single element. Timing a block for each would take seconds.
    // The rules' own choice comes first, and is always timed.
    const double thread_limit = greater(traffic, 1e6);
    const auto is_worth_timing = [&](winner way) {
      const rehearsed_launches launches = rehearse(way, traffic, run_with);
      return (seen.empty() || launches.threads <= thread_limit) &&
             seen.insert(launches.all.value).second;
    };
    std::vector<entrant> heat;
    for (int i = 0; i < to_int(std::size(candidates)); ++i) {
      if (is_worth_timing({i})) heat.push_back({{i, false}});
    }
    HIPBLIT_TRY(time_all(heat, 3, traffic, run_with));

    std::vector<winner> ways;
    bool has_varied = false;
    for (const entrant& each : heat) {
      ways.push_back({each.way.candidate});
      const std::size_t before = ways.size();
      for (const float factor : vector_factors) {
        const winner varied{each.way.candidate, true, factor};
        if (!has_varied && is_worth_timing(varied)) ways.push_back(varied);
      }
      has_varied = has_varied || ways.size() > before;
    }
    ways.resize(lesser(ways.size(), static_cast<std::size_t>(store->finalists)));

    std::vector<entrant> finalists = {{heat[0].way}};
    for (const winner way : ways) {
      if (run_with(as(way, traffic)).ok()) finalists.push_back({way});  // which compiles it
    }
    HIPBLIT_TRY(time_all(finalists, 7, traffic, run_with));
    won = finalists[0].way;
    return {};
  }

  /// Sorts the field by time, and drops those that are far behind.
  status time_all(std::vector<entrant>& field, int rounds, double traffic,
                  const runner& run_with) const {
    // A short call is repeated, so that it lasts for many steps of the clock.
    constexpr double least_microseconds = 50, far_behind = 1.5;
    constexpr long long cycles_for_host = 100'000;  // in each call
    const int calls =
        to_int(clamped(least_microseconds * 1000 * this->row.bandwidth / traffic, 1, 8));
    for (int round = 0; round < rounds; ++round) {
      for (entrant& each : field) {
        const auto enqueue = [&]() -> status {
          for (int i = 0; i < calls; ++i) HIPBLIT_TRY(run_with(as(each.way, traffic)));
          return {};
        };
        float taken = 0;
        HIPBLIT_TRY(time_on<File>(this->stream, (calls + 1) * cycles_for_host, enqueue, taken));
        each.milliseconds = lesser(each.milliseconds, taken);
      }
      std::stable_sort(field.begin(), field.end(), [](const entrant& a, const entrant& b) {
        return a.milliseconds < b.milliseconds;
      });
      // A kernel's first launch also loads it, so the first round drops none.
      while (round > 0 && field.size() > 1 &&
             field.back().milliseconds > far_behind * field[0].milliseconds)
        field.pop_back();
    }
    return {};
  }
};

/// What `specializer::on` gives.
struct specialized_stream : executor_source {
  kernel_store* store;
  stream_handle stream;
  const tuning* row = nullptr;  ///< for tests, in place of the device's

  template <class File, class Work>
  status open(Work work) const {
    if (store != nullptr && store->finalists < 1) {
      return failure(errc::invalid_argument,
                     "the specializer was made with {} candidates, but needs at least 1",
                     store->finalists);
    }
    specializing_executor<File> executor;
    executor.store = store;
    HIPBLIT_TRY(executor.open(stream));
    if (row != nullptr) executor.row = *row;
    return work(executor);
  }
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail
