#pragma once

// The conversions that the benchmark compiles with fixed types. All others take theirs at run time.

#include <cstdint>
#include <tuple>

#include "hipblit/float16.hpp"
#include "hipblit/float8.hpp"
#include "workload.hpp"

namespace bench {

/// A destination's type, then a source's, and so on. The first pair stands for any.
using pair_types = std::tuple<void*, void*, hipblit::float16*, std::uint8_t*, float*, std::uint8_t*,
                              hipblit::float16*, float*, hipblit::float8_e4m3fn*,
                              hipblit::bfloat16*, hipblit::bfloat16*, hipblit::float8_e4m3fn*>;
template <std::size_t Pair>
using destination_of = std::remove_pointer_t<std::tuple_element_t<2 * Pair, pair_types>>;
template <std::size_t Pair>
using source_of = std::remove_pointer_t<std::tuple_element_t<2 * Pair + 1, pair_types>>;

struct type_pair {
  dtype to = dtype::unknown, from = dtype::unknown;

  template <std::size_t Pair>
  static constexpr type_pair of() {
    return {hipblit::dtype_of<destination_of<Pair>>, hipblit::dtype_of<source_of<Pair>>};
  }
};

inline constexpr type_pair typed_pairs[] = {type_pair::of<1>(), type_pair::of<2>(),
                                            type_pair::of<3>(), type_pair::of<4>(),
                                            type_pair::of<5>()};

}  // namespace bench
