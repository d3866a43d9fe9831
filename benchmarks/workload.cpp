#include "workload.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>
#include <utility>

namespace bench {
std::int64_t tensor::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

std::int64_t tensor::span() const {
  std::int64_t last = 0;
  for (std::size_t k = 0; k < shape.size(); ++k) last += (shape[k] - 1) * std::abs(strides[k]);
  return last + 1;
}

std::int64_t tensor::origin(std::int64_t element) const {
  std::int64_t at = offset;
  for (std::size_t k = 0; k < shape.size(); ++k)
    at -= (shape[k] - 1) * std::min<std::int64_t>(strides[k], 0) * element;
  return at;
}

tensor tensor::permuted(const std::vector<std::size_t>& order) const {
  tensor result{{}, {}, offset};
  for (const std::size_t k : order) {
    result.shape.push_back(shape[k]);
    result.strides.push_back(strides[k]);
  }
  return result;
}

tensor tensor::narrowed(std::int64_t extent) const {
  tensor result = *this;
  result.shape.back() = extent;
  return result;
}

tensor tensor::stepped(std::size_t axis, std::int64_t step) const {
  tensor result = *this;
  result.shape[axis] = (shape[axis] - 1) / std::abs(step) + 1;
  result.strides[axis] *= step;
  return result;
}

tensor tensor::broadcast(std::size_t axis, std::int64_t extent) const {
  tensor result = *this;
  result.shape[axis] = extent;
  result.strides[axis] = 0;
  return result;
}

tensor tensor::shifted(std::int64_t bytes) const { return {shape, strides, offset + bytes}; }

std::int64_t bytes_of(dtype type) { return hipblit::detail::number_format::of(type).bytes; }

tensor packed(const ints& shape) {
  ints strides(shape.size(), 1);
  for (std::size_t k = shape.size(); k-- > 1;) strides[k - 1] = strides[k] * shape[k];
  return {shape, strides};
}

std::vector<tensor> columns(std::int64_t rows, const ints& widths) {
  std::vector<tensor> tensors;
  for (const std::int64_t width : widths) tensors.push_back(packed({rows, width}));
  return tensors;
}

std::size_t lay_out(std::vector<tensor>& tensors, std::int64_t element) {
  std::int64_t end = 0;
  for (tensor& t : tensors) {
    t.offset = end + t.offset % 256;
    end = (t.offset + t.span() * element + 255) / 256 * 256;
  }
  return static_cast<std::size_t>(end);
}

std::size_t workload::lay_out_destinations() {
  const std::size_t end = lay_out(dsts, dst_element);
  if (on_device != device_step::computes) return end;
  written_scales.offset = static_cast<std::int64_t>(end);
  return end +
         static_cast<std::size_t>((written_scales.span() * bytes_of(scale_type) + 255) / 256 * 256);
}

std::vector<std::uint8_t> workload::index_array() const {
  const auto size = static_cast<std::size_t>(index_bytes);
  std::vector<std::uint8_t> bytes(indices.size() * size);
  for (std::size_t i = 0; i < indices.size(); ++i) std::memcpy(&bytes[i * size], &indices[i], size);
  return bytes;
}

ints workload::after() const {
  ints margins;
  for (std::size_t k = 0; k < before.size(); ++k)
    margins.push_back(dsts[0].shape[k] - srcs[0].shape[k] - before[k]);
  return margins;
}

quantization input_quantization(std::size_t input) {
  return {0.01F * static_cast<float>(2 + input % 7), 100 + static_cast<int>(input % 50)};
}

const char* name_of(hipblit::border_mode mode) {
  const char* names[] = {"constant", "replicate", "symmetric", "reflect101", "wrap"};
  return names[static_cast<int>(mode)];
}

const char* name_of(operation kind) {
  const char* names[] = {"buffer", "copy",      "pad",          "concat",      "split",
                         "ragged", "batch",     "requantize",   "gather",      "scatter",
                         "crop",   "sequences", "copy_indexed", "gather_pages"};
  return names[static_cast<int>(kind)];
}

std::string workload::describe() const {
  const auto list = [](const ints& values) {
    std::string text;
    for (const std::int64_t value : values)
      text += (text.empty() ? "" : ",") + std::to_string(value);
    return "[" + text + "]";
  };
  const auto side = [&](const std::vector<tensor>& all) {
    const tensor& first = all[0];
    return list(first.shape) +
           (first.strides == packed(first.shape).strides ? "" : "/" + list(first.strides)) + "+" +
           std::to_string(first.offset % 16) +
           (all.size() > 1 ? " and " + std::to_string(all.size() - 1) + " more" : "");
  };
  std::string text = converts() ? std::string(hipblit::detail::name_of(from)) + " to " +
                                      hipblit::detail::name_of(to)
                                : std::to_string(element) + " B";
  if (types_at_run_time) text += " at run time";
  text += ": " + side(srcs) + " to " + side(dsts);
  if (on_device != device_step::none)
    text += std::string(on_device == device_step::computes ? ", computing " : ", ") +
            (scale_type == dtype::float32 ? "scales " : "e8m0 scales ") + list(scales_shape);
  if (kind == operation::pad || mode != hipblit::border_mode::constant)
    text += std::string(", ") + name_of(mode) + " " + list(before);
  const bool has_axis = kind == operation::concat || kind == operation::split ||
                        kind == operation::gather || kind == operation::scatter;
  return has_axis ? text + ", axis " + std::to_string(axis) : text;
}

namespace {

workload make(std::string name, operation kind, std::int64_t element, std::vector<tensor> dsts,
              std::vector<tensor> srcs) {
  workload job;
  job.name = std::move(name);
  job.kind = kind;
  job.element = job.dst_element = element;
  job.dsts = std::move(dsts);
  job.srcs = std::move(srcs);
  return job;
}

tensor joined(const std::vector<tensor>& pieces, std::size_t axis) {
  ints shape = pieces[0].shape;
  shape[axis] = 0;
  for (const tensor& piece : pieces) shape[axis] += piece.shape[axis];
  return packed(shape);
}

}  // namespace

workload copy_of(std::string name, std::int64_t element, const tensor& dst, const tensor& src) {
  return make(std::move(name), operation::copy, element, {dst}, {src});
}

workload packing_of(std::string name, std::int64_t element, const tensor& src) {
  return copy_of(std::move(name), element, packed(src.shape), src);
}

workload converting(workload job, dtype to, dtype from, float scale) {
  job.to = to;
  job.from = from;
  job.dst_element = bytes_of(to);
  job.element = bytes_of(from);
  job.scale = scale;
  if (from != dtype::uint8) job.constant = 0;
  return job;
}

workload at_run_time(workload job) {
  job.types_at_run_time = true;
  return job;
}

workload with_scales(workload job, device_step step, ints shape) {
  job.on_device = step;
  job.scales_shape = std::move(shape);
  job.constant = 0;
  return job;
}

workload ragged_of(std::string name, std::int64_t element, const ints& item,
                   std::vector<tensor> srcs) {
  ints shape = item;
  shape.insert(shape.begin(), static_cast<std::int64_t>(srcs.size()));
  return make(std::move(name), operation::ragged, element, {packed(shape)}, std::move(srcs));
}

workload pad_of(std::string name, std::int64_t element, const tensor& src, const ints& before,
                const ints& after, hipblit::border_mode mode) {
  ints shape = src.shape;
  for (std::size_t k = 0; k < shape.size(); ++k) shape[k] += before[k] + after[k];
  workload job = make(std::move(name), operation::pad, element, {packed(shape)}, {src});
  job.before = before;
  job.mode = mode;
  job.constant = element == 1 ? 114 : 0;
  return job;
}

workload concat_of(std::string name, std::int64_t element, std::vector<tensor> srcs,
                   std::size_t axis) {
  const tensor whole = joined(srcs, axis);
  workload job = make(std::move(name), operation::concat, element, {whole}, std::move(srcs));
  job.axis = axis;
  return job;
}

workload requantize_of(std::string name, std::vector<tensor> srcs, std::size_t axis) {
  workload job = concat_of(std::move(name), 1, std::move(srcs), axis);
  job.kind = operation::requantize;
  return job;
}

workload split_of(std::string name, std::int64_t element, std::vector<tensor> dsts,
                  std::size_t axis) {
  workload job = concat_of(std::move(name), element, std::move(dsts), axis);
  job.kind = operation::split;
  std::swap(job.dsts, job.srcs);
  return job;
}

workload batch_of(std::string name, std::int64_t count, std::int64_t least, std::int64_t most) {
  std::mt19937_64 random(1);
  std::vector<batch_entry> entries;
  std::int64_t total = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    entries.push_back({total, 0, std::uniform_int_distribution<std::int64_t>(least, most)(random)});
    total += entries.back().size;
  }
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  std::int64_t next = 0;
  for (const std::size_t i : order) entries[i].src = std::exchange(next, next + entries[i].size);

  workload job = make(std::move(name), operation::batch, 1, {packed({total})}, {packed({total})});
  job.entries = std::move(entries);
  return job;
}

workload paged_lookup_of(std::string name, operation kind, std::int64_t element,
                         const ints& indexed, std::size_t axis, std::size_t inner_axis,
                         std::int64_t count) {
  ints dense = indexed;
  dense[axis] = count;
  if (inner_axis > 0) dense[inner_axis] = 1;
  workload job = make(std::move(name), kind, element, {packed(dense)}, {packed(indexed)});
  if (kind == operation::scatter) std::swap(job.dsts, job.srcs);
  job.axis = axis;
  job.inner_axis = inner_axis;
  job.indices.resize(
      static_cast<std::size_t>(indexed[axis] * (inner_axis > 0 ? indexed[inner_axis] : 1)));
  std::iota(job.indices.begin(), job.indices.end(), 0);
  std::shuffle(job.indices.begin(), job.indices.end(), std::mt19937_64(1));
  job.indices.resize(static_cast<std::size_t>(count));
  return job;
}

workload lookup_of(std::string name, operation kind, std::int64_t element, const ints& indexed,
                   std::size_t axis, std::int64_t count) {
  return paged_lookup_of(std::move(name), kind, element, indexed, axis, 0, count);
}

workload crops_of(std::string name, const ints& nhwc, std::int64_t count, std::int64_t side) {
  workload job = make(std::move(name), operation::crop, 1,
                      {packed({count, 1, side, side, nhwc[3]})}, {packed(nhwc)});
  job.mode = hipblit::border_mode::replicate;
  std::mt19937_64 random(1);
  const auto origin = [&](std::int64_t extent) {
    return std::uniform_int_distribution<std::int64_t>(-side / 4, extent - side + side / 4)(random);
  };
  for (std::int64_t i = 0; i < count; ++i)
    job.indices.insert(job.indices.end(), {static_cast<std::int64_t>(random() >> 1) % nhwc[0],
                                           origin(nhwc[1]), origin(nhwc[2]), 0});
  return job;
}

workload sequences_of(std::string name, std::int64_t element, std::int64_t count,
                      std::int64_t length, std::int64_t width) {
  std::mt19937_64 random(1);
  ints offsets = {0};
  for (std::int64_t i = 0; i < count; ++i)
    offsets.push_back(offsets.back() +
                      std::uniform_int_distribution<std::int64_t>(1, length)(random));
  workload job = make(std::move(name), operation::sequences, element,
                      {packed({count, length, width})}, {packed({offsets.back(), width})});
  job.indices = std::move(offsets);
  return job;
}

}  // namespace bench
