#include "calls.hpp"

namespace hipblit_torch {

template <class On>
hb::status single_calls<On>::pad(const transfer& to, const input& src, const hb::dims& before,
                                 const hb::dims& after, On on) {
  return to.how ? hb::convert_pad(to.dst, src, before, after, to.rule, *to.how, taken(on))
                : hb::pad(to.dst, src, before, after, to.rule, taken(on));
}

template <class On>
hb::status single_calls<On>::zero(const output& dst, On on) {
  return hb::fill(dst, hb::border(), taken(on));
}

template <class On>
hb::status single_calls<On>::crop(const transfer& to, const input& src, const input& origins,
                                  On on) {
  return to.run([&](const auto&... how) {
    return hb::crop_batch(to.dst, src, origins, to.rule, how..., taken(on));
  });
}

template struct single_calls<own_on>;

}  // namespace hipblit_torch
