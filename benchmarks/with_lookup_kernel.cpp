// What a user would write by hand for indices on the device.

#include <memory>

#include "contenders.hpp"
#include "source_index.hpp"

namespace bench {
namespace {

constexpr unsigned threads = 256;

/// The dense tensor is [outer, count, row], and the indexed one is [outer, extent, row], in units.
struct rows {
  operation kind;
  unsigned units, count, row;
  std::int64_t extent;
};

template <class Unit>
__global__ void move_rows(void* dst, const void* src, const std::int64_t* indices, const rows all) {
  const unsigned dense = blockIdx.x * threads + threadIdx.x;
  if (dense >= all.units) return;
  const unsigned column = dense % all.row, i = dense / all.row % all.count,
                 outer = dense / all.row / all.count;
  auto* to = static_cast<Unit*>(dst);
  const auto* from = static_cast<const Unit*>(src);
  if (all.kind == operation::sequences) {
    const std::int64_t row = indices[outer] + i;
    to[dense] = row < indices[outer + 1] ? from[row * all.row + column] : Unit{};
    return;
  }
  const std::int64_t indexed = (outer * all.extent + indices[i]) * all.row + column;
  const bool gathers = all.kind == operation::gather;
  to[gathers ? dense : indexed] = from[gathers ? indexed : dense];
}

__global__ void crop_pixels(uchar3* dst, const uchar3* src, const std::int64_t* origins,
                            unsigned side, int height, int width) {
  const unsigned pixel = blockIdx.x * threads + threadIdx.x;
  if (pixel >= side * side) return;
  const std::int64_t* origin = origins + 4 * blockIdx.y;
  const int y = source_index(static_cast<int>(origin[1] + pixel / side), height,
                             hipblit::border_mode::replicate);
  const int x = source_index(static_cast<int>(origin[2] + pixel % side), width,
                             hipblit::border_mode::replicate);
  dst[std::size_t{blockIdx.y} * side * side + pixel] = src[(origin[0] * height + y) * width + x];
}

}  // namespace

action with_lookup_kernel(const workload& job, arenas at, hipStream_t stream) {
  const auto indices = std::make_shared<support::buffer<std::int64_t>>(job.indices);
  const bool scatters = job.kind == operation::scatter;
  const tensor& dense = (scatters ? job.srcs : job.dsts)[0];
  const tensor& indexed = (scatters ? job.dsts : job.srcs)[0];
  const auto narrow = [](std::int64_t value) { return static_cast<unsigned>(value); };
  if (job.kind == operation::crop) {
    const unsigned side = narrow(dense.shape[2]);
    const dim3 blocks((side * side - 1) / threads + 1, narrow(dense.shape[0]));
    return [=, height = static_cast<int>(indexed.shape[1]),
            width = static_cast<int>(indexed.shape[2])] {
      crop_pixels<<<blocks, threads, 0, stream>>>(reinterpret_cast<uchar3*>(at.dst),
                                                  reinterpret_cast<const uchar3*>(at.src),
                                                  indices->data(), side, height, width);
    };
  }

  const std::size_t axis = job.kind == operation::sequences ? 1 : job.axis;
  const std::int64_t row = dense.strides[axis] * job.element;
  const std::int64_t unit = row % 16 == 0 ? 16 : (row % 4 == 0 ? 4 : 1);
  auto* kernel = unit == 16 ? move_rows<uint4>
                            : (unit == 4 ? move_rows<std::uint32_t> : move_rows<std::uint8_t>);
  const rows all{job.kind, narrow(dense.size() * job.element / unit), narrow(dense.shape[axis]),
                 narrow(row / unit), indexed.shape[job.axis]};
  return [=] {
    kernel<<<(all.units - 1) / threads + 1, threads, 0, stream>>>(at.dst, at.src, indices->data(),
                                                                  all);
  };
}

}  // namespace bench
