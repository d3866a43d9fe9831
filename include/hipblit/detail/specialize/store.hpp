#pragma once

// What a specializer remembers: its kernels, and the winner for each kind of call. One lock guards
// it all, and is never held while something is compiled, timed or launched.

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "hipblit/detail/backend/runtime_compiler.hpp"

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

struct winner {
  int candidate = 0;
  bool is_specialized = true;  ///< else the general kernel was quicker
  float vector_factor = 1;
};

class kernel_store {
 public:
  const int finalists;  ///< the most candidates that are compiled for a kind of call
  // Tests change these two.
  std::size_t most_kernels = 1024;  ///< with those that failed
  std::string preface;              ///< goes before each source

  explicit kernel_store(int compiled_candidates) : finalists(compiled_candidates) {}
  kernel_store(const kernel_store&) = delete;
  kernel_store& operator=(const kernel_store&) = delete;
  ~kernel_store() {
    for (const auto& [key, own] : kernels_)
      once_idle(own.device, [&kernel = own.kernel] { kernel.unload(); });
  }

  struct entry {
    int device;
    loaded_kernel kernel;
    status problem;
  };

  /// Null if the structure is new. An entry never moves or changes.
  [[nodiscard]] const entry* find(std::string_view key) const {
    const std::lock_guard lock(mutex_);
    const auto found = kernels_.find(key);
    return found == kernels_.end() ? nullptr : &found->second;
  }

  /// Compiles and loads a structure's source. Null if there is no room for it.
  HIPBLIT_OUT_OF_LINE const entry* add(std::string_view key, int device,
                                       const std::string& source) {
    const beside_captures relaxed;
    entry made{device, {}, {}};
    std::vector<std::string> options;
    std::string image;
    made.problem = loaded_kernel::options_for(device, options);
    if (made.problem.ok()) made.problem = compile_source(preface + source, options, image);
    if (made.problem.ok()) made.problem = made.kernel.load(image.data(), "hipblit_specialized");

    // Another thread may have made the same, or taken the last place.
    const std::lock_guard lock(mutex_);
    const bool is_kept = kernels_.size() < most_kernels && kernels_.emplace(key, made).second;
    if (!is_kept) made.kernel.unload();
    if (is_kept && made.problem.ok()) ++compiled_;
    const auto found = kernels_.find(key);
    return found == kernels_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] bool is_full() const {
    const std::lock_guard lock(mutex_);
    return kernels_.size() >= most_kernels;
  }
  [[nodiscard]] int compiled() const {
    const std::lock_guard lock(mutex_);
    return compiled_;
  }

  /// Once there are too many kinds, a new one gets the rules' choice.
  [[nodiscard]] std::optional<winner> winner_of(std::uint64_t kind) const {
    const std::lock_guard lock(mutex_);
    const auto found = winners_.find(kind);
    if (found != winners_.end()) return found->second;
    return winners_.size() < most_kinds ? std::nullopt : std::optional(winner{});
  }
  void crown(std::uint64_t kind, winner won) {
    const std::lock_guard lock(mutex_);
    winners_.emplace(kind, won);
  }

  void note(const status& problem) {
    const std::lock_guard lock(mutex_);
    problem_ = problem;
  }
  [[nodiscard]] status last_problem() const {
    const std::lock_guard lock(mutex_);
    return problem_;
  }

 private:
  static constexpr std::size_t most_kinds = 65536;

  mutable std::mutex mutex_;
  std::map<std::string, entry, std::less<>> kernels_;
  std::unordered_map<std::uint64_t, winner> winners_;
  int compiled_ = 0;
  status problem_;
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail
