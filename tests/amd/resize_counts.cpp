// Runs a few items of each row of the resizing suite, for the emulator to count its instructions.

#include <iostream>

#include "benchmarks/resize_rows.hpp"

namespace {

void run(bench::resize_row row) {
  // On a device that is smaller in the same measure, each row has its own tiles.
  hipblit::detail::tuning tuned = hipblit::detail::tuning_for("gfx942");
  const std::int64_t items = row.items();
  row.frames = 1;
  row.boxes = std::min<std::int64_t>(row.boxes, 8);
  tuned.units = static_cast<int>((tuned.units * row.items() + items - 1) / items);

  const std::vector<float> boxes = draw_boxes(row);
  const std::int64_t written = 2 * bench::packed(row.batch_shape()).size();
  const support::buffer<std::uint8_t> dst(written), src(row.frame_bytes());
  const support::buffer<float> held(boxes);
  std::cerr << "row: " << row.name << " resize " << bytes_moved(row, boxes) - written << ' '
            << written << '\n';
  resize_items(row, dst.data(), src.data(), held.data(), 0, row.items(),
               hipblit::detail::tuned_stream{nullptr, &tuned});
  support::check(hipDeviceSynchronize());
}

}  // namespace

int main() try {
  for (const auto& rows : {bench::pipeline_rows(1), bench::further_rows(1)}) {
    for (const bench::resize_row& row : rows) run(row);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
