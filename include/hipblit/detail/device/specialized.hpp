#pragma once

// All that the specializer compiles. It defines HIPBLIT_SPECIALIZED as one kernel's body.

// clang-format off
#include "hipblit/detail/device/partly_known.hpp"  // before the arrays that become one
// clang-format on
#include "hipblit/detail/backend/gpu_block.hpp"
#include "hipblit/detail/device/conversion.hpp"
#include "hipblit/detail/device/elementwise.hpp"
#include "hipblit/detail/device/page_maps.hpp"
#include "hipblit/detail/device/rows.hpp"
#include "hipblit/detail/device/tiled.hpp"

#if defined(HIPBLIT_SPECIALIZED)

namespace hipblit::detail {

using specialized_body = HIPBLIT_SPECIALIZED;
static_assert(sizeof(arguments<specialized_body>) == HIPBLIT_ARGUMENT_BYTES);

extern "C" HIPBLIT_KERNEL HIPBLIT_KERNEL_BOUNDS(specialized_body) void hipblit_specialized(
    HIPBLIT_KERNEL_ARGUMENT arguments<specialized_body> parameter) {
  HIPBLIT_IN_PLACE(parameter).run();
}

}  // namespace hipblit::detail

#endif
