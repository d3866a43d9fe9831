#pragma once

// What the host's description of a job and the kernels agree on.

#include "hipblit/detail/support/types.hpp"

namespace hipblit::detail {

/// A view's 16 axes, and one for the bytes of an element.
inline constexpr int max_job_axes = 17;
/// The same in a list, whose table needs the room.
inline constexpr int max_list_axes = 9;
/// The most axes that one index can count through.
inline constexpr int max_indexed_axes = 8;

/// Arrays on the device that are read beside the source, at the same index.
enum operand : int { scale_operand, zero_operand, operand_count };

/// What a conversion does with its operands.
enum class operand_use : uint8_t { none, multiplies, quantizes, dequantizes, computes };

}  // namespace hipblit::detail
