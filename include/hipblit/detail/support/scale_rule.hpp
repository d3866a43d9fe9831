#pragma once

namespace hipblit {

/// How a group's scale follows from its largest magnitude `m`, and the codes' largest value `L`.
enum class scale_rule {
  exact,         ///< `max(m, 1e-10f) / L`
  power_of_two,  ///< the least power of two that is not under that
  ocp_mx,        ///< `2^(floor(log2 m) - floor(log2 L))`, at least 2^-127
};

}  // namespace hipblit
