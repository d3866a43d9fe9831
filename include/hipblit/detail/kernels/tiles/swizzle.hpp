#pragma once

// Shared memory has 32 banks of words, and threads that want different words of one bank take
// turns. Picks go in steps that are often powers of two, and would all meet in a few banks. So the
// words of each line of the image are shuffled by some bits of the line's number.

#include <cstdint>
#include <initializer_list>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

struct swizzle {
  static constexpr int banks = line_bytes / 4;
  static constexpr int most_bits = 9;  ///< of a line's number

  std::uint32_t low_mask, high_mask;

  /// By the lowest `bits` of the line's number. All of them do passably for any step.
  static constexpr swizzle by(int bits = most_bits) {
    const std::uint32_t mask = (1U << bits) - 1;
    constexpr std::uint32_t word_of_both_halves = 0x00040004;
    return {mask % banks * word_of_both_halves, mask / banks * word_of_both_halves};
  }

  /// The one that takes the fewest turns for some sets of places, each read at once.
  template <int Sets>
  HIPBLIT_OUT_OF_LINE static swizzle best_for(const int (&places)[Sets][banks]) {
    swizzle best = by();
    int fewest = INT32_MAX;
    for (const int bits : {most_bits, 2, 0, 1, 3}) {
      int total = 0;
      for (const auto& set : places) total += by(bits).turns(set);
      if (total < fewest) best = by(bits);
      fewest = lesser(fewest, total);
      if (fewest == Sets) break;
    }
    return best;
  }

  /// Where two 16-bit places, packed in a word, really are.
  HIPBLIT_INLINE std::uint32_t operator()(std::uint32_t two_places) const {
    return two_places ^ (two_places >> 5 & low_mask) ^ (two_places >> 10 & high_mask);
  }

  /// A chunk whose first word's real place is `place`, as it lies in the image. Stored word by
  /// word, neighbouring chunks would meet in a quarter of the banks.
  HIPBLIT_INLINE static chunk words_of(chunk c, int place) {
    if ((place & 4) != 0) c = {{c.word[1], c.word[0], c.word[3], c.word[2]}};
    if ((place & 8) != 0) c = {{c.word[2], c.word[3], c.word[0], c.word[1]}};
    return c;
  }

 private:
  /// May count a word twice where its bank is crowded anyway.
  [[nodiscard]] int turns(const int (&places)[banks]) const {
    std::uint8_t count[banks] = {};
    std::uint16_t last[banks] = {};
    int most = 0;
    for (const int place : places) {
      const auto word =
          static_cast<std::uint16_t>((*this)(static_cast<std::uint32_t>(place)) / 4 + banks);
      const int bank = word % banks;
      count[bank] = static_cast<std::uint8_t>(count[bank] + (last[bank] != word ? 1 : 0));
      last[bank] = word;
      most = greater(most, count[bank]);
    }
    return most;
  }
};

}  // namespace hipblit::detail
