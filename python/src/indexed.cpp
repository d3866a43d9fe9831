#include "calls.hpp"

namespace hipblit_torch {

template <class On>
hb::status indexed_calls<On>::take(const transfer& to, const input& src, const input& indices,
                                   const hb::axes& along, bool scatters, bool from_end, On on) {
  const auto array = from_end ? hb::from_end(indices) : indices;
  return to.run([&](const auto&... how) {
    return scatters ? hb::scatter(to.dst, src, array, along, how..., taken(on))
                    : hb::gather(to.dst, src, array, along, to.rule, how..., taken(on));
  });
}

template <class On>
hb::status indexed_calls<On>::sequences(const transfer& to, const input& src, const input& offsets,
                                        bool packs, bool right_aligned, On on) {
  const auto array = right_aligned ? hb::right_aligned(offsets) : offsets;
  return to.run([&](const auto&... how) {
    return packs ? hb::pack_sequences(to.dst, src, array, how..., taken(on))
                 : hb::pad_sequences(to.dst, src, array, to.rule, how..., taken(on));
  });
}

template <class On>
hb::status indexed_calls<On>::scatter_pair(const transfer (&to)[2], const input (&srcs)[2],
                                           const input& slots, const hb::axes (&along)[2], On on) {
  if (!to[0].how && !to[1].how)
    return hb::scatter_pair({to[0].dst, to[1].dst}, srcs, slots, {along[0], along[1]}, taken(on));
  const hb::conversion plain;
  return hb::scatter_pair({to[0].dst, to[1].dst}, srcs, slots, {along[0], along[1]},
                          {to[0].how.value_or(plain), to[1].how.value_or(plain)}, taken(on));
}

template struct indexed_calls<own_on>;

}  // namespace hipblit_torch
