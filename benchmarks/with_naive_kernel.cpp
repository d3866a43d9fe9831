#include <hip/hip_fp16.h>

#include <memory>
#include <type_traits>

#include "contenders.hpp"
#include "source_index.hpp"

namespace bench {
namespace {

using mode = hipblit::border_mode;
constexpr unsigned threads = 256;
constexpr std::size_t most_axes = 8;

/// `dst[i] = src[border(i - before)]`, with strides in bytes.
struct move {
  std::uint8_t* dst;
  const std::uint8_t* src;
  unsigned count;
  int rank;
  unsigned extent[most_axes];
  int src_extent[most_axes], before[most_axes];
  std::int64_t dst_stride[most_axes], src_stride[most_axes];
  mode how;
  std::uint8_t constant;
  int units;  ///< in an element
  float scale;
  quantization in;
};

// What happens to an element. `src` is null in a constant border.

template <class Unit>
struct unchanged {
  __device__ static void write(const move& m, void* dst, const void* src) {
    for (int u = 0; u < m.units; ++u) {
      static_cast<Unit*>(dst)[u] = src != nullptr
                                       ? static_cast<const Unit*>(src)[u]
                                       : static_cast<Unit>(m.constant * 0x0101010101010101U);
    }
  }
};

__device__ std::uint8_t nearest_byte(float x) {
  return static_cast<std::uint8_t>(fminf(fmaxf(rintf(x), 0), 255));
}

template <class Dst, class Src>
struct converted {
  __device__ static void write(const move& m, void* dst, const void* src) {
    const float x = (src != nullptr ? static_cast<float>(*static_cast<const Src*>(src))
                                    : static_cast<float>(m.constant)) *
                    m.scale;
    if constexpr (std::is_integral_v<Dst>) {
      *static_cast<Dst*>(dst) = nearest_byte(x);
    } else {
      *static_cast<Dst*>(dst) = static_cast<Dst>(x);
    }
  }
};

struct requantized {
  __device__ static void write(const move& m, void* dst, const void* src) {
    const float real =
        static_cast<float>(*static_cast<const std::uint8_t*>(src) - m.in.zero_point) * m.in.scale;
    *static_cast<std::uint8_t*>(dst) = nearest_byte(
        real / output_quantization.scale + static_cast<float>(output_quantization.zero_point));
  }
};

template <class Element>
__global__ void move_elements(const move m) {
  unsigned rest = blockIdx.x * threads + threadIdx.x;
  if (rest >= m.count) return;
  std::uint8_t* dst = m.dst;
  const std::uint8_t* src = m.src;
  bool inside = true;
  for (int k = m.rank - 1; k >= 0; --k) {
    const int i = static_cast<int>(rest % m.extent[k]);
    rest /= m.extent[k];
    const int from = source_index(i - m.before[k], m.src_extent[k], m.how);
    inside = inside && from >= 0;
    dst += i * m.dst_stride[k];
    src += from * m.src_stride[k];
  }
  Element::write(m, dst, inside ? src : nullptr);
}

__global__ void copy_entries(void* const* dsts, const void* const* srcs, const std::size_t* sizes) {
  for (std::size_t i = blockIdx.y * threads + threadIdx.x; i < sizes[blockIdx.x];
       i += std::size_t{gridDim.y} * threads) {
    static_cast<char*>(dsts[blockIdx.x])[i] = static_cast<const char*>(srcs[blockIdx.x])[i];
  }
}

move move_of(const workload& job, arenas at, const tensor& dst, const tensor& src) {
  if (dst.size() > INT32_MAX * std::int64_t{2})
    throw std::runtime_error(job.name + " is too large for the reference kernel");
  move m{at.dst + dst.offset,
         at.src + src.origin(job.element),
         static_cast<unsigned>(dst.size()),
         static_cast<int>(dst.shape.size()),
         {},
         {},
         {},
         {},
         {},
         job.mode,
         job.constant,
         1,
         job.scale(),
         {}};
  for (std::size_t k = 0; k < dst.shape.size(); ++k) {
    m.extent[k] = static_cast<unsigned>(dst.shape[k]);
    m.src_extent[k] = static_cast<int>(src.shape[k]);
    m.before[k] = job.before.empty() ? 0 : static_cast<int>(job.before[k]);
    m.dst_stride[k] = dst.strides[k] * job.dst_element;
    m.src_stride[k] = src.strides[k] * job.element;
  }
  return m;
}

std::vector<move> moves_of(const workload& job, arenas at) {
  const bool splits = job.kind == operation::split;
  const tensor& whole = splits ? job.srcs[0] : job.dsts[0];
  std::vector<move> moves;
  tensor part = whole;
  if (job.kind == operation::ragged) {
    part.shape.erase(part.shape.begin());
    part.strides.erase(part.strides.begin());
  }
  for (const tensor& piece : splits ? job.dsts : job.srcs) {
    if (splits || job.kind == operation::concat || job.kind == operation::requantize)
      part.shape = piece.shape;
    moves.push_back(splits ? move_of(job, at, piece, part) : move_of(job, at, part, piece));
    moves.back().in = input_quantization(moves.size() - 1);
    part.offset += (job.kind == operation::ragged ? 1 : piece.shape[job.axis]) *
                   whole.strides[job.axis] * job.element;
  }
  return moves;
}

}  // namespace

action with_naive_kernel(const workload& job, arenas at) {
  if (!job.indices.empty()) return with_lookup_kernel(job, at);
  if (job.kind == operation::batch) {
    const auto arrays = std::make_shared<batch_arrays>(job, at);
    const dim3 blocks(static_cast<unsigned>(job.entries.size()),
                      job.entries.size() < 1024 ? 256 : 1);
    return [=] {
      copy_entries<<<blocks, threads>>>(arrays->dsts.data(), arrays->srcs.data(),
                                        arrays->sizes.data());
    };
  }

  const std::int64_t unit = (job.element | 8) & -(job.element | 8);
  auto* kernel = move_elements<unchanged<std::uint8_t>>;
  if (unit == 2) kernel = move_elements<unchanged<std::uint16_t>>;
  if (unit == 4) kernel = move_elements<unchanged<std::uint32_t>>;
  if (unit == 8) kernel = move_elements<unchanged<std::uint64_t>>;
  if (job.kind == operation::convert) {
    kernel = with_types(
        job,
        [](auto to, auto from) { return &move_elements<converted<decltype(to), decltype(from)>>; },
        __half{});
  }
  if (job.kind == operation::requantize) kernel = move_elements<requantized>;
  std::vector<move> moves = moves_of(job, at);
  for (move& m : moves) m.units = static_cast<int>(job.element / unit);
  return [=] {
    for (const move& m : moves) kernel<<<(m.count - 1) / threads + 1, threads>>>(m);
  };
}

}  // namespace bench
