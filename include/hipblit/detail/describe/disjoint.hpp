#pragma once

// Whether any two of a split's outputs overlap, in about n log n steps.
//
// As a k-d tree does, it parts the outputs by a plane, and checks each side alone. Addresses modulo
// a stride serve as a coordinate: modulo an image's pitch, they are its columns. So a plane is two
// points on such a circle, and an output that reaches into both arcs goes to both sides.

#include <cstdint>
#include <numeric>
#include <utility>

#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/support/small_vector.hpp"

namespace hipblit::detail {

class disjoint_check {
 public:
  status reserve(std::int64_t outputs) {
    steps_left_ = 16 * overlap_steps + steps_for_each_output * outputs;
    return outputs_.reset(outputs);
  }

  void add(std::int64_t index, address at, const geometry& form) {
    if (form.size == 0) return;
    in_order_ = in_order_ && (count_ == 0 || at + form.low >= end_);
    end_ = at + form.high;
    outputs_[count_++] = {index, at, &form};
  }

  status run() { return in_order_ ? status() : check_group(outputs_.data(), count_); }

 private:
  /// With these, outputs that no plane parts are refused before their pairs take seconds.
  static constexpr std::int64_t steps_for_each_output = 512;
  static constexpr int steps_for_each_pair = 4;

  struct output {
    std::int64_t index;
    address at;
    const geometry* form;

    [[nodiscard]] std::uint64_t lowest() const {
      return static_cast<std::uint64_t>(at + form->low);
    }
  };

  /// The addresses that are less than `length` past `begin`, modulo `modulus`.
  struct arc {
    std::uint64_t modulus, begin, length;

    /// From where one output starts to where another does.
    static arc between(const output& a, const output& b, std::uint64_t modulus) {
      arc found{modulus, a.lowest() % modulus, 0};
      found.length = found.position(b);
      return found;
    }
    [[nodiscard]] arc rest() const {
      return {modulus, (begin + length) % modulus, modulus - length};
    }

    [[nodiscard]] std::uint64_t position(const output& one) const {
      return (one.lowest() % modulus + modulus - begin) % modulus;
    }
    [[nodiscard]] HIPBLIT_OUT_OF_LINE bool meets(const output& one) const {
      auto reach =
          static_cast<std::uint64_t>(one.form->element_bytes + magnitude(one.form->pair_stride));
      for (int k = 0; k < one.form->rank(); ++k) {
        reach += static_cast<std::uint64_t>(magnitude(one.form->strides[k])) % modulus *
                 static_cast<std::uint64_t>(one.form->shape[k] - 1);
      }
      const std::uint64_t start = position(one);
      return start < length || start + reach > modulus;
    }
  };

  HIPBLIT_OUT_OF_LINE status check_group(output* group, std::int64_t count) {
    constexpr int few = 16;
    // Outputs that interleave on every circle cannot be parted, and are compared pair by pair.
    constexpr int most_tries = 16;
    for (int tries = 0; count > few && tries < most_tries; ++tries) {
      const arc side = good_arc(group, count, tries % 2 == 1);
      if (side.length == 0) continue;
      const std::int64_t inside = bring_forward(group, count, side);
      const std::int64_t outside = bring_forward(group, count, side.rest());
      if (inside == count || outside == count || inside + outside > count + count / 2) continue;
      HIPBLIT_TRY(check_group(group, outside));
      count = bring_forward(group, count, side);
      tries = -1;
    }
    return check_pairs(group, count);
  }

  /// Of a few arcs between random outputs, the one that leaves the fewest pairs in a sample.
  HIPBLIT_OUT_OF_LINE arc good_arc(const output* group, std::int64_t count, bool by_common_stride) {
    constexpr int samples = 8;
    const output* sample[samples];
    for (const output*& one : sample) {
      random_ = random_ * 6364136223846793005U + 1;
      one = &group[(random_ >> 24) % static_cast<std::uint64_t>(count)];
    }
    arc best{1, 0, 0};
    int fewest = samples * samples;
    const geometry& form = *sample[0]->form;
    for (int k = -1; k < form.rank(); ++k) {
      if (k >= 0 && (form.shape[k] == 1 || form.strides[k] == 0)) continue;
      // Columns that step by different multiples of a pitch still keep their places modulo it.
      std::int64_t stride = k < 0 ? 4 * max_size : 0;
      for (int i = 0; k >= 0 && i < (by_common_stride ? samples : 1); ++i)
        stride = std::gcd(stride, sample[i]->form->strides[k]);
      const auto modulus = static_cast<std::uint64_t>(stride);
      for (int other = 1; other <= 2; ++other) {
        const arc tried = arc::between(*sample[0], *sample[other], modulus);
        int inside = 0;
        int outside = 0;
        for (int i = 0; i < samples && tried.length > 0; ++i) {
          inside += tried.meets(*sample[i]) ? 1 : 0;
          outside += tried.rest().meets(*sample[i]) ? 1 : 0;
        }
        if (tried.length == 0 || inside * inside + outside * outside >= fewest) continue;
        fewest = inside * inside + outside * outside;
        best = tried;
      }
    }
    return best;
  }

  /// Puts those that meet `side` first, and returns how many they are.
  static std::int64_t bring_forward(output* group, std::int64_t count, const arc& side) {
    std::int64_t kept = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      if (side.meets(group[i])) std::swap(group[kept++], group[i]);
    }
    return kept;
  }

  status check_pairs(const output* group, std::int64_t count) {
    for (const output* a = group; a != group + count; ++a) {
      for (const output* b = group; b != a; ++b) {
        steps_left_ -= steps_for_each_pair;
        const overlap found = steps_left_ < 0
                                  ? overlap::unknown
                                  : overlap_of(a->at, *a->form, b->at, *b->form, steps_left_);
        HIPBLIT_TRY(check_apart(found, {"output", greater(a->index, b->index)},
                                {"output", lesser(a->index, b->index)}));
      }
    }
    return {};
  }

  small_vector<output, 8> outputs_;
  std::int64_t count_ = 0, steps_left_ = 0;
  address end_ = 0;
  bool in_order_ = true;  // each starts after the last has ended
  std::uint64_t random_ = 1;
};

}  // namespace hipblit::detail
