#include "resize_call.hpp"

void bench::with_earlier_resize(const resize_row& row, std::uint8_t* dst, const std::uint8_t* src,
                                const float* boxes) {
  resize_items(row, dst, src, boxes, 0, row.items(), nullptr);
}
