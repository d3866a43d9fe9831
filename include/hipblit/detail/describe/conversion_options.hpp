#pragma once

// What a `conversion` holds.

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/axes.hpp"
#include "hipblit/detail/support/scale_rule.hpp"
#include "hipblit/detail/support/small_vector.hpp"
#include "hipblit/view.hpp"

namespace hipblit::detail {

enum class overflow { by_type, saturates, never_saturates };

using host_factors = small_vector<float, 8>;

/// The kernels that compute scales, from the file that made the conversion.
struct group_kernels {
  kernel_addresses short_groups, eight_lanes, four_lanes, one_lane;
};

/// All but the scales and biases from the host.
struct conversion_options {
  operand_use use = operand_use::none;
  bool has_two_uses = false, has_zero = false, has_rule = false;
  int way_of_rounding = 0;  ///< a `rounding`
  overflow overflows = overflow::by_type;
  scale_rule given_rule = scale_rule::exact;
  const group_kernels* kernels = nullptr;
  raw_view operands[operand_count];

  [[nodiscard]] int operands_in_use() const {
    return use == operand_use::none ? 0 : (has_zero ? 2 : 1);
  }
  [[nodiscard]] scale_rule rule() const {
    if (has_rule) return given_rule;
    return operands[scale_operand].type == dtype::float32 ? scale_rule::exact
                                                          : scale_rule::power_of_two;
  }
  [[nodiscard]] label name(int which) const {
    if (which == zero_operand) return {"the zero point"};
    if (use == operand_use::computes) return {"`scales`"};
    return {use == operand_use::multiplies ? "the device scale" : "the scale"};
  }
};

/// Whether it is a type that is quantised, or dequantised to.
inline bool is_real(dtype type) {
  return type == dtype::float32 || type == dtype::float16 || type == dtype::bfloat16;
}

}  // namespace hipblit::detail
