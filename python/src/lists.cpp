#include "calls.hpp"

namespace hipblit_torch {

template <class On>
hb::status list_calls<On>::concat(const output& dst, const std::vector<input>& sources, int axis,
                                  On on) {
  return hb::concat(dst, sources, axis, taken(on));
}

template <class On>
hb::status list_calls<On>::pad_and_stack(const transfer& to, const std::vector<input>& sources,
                                         On on) {
  return to.run([&](const auto&... how) {
    return hb::pad_and_stack(to.dst, sources, to.rule, how..., taken(on));
  });
}

template struct list_calls<own_on>;

}  // namespace hipblit_torch
