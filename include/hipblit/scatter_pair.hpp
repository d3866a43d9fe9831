#pragma once

#include <type_traits>

#include "hipblit/conversion.hpp"
#include "hipblit/detail/pair_work.hpp"
#include "hipblit/indices.hpp"

namespace hipblit {

/// The plans of a scatter_pair: `run(first_dst, second_dst, first_src, second_src, indices, on)`.
using scatter_pair_plan = detail::plan<detail::pair_work<detail::moving>, void*, void*, const void*,
                                       const void*, const void*>;
template <class Dst, class Src>
using convert_scatter_pair_plan =
    detail::plan<detail::pair_work<detail::converting_for<Dst, std::remove_const_t<Src>>>, Dst*,
                 Dst*, const Src*, const Src*, const void*>;

namespace detail {

/// The axes of a pair: the same for both, or `{first, second}`, each an `axes`.
struct pair_axes {
  axes each[2];

  pair_axes(int both) : each{axes{both}, axes{both}} {}
  pair_axes(const axes& both) : each{both, both} {}
  template <class Axes, std::enable_if_t<std::is_same_v<Axes, axes>, int> = 0>
  pair_axes(const Axes& first, const Axes& second) : each{first, second} {}
};

/// `hows` is two conversions, or nothing.
template <class Plan, class Dst, class Src, class... Hows>
Plan make_pair_plan(const view<Dst>* dsts, const view<Src>* srcs, const indices_view& indices,
                    const pair_axes& along, const Hows&... hows) {
  if constexpr (sizeof...(Hows) == 0) require_movable<Dst, Src>();
  return internal::make<Plan>("scatter_pair", [&](auto& made) {
    for (int i = 0; i < 2; ++i) {
      const lookup_request asked{arrangement::scatter, lookup_kind::indices, raw(indices.entries),
                                 indices.from_end, &along.each[i]};
      const auto describe = [&](call_desc& call) {
        return describe_lookup(call, raw(dsts[i]), raw(srcs[i]), asked, element_type_of(srcs[i]),
                               {});
      };
      HIPBLIT_TRY(attributed(i == 0 ? "the first" : "the second",
                             made.halves[i].describe(describe, hows[i]...)));
    }
    return status();
  });
}

}  // namespace detail

/// Plans a scatter_pair.
template <class Dst, class Src>
scatter_pair_plan plan_scatter_pair(const view<Dst> (&dsts)[2], const view<Src> (&srcs)[2],
                                    const detail::indices_view& indices,
                                    const detail::pair_axes& along) {
  return detail::make_pair_plan<scatter_pair_plan>(dsts, srcs, indices, along);
}
template <class Dst, class Src>
convert_scatter_pair_plan<Dst, Src> plan_scatter_pair(const view<Dst> (&dsts)[2],
                                                      const view<Src> (&srcs)[2],
                                                      const detail::indices_view& indices,
                                                      const detail::pair_axes& along,
                                                      const conversion (&hows)[2]) {
  return detail::make_pair_plan<convert_scatter_pair_plan<Dst, Src>>(dsts, srcs, indices, along,
                                                                     hows);
}

/// Two scatters with the same indices in one launch, such as keys and values to their caches:
/// `scatter_pair({k_cache, v_cache}, {keys, values}, slots, axes{0, 2})`. Their shapes may differ.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter_pair(const view<Dst> (&dsts)[2], const view<Src> (&srcs)[2],
                    const detail::indices_view& indices, const detail::pair_axes& along,
                    On on = {}) {
  return plan_scatter_pair(dsts, srcs, indices, along)
      .run(detail::output(dsts[0]), detail::output(dsts[1]), srcs[0].data(), srcs[1].data(),
           indices.entries.data(), on);
}

/// The same with a conversion for each. They take one launch if they differ only in their views of
/// scales and zero points, and have no scale or bias for each channel on the host.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter_pair(const view<Dst> (&dsts)[2], const view<Src> (&srcs)[2],
                    const detail::indices_view& indices, const detail::pair_axes& along,
                    const conversion (&hows)[2], On on = {}) {
  return plan_scatter_pair(dsts, srcs, indices, along, hows)
      .run(dsts[0].data(), dsts[1].data(), srcs[0].data(), srcs[1].data(), indices.entries.data(),
           on);
}

}  // namespace hipblit
