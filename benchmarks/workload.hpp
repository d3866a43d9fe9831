#pragma once

// A benchmark's job as plain data, which hipblit and each of its peers then carry out.

#include <cstdint>
#include <string>
#include <vector>

#include "hipblit/border_index.hpp"
#include "hipblit/dtype.hpp"

namespace bench {

using ints = std::vector<std::int64_t>;
using hipblit::dtype;

std::int64_t bytes_of(dtype type);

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
  requantize,
  gather,
  scatter,
  crop,
  sequences,
  copy_indexed,
  gather_pages
};

/// What a conversion does with its scales on the device.
enum class device_step { none, multiplies, quantizes, dequantizes, computes };

/// One entry of a batched copy, as offsets in the arenas.
struct batch_entry {
  std::int64_t dst, src, size;
};

struct workload {
  std::string name;
  operation kind = operation::copy;
  std::string family;                         ///< results are summed up by this
  std::int64_t element = 1, dst_element = 1;  ///< in bytes; beside float4_e2m1x2, of two numbers
  std::vector<tensor> dsts, srcs;
  std::size_t axis = 0;
  ints before;
  hipblit::border_mode mode = hipblit::border_mode::constant;
  std::uint8_t constant = 0;  ///< every byte of it
  bool is_image = false;
  std::vector<batch_entry> entries;
  /// Or origins, or offsets. A copy_indexed has the source's, then the destination's. A
  /// gather_pages has each row's slot for the reference, then its offsets, then its table.
  ints indices;
  std::int64_t index_bytes = 8;
  /// A second axis that indices count through, or 0. The dense tensor has extent 1 there.
  std::size_t inner_axis = 0;

  dtype to = dtype::unknown, from = dtype::unknown;  ///< if it converts
  bool types_at_run_time = false;
  float scale = 1;  ///< on the host
  device_step on_device = device_step::none;
  ints scales_shape;  ///< each extent is 1 or the source's
  dtype scale_type = dtype::float32;
  tensor written_scales;       ///< if it computes them, in the destinations' arena
  std::int64_t sequences = 0;  ///< of a gather_pages

  /// Gives the destinations their places in their arena, and returns its size.
  std::size_t lay_out_destinations();
  [[nodiscard]] bool converts() const { return to != dtype::unknown; }
  /// The tensor whose every element takes part in a call that has indices.
  [[nodiscard]] const tensor& dense() const {
    return kind == operation::scatter ? srcs[0] : dsts[0];
  }
  [[nodiscard]] const tensor& indexed() const {
    return kind == operation::scatter ? dsts[0] : srcs[0];
  }
  /// The indices as the device holds them.
  [[nodiscard]] std::vector<std::uint8_t> index_array() const;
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
const char* name_of(operation kind);

// These work out the destination's shape.
workload copy_of(std::string name, std::int64_t element, const tensor& dst, const tensor& src);
/// Into a packed destination.
workload packing_of(std::string name, std::int64_t element, const tensor& src);
workload converting(workload job, dtype to, dtype from, float scale = 1);
workload at_run_time(workload job);
workload with_scales(workload job, device_step step, ints shape);
/// Sources of any smaller shapes in a packed batch.
workload ragged_of(std::string name, std::int64_t element, const ints& item,
                   std::vector<tensor> srcs);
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
/// The same through two axes.
workload paged_lookup_of(std::string name, operation kind, std::int64_t element,
                         const ints& indexed, std::size_t axis, std::size_t inner_axis,
                         std::int64_t count);
/// Square windows of a batch of images, some of them over the edge.
workload crops_of(std::string name, const ints& nhwc, std::int64_t count, std::int64_t side);
/// Sequences of 1 to `length` rows, padded to that.
workload sequences_of(std::string name, std::int64_t element, std::int64_t count,
                      std::int64_t length, std::int64_t width);

/// Packed tensors of `rows` rows, one for each width.
std::vector<tensor> columns(std::int64_t rows, const ints& widths);

/// The standard rows, with `scale` times their batch.
std::vector<workload> standard_workloads(double scale);
/// Jobs in which several features meet.
std::vector<workload> combined_workloads(double scale);
std::vector<workload> quantized_workloads(double scale);
/// What an LLM server moves.
std::vector<workload> inference_workloads(double scale);
/// One frame or one layer, which the cache holds.
std::vector<workload> cached_workloads();
/// Calls whose planning takes the host long enough to matter.
std::vector<workload> planning_workloads();

/// Job number `index` of a sweep: its operation, types, shape, views, border and size are each
/// drawn on their own. The large ones move `scale` times 100 MB.
workload random_workload(std::uint64_t seed, int index, double scale);
/// The same for the kinds of job in `inference_workloads`.
workload random_inference_workload(std::uint64_t seed, int index, double scale);

}  // namespace bench
