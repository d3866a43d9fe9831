#include "calls.hpp"

namespace hipblit_torch {

// These always convert, which costs a resize nothing, and halves what there is to compile.

template <class On>
hb::status resizing_calls<On>::stack(const transfer& to, const std::vector<hb::image>& images,
                                     const std::vector<hb::placement>& placements, hb::filter way,
                                     On on) {
  return hb::resize_and_stack(to.dst, images, placements, way, to.rule,
                              to.how.value_or(hb::conversion{}), taken(on));
}

template <class On>
hb::status resizing_calls<On>::resize(const transfer& to, const hb::image& frames,
                                      const std::optional<input>& boxes, hb::filter way, On on) {
  const hb::conversion how = to.how.value_or(hb::conversion{});
  return boxes ? hb::crop_and_resize(to.dst, frames, *boxes, way, to.rule, how, taken(on))
               : hb::resize(to.dst, frames, way, how, taken(on));
}

template struct resizing_calls<own_on>;

}  // namespace hipblit_torch
