#pragma once

// Everything but launch_kernel.hpp and interop/. A kernel is compiled only where it is called.

#include "hipblit/border.hpp"
#include "hipblit/border_index.hpp"
#include "hipblit/bordered_view.hpp"
#include "hipblit/concat.hpp"
#include "hipblit/concat_requantize.hpp"
#include "hipblit/convert.hpp"
#include "hipblit/copy.hpp"
#include "hipblit/copy_batch.hpp"
#include "hipblit/copy_make_border.hpp"
#include "hipblit/fill.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/kernel_args.hpp"
#include "hipblit/pad.hpp"
#include "hipblit/pad_and_stack.hpp"
#include "hipblit/split.hpp"
#include "hipblit/stack.hpp"
#include "hipblit/vec4.hpp"
#include "hipblit/version.hpp"
#include "hipblit/view.hpp"
