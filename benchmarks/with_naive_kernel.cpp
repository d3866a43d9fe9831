// What a user would write first: a thread for each element, and a launch for each part.

#include <algorithm>
#include <memory>
#include <utility>

#include "contenders.hpp"
#include "naive_conversion.hpp"
#include "source_index.hpp"

namespace bench {
namespace {

constexpr unsigned threads = 256;
constexpr int sector = 32;

/// What gives the index of the indexed tensor on an axis.
enum class role : std::uint8_t { plain, index, window, sequence };

/// The dense tensor is the destination, but in a scatter.
struct naive_axis {
  unsigned extent;
  int indexed_extent, before;
  std::int64_t dense_stride, indexed_stride, scale_stride;
  role kind;
};

struct move {
  arenas at;
  std::int64_t dense, indexed;  ///< offsets in their arenas
  unsigned count, item_count;
  int rank;
  naive_axis axes[8];
  naive_axis inner;  ///< that an index counts through
  hipblit::border_mode how;
  bool scatters, has_wide_indices, keeps_zeros, has_powers;
  unsigned second_indices;  ///< where a copy_indexed's of the destination start; else 0
  std::uint8_t constant;
  naive_conversion numbers;
  std::uint8_t *dst_marks, *src_marks;

  [[nodiscard]] __device__ int entry(unsigned i) const {
    return has_wide_indices ? static_cast<int>(static_cast<const std::int64_t*>(at.indices)[i])
                            : static_cast<const int*>(at.indices)[i];
  }
  [[nodiscard]] __device__ float scale(std::int64_t i) const {
    if (numbers.on_device == device_step::none) return 1;
    return has_powers ? ldexpf(1, reinterpret_cast<const std::uint8_t*>(at.scales)[i] - 127)
                      : at.scales[i];
  }
};

/// An element's offsets. It is not `inside` if it is the constant.
struct element_place {
  std::int64_t dense, indexed, scale;
  bool inside;
};

template <bool HasIndices>
__device__ element_place locate(const move& m, unsigned number) {
  element_place found{m.dense, m.indexed, 0, true};
  const unsigned item = HasIndices ? number / m.item_count : 0;
  for (int k = m.rank - 1; k >= 0; --k) {
    const naive_axis& axis = m.axes[k];
    const unsigned i = number % axis.extent;
    number /= axis.extent;
    int from = static_cast<int>(i) - axis.before;
    if (HasIndices && axis.kind == role::index) {
      const int inner = m.entry(i) % m.inner.indexed_extent;
      from = m.entry(i) / m.inner.indexed_extent;
      found.indexed += inner * m.inner.indexed_stride;
      found.scale += m.scatters ? 0 : inner * m.inner.scale_stride;
    }
    if (HasIndices && axis.kind == role::window)
      from += m.entry(item * static_cast<unsigned>(m.rank - 1) + static_cast<unsigned>(k - 1));
    if (HasIndices && axis.kind == role::sequence)
      from = from + m.entry(item) < m.entry(item + 1) ? from + m.entry(item) : -1;
    from = source_index(from, axis.indexed_extent, m.how);
    found.inside = found.inside && from >= 0;
    const bool is_indexed_too = HasIndices && axis.kind == role::index && m.second_indices > 0;
    found.dense += (is_indexed_too ? m.entry(m.second_indices + i) : static_cast<std::int64_t>(i)) *
                   axis.dense_stride;
    found.indexed += from * axis.indexed_stride;
    found.scale += (m.scatters ? static_cast<int>(i) : (from < 0 ? 0 : from)) * axis.scale_stride;
  }
  return found;
}

template <class To, class From, bool HasIndices, bool Converts>
__global__ void move_elements(const move m) {
  const unsigned number = blockIdx.x * threads + threadIdx.x;
  if (number >= m.count) return;
  const element_place own = locate<HasIndices>(m, number);
  const auto* src =
      reinterpret_cast<const From*>(m.at.src + (m.scatters ? own.dense : own.indexed));
  const From value = own.inside ? *src : static_cast<From>(m.constant * 0x0101010101010101U);
  auto* dst = reinterpret_cast<To*>(m.at.dst + (m.scatters ? own.indexed : own.dense));
  *dst = static_cast<To>(
      Converts && (own.inside || !m.keeps_zeros) ? m.numbers.of(value, m.scale(own.scale)) : value);
}

/// A thread for each group of `m`, which is an element of `written`.
__global__ void compute_scales(const move m, const move written, float* scales) {
  const unsigned group = blockIdx.x * threads + threadIdx.x, length = m.count / written.count;
  if (group >= written.count) return;
  const naive_conversion& numbers = m.numbers;
  float most = 1e-10F;
  for (unsigned i = 0; i < length; ++i) {
    const element_place own = locate<true>(m, group * length + i);
    const std::uint8_t* bytes = m.at.src + (m.scatters ? own.dense : own.indexed);
    std::uint64_t bits = 0;
    for (int b = 0; b < numbers.count() * numbers.from.bytes; ++b)
      bits |= std::uint64_t{bytes[b]} << 8 * b;
    for (int n = 0; n < numbers.count(); ++n)
      most =
          fmaxf(most, fabsf(static_cast<float>(numbers.from.decode(numbers.number_in(bits, n)))));
  }
  const float exact = most / static_cast<float>(numbers.to.decode(numbers.to.encode(1e9)));
  const int power = ilogbf(exact) + (ldexpf(1, ilogbf(exact)) < exact ? 1 : 0);
  scales[group] = written.has_powers ? ldexpf(1, power) : exact;

  const element_place place = locate<true>(written, group);
  std::uint8_t* dst = m.at.dst + (m.scatters ? place.indexed : place.dense);
  if (written.has_powers) {
    *dst = static_cast<std::uint8_t>(127 + power);
  } else {
    *reinterpret_cast<float*>(dst) = exact;
  }
}

__global__ void mark_elements(const move m) {
  const unsigned number = blockIdx.x * threads + threadIdx.x;
  if (number >= m.count) return;
  const element_place own = locate<true>(m, number);
  m.dst_marks[(m.scatters ? own.indexed : own.dense) / sector] = 1;
  if (own.inside) m.src_marks[(m.scatters ? own.dense : own.indexed) / sector] = 1;
}

__global__ void copy_entries(void* const* dsts, const void* const* srcs, const std::size_t* sizes) {
  for (std::size_t i = blockIdx.y * threads + threadIdx.x; i < sizes[blockIdx.x];
       i += std::size_t{gridDim.y} * threads) {
    static_cast<char*>(dsts[blockIdx.x])[i] = static_cast<const char*>(srcs[blockIdx.x])[i];
  }
}

/// Gives an indexed tensor that lacks the dense one's first axis an axis to stand for it.
tensor with_items(tensor t, std::int64_t items) {
  t.shape.insert(t.shape.begin(), items);
  t.strides.insert(t.strides.begin(), 0);
  return t;
}

move move_of(const workload& job, arenas at, tensor dst, tensor src) {
  if (dst.size() > INT32_MAX * std::int64_t{2})
    throw std::runtime_error(job.name + " is too large for the reference kernel");
  tensor scales = job.on_device == device_step::none ? tensor{src.shape, ints(src.shape.size())}
                                                     : packed(job.scales_shape);
  const bool has_items = job.kind == operation::crop || job.kind == operation::sequences;
  if (has_items) {
    src = with_items(src, dst.shape[0]);
    scales = with_items(scales, 1);
  }
  move m{};
  m.at = at;
  m.has_powers = job.scale_type != dtype::float32;
  if (job.kind == operation::copy_indexed)
    m.second_indices = static_cast<unsigned>(dst.shape[0] /= 2);
  const device_step step =
      job.on_device == device_step::computes ? device_step::quantizes : job.on_device;
  m.scatters = job.kind == operation::scatter;
  const tensor& dense = m.scatters ? src : dst;
  const tensor& indexed = m.scatters ? dst : src;
  const std::int64_t dense_bytes = m.scatters ? job.element : job.dst_element;
  const std::int64_t indexed_bytes = m.scatters ? job.dst_element : job.element;
  m.dense = dense.origin(dense_bytes);
  m.indexed = indexed.origin(indexed_bytes);
  m.count = static_cast<unsigned>(dense.size());
  m.item_count = static_cast<unsigned>(dense.size() / dense.shape[0]);
  m.rank = static_cast<int>(dense.shape.size());
  for (std::size_t k = 0; k < dense.shape.size(); ++k) {
    m.axes[k] = {static_cast<unsigned>(dense.shape[k]),
                 static_cast<int>(indexed.shape[k]),
                 job.before.empty() ? 0 : static_cast<int>(job.before[k]),
                 dense.strides[k] * dense_bytes,
                 indexed.strides[k] * indexed_bytes,
                 scales.shape[k] == 1 ? 0 : scales.strides[k],
                 job.kind == operation::crop && k > 0 ? role::window : role::plain};
  }
  if (job.kind == operation::sequences) m.axes[1].kind = role::sequence;
  if (!job.indices.empty() && !has_items) m.axes[job.axis].kind = role::index;
  m.inner = job.inner_axis > 0 ? m.axes[job.inner_axis] : naive_axis{1, 1, 0, 0, 0, 0, role::plain};
  m.how = job.mode;
  m.has_wide_indices = job.index_bytes == 8;
  m.keeps_zeros = job.on_device != device_step::none;
  m.constant = job.constant;
  if (job.converts())
    m.numbers = {naive_type::of(job.to, step == device_step::quantizes),
                 naive_type::of(job.from, false),
                 step,
                 job.scale,
                 {},
                 {}};
  return m;
}

/// From each group's first element to its scale.
move scales_move_of(workload job, arenas at) {
  job.dst_element = bytes_of(job.scale_type);
  return move_of(job, at, job.written_scales, job.srcs[0].narrowed(1));
}

/// So many indices of an axis of `whole`, from `start`.
tensor window_of(tensor whole, std::int64_t element, std::size_t axis, std::int64_t start,
                 std::int64_t extent) {
  const std::int64_t stride = whole.strides[axis] * element;
  whole.offset += stride < 0 ? -stride * (whole.shape[axis] - start - extent) : stride * start;
  whole.shape[axis] = extent;
  return whole;
}

std::vector<move> moves_of(const workload& job, arenas at) {
  const bool splits = job.kind == operation::split;
  const std::vector<tensor>& parts = splits ? job.dsts : job.srcs;
  if (parts.size() == 1 && job.kind != operation::ragged)
    return {move_of(job, at, job.dsts[0], job.srcs[0])};
  std::vector<move> moves;
  std::int64_t start = 0;
  for (const tensor& part : parts) {
    const std::int64_t extent = job.kind == operation::ragged ? 1 : part.shape[job.axis];
    tensor window = window_of(splits ? job.srcs[0] : job.dsts[0],
                              splits ? job.element : job.dst_element, job.axis, start, extent);
    if (job.kind == operation::ragged) {
      window.shape.erase(window.shape.begin());
      window.strides.erase(window.strides.begin());
    }
    move m = splits ? move_of(job, at, part, window) : move_of(job, at, window, part);
    if (splits) m.at.scales += start * m.axes[job.axis].scale_stride;
    if (job.kind == operation::requantize)
      m.numbers = {
          {1, 'u'},           {1, 'u'}, device_step::none, 1, input_quantization(moves.size()),
          output_quantization};
    moves.push_back(m);
    start += extent;
  }
  return moves;
}

using kernel = void (*)(move);

template <class F>
kernel with_size(std::int64_t bytes, F f) {
  if (bytes <= 2) return bytes == 1 ? f(std::uint8_t{}) : f(std::uint16_t{});
  return bytes == 4 ? f(std::uint32_t{}) : f(std::uint64_t{});
}

kernel kernel_for(const workload& job) {
  return with_size(job.element, [&](auto from) -> kernel {
    using From = decltype(from);
    if (!job.converts() && job.kind != operation::requantize)
      return job.indices.empty() ? move_elements<From, From, false, false>
                                 : move_elements<From, From, true, false>;
    return with_size(job.dst_element, [](auto to) -> kernel {
      return move_elements<decltype(to), From, true, true>;
    });
  });
}

}  // namespace

action with_naive_kernel(const workload& job, arenas at) {
  if (job.kind == operation::batch) {
    const auto arrays = std::make_shared<batch_arrays>(job, at);
    const auto mean = static_cast<std::size_t>(job.dsts[0].size()) / job.entries.size();
    const dim3 blocks(static_cast<unsigned>(job.entries.size()),
                      static_cast<unsigned>(mean / threads / 16 + 1));
    return [=] {
      copy_entries<<<blocks, threads>>>(arrays->dsts.data(), arrays->srcs.data(),
                                        arrays->sizes.data());
    };
  }
  if (job.on_device == device_step::computes) {
    const move written = scales_move_of(job, at);
    const auto scales = std::make_shared<support::buffer<float>>(written.count);
    move m = moves_of(job, at)[0];
    m.at.scales = scales->data();
    m.has_powers = false;
    return [=, chosen = kernel_for(job)] {
      compute_scales<<<(written.count - 1) / threads + 1, threads>>>(m, written, scales->data());
      chosen<<<(m.count - 1) / threads + 1, threads>>>(m);
    };
  }
  return [moves = moves_of(job, at), chosen = kernel_for(job)] {
    for (const move& m : moves) chosen<<<(m.count - 1) / threads + 1, threads>>>(m);
  };
}

void mark_sectors(const workload& job, arenas at, std::uint8_t* dst_marks,
                  std::uint8_t* src_marks) {
  std::vector<move> moves = moves_of(job, at);
  if (job.on_device == device_step::computes) moves.push_back(scales_move_of(job, at));
  for (move m : moves) {
    m.dst_marks = dst_marks;
    m.src_marks = src_marks;
    mark_elements<<<(m.count - 1) / threads + 1, threads>>>(m);
  }
}

}  // namespace bench
