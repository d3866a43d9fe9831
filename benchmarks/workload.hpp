#pragma once

// A benchmark's job as plain data, which hipblit and each of its peers then carry out.

#include <cstdint>
#include <string>
#include <vector>

#include "hipblit/border_index.hpp"

namespace bench {

using ints = std::vector<std::int64_t>;

/// Elements in one of two arenas, of sources or of destinations.
struct tensor {
  ints shape;
  ints strides;             ///< in elements
  std::int64_t offset = 0;  ///< of its lowest byte, from the arena's start

  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::int64_t span() const;  ///< in elements
  /// The offset of the element whose indices are all 0.
  [[nodiscard]] std::int64_t origin(std::int64_t element) const;

  [[nodiscard]] tensor permuted(const std::vector<std::size_t>& order) const;
  /// The first `extent` indices of the last axis.
  [[nodiscard]] tensor narrowed(std::int64_t extent) const;
  /// Every `step`-th index of an axis; from its end if `step` is negative.
  [[nodiscard]] tensor stepped(std::size_t axis, std::int64_t step) const;
  /// With an axis of extent 1 repeated.
  [[nodiscard]] tensor broadcast(std::size_t axis, std::int64_t extent) const;
  [[nodiscard]] tensor shifted(std::int64_t bytes) const;
};

tensor packed(const ints& shape);

/// Gives the tensors their places in an arena, each as misaligned as before. Returns its size.
std::size_t lay_out(std::vector<tensor>& tensors, std::int64_t element);

enum class operation {
  buffer,
  copy,
  pad,
  concat,
  split,
  ragged,
  batch,
  convert,
  requantize,
  gather,
  scatter,
  crop,
  sequences
};

/// One entry of a batched copy, as offsets in the arenas.
struct batch_entry {
  std::int64_t dst, src, size;
};

struct workload {
  std::string name;
  operation kind = operation::copy;
  std::string family;  ///< results are summed up by this
  /// In bytes. Conversions take those of 1, 2 and 4 as uint8, half and float.
  std::int64_t element = 1, dst_element = 1;
  std::vector<tensor> dsts, srcs;
  std::size_t axis = 0;
  ints before;
  hipblit::border_mode mode = hipblit::border_mode::constant;
  std::uint8_t constant = 0;  ///< every byte of it
  bool is_image = false;
  std::vector<batch_entry> entries;
  ints indices;  ///< or origins, or offsets; the tensors are then packed

  /// Of a conversion: bytes stand for 0 to 1.
  [[nodiscard]] float scale() const {
    return element == 1 ? 1.0F / 255 : (dst_element == 1 ? 255.0F : 1.0F);
  }
  /// A broadcast element is read once, and indices choose among the rest.
  [[nodiscard]] std::int64_t elements_read() const;
  [[nodiscard]] std::int64_t elements_written() const;
  [[nodiscard]] ints after() const;
  [[nodiscard]] std::string describe() const;
};

struct quantization {
  float scale;
  int zero_point;
};

/// For a requantizing concat.
inline constexpr quantization output_quantization{0.047F, 120};
quantization input_quantization(std::size_t input);

const char* name_of(hipblit::border_mode mode);

// These work out the destination's shape.
workload copy_of(std::string name, std::int64_t element, const tensor& dst, const tensor& src);
/// Into a packed destination.
workload packing_of(std::string name, std::int64_t element, const tensor& src);
/// A copy or a pad, made to convert.
workload converting(workload job, std::int64_t dst_element);
workload requantize_of(std::string name, std::vector<tensor> srcs, std::size_t axis);
workload pad_of(std::string name, std::int64_t element, const tensor& src, const ints& before,
                const ints& after, hipblit::border_mode mode);
workload concat_of(std::string name, std::int64_t element, std::vector<tensor> srcs,
                   std::size_t axis);
workload split_of(std::string name, std::int64_t element, std::vector<tensor> dsts,
                  std::size_t axis);
/// `count` entries of `least` to `most` bytes, back to back, their sources in random order.
workload batch_of(std::string name, std::int64_t count, std::int64_t least, std::int64_t most);

/// A gather or a scatter of `count` different indices of `axis`, in random order.
workload lookup_of(std::string name, operation kind, std::int64_t element, const ints& indexed,
                   std::size_t axis, std::int64_t count);
/// Square windows of a batch of images, some of them over the edge.
workload crops_of(std::string name, const ints& nhwc, std::int64_t count, std::int64_t side);
/// Sequences of 1 to `length` rows, padded to that.
workload sequences_of(std::string name, std::int64_t element, std::int64_t count,
                      std::int64_t length, std::int64_t width);

/// Packed tensors of `rows` rows, one for each width.
std::vector<tensor> columns(std::int64_t rows, const ints& widths);

/// The standard rows, with `scale` times their batch.
std::vector<workload> standard_workloads(double scale);
/// Its borders and concats, at batch 1.
std::vector<workload> frame_workloads();

/// `count` random jobs each of strided copy, pad, concat and split.
std::vector<workload> random_workloads(std::uint64_t seed, int count, std::int64_t scale);
/// `count` random jobs each of permutes; flips, steps and broadcasts; conversions; and
/// requantizing.
std::vector<workload> random_layouts(std::uint64_t seed, int count, std::int64_t scale);

}  // namespace bench
