#pragma once

// The plans of gather, scatter, pad_sequences and pack_sequences: `run(dst, src, indices, on)`.

#include <type_traits>

#include "hipblit/convert.hpp"
#include "hipblit/detail/indexed_work.hpp"

namespace hipblit {

class indexed_plan
    : public detail::plan<detail::indexed_work<false>, void*, const void*, const void*> {
  friend detail::internal;
  using plan::plan;
};

/// For one that converts.
template <class Dst, class Src>
class convert_indexed_plan
    : public detail::plan<detail::indexed_work<false, detail::scaling_for<Dst, Src>>, Dst*,
                          const Src*, const void*> {
  friend detail::internal;
  using convert_indexed_plan::plan::plan;
};

}  // namespace hipblit
