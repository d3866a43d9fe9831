// Calls that no list of ours chose, to find where two features meet and speed falls.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "typed_pairs.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using mode = hipblit::border_mode;

class random_job {
 public:
  random_job(std::uint64_t seed, double scale) : random_(seed) {
    bytes_ = (one_in(2) ? 8e6 : 100e6) * scale;
    to_bytes_ = from_bytes_ = pick<std::int64_t>({1, 1, 2, 2, 4, 4, 8});
    if (between(1, 5) > 2) return;
    const type_pair typed = typed_pairs[between(0, std::size(typed_pairs) - 1)];
    const std::vector<dtype> any = {dtype::boolean,       dtype::uint8,      dtype::int8,
                                    dtype::int16,         dtype::int32,      dtype::float16,
                                    dtype::bfloat16,      dtype::float32,    dtype::float64,
                                    dtype::float8_e4m3fn, dtype::float8_e5m2};
    at_run_time_ = between(1, 5) <= 2;
    types_ = at_run_time_ ? type_pair{pick(any), pick(any)} : typed;
    to_bytes_ = bytes_of(types_.to);
    from_bytes_ = bytes_of(types_.from);
  }

  workload draw() {
    workload job = draw_operation();
    job.family = name_of(job.kind);
    // A list's parts are mostly laid out alike.
    const bool alike = !one_in(3);
    for (const bool is_source : {false, true}) {
      std::uint64_t seed = random_();
      for (tensor& t : is_source ? job.srcs : job.dsts)
        t = random_job(alike ? seed : ++seed, 1)
                .view_of(t.shape, is_source ? from_bytes_ : to_bytes_, is_source);
    }
    if (types_.to == dtype::unknown) return job;
    job = converting(job, types_.to, types_.from);
    job.types_at_run_time = at_run_time_;
    return draw_scales(job);
  }

 private:
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(std::int64_t n) { return between(1, n) == 1; }
  std::size_t axis_of(const ints& shape) { return random_() % shape.size(); }
  template <class T>
  T pick(const std::vector<T>& values) {
    return values[random_() % values.size()];
  }
  /// On a log scale, and often a power of two.
  std::int64_t up_to(std::int64_t most) {
    const double bits = std::log2(static_cast<double>(std::max<std::int64_t>(most, 1))) *
                        static_cast<double>(between(0, 1000)) / 1000;
    return std::llround(std::exp2(one_in(3) ? std::floor(bits) : bits));
  }

  [[nodiscard]] std::int64_t elements() const {
    return std::llround(bytes_ / static_cast<double>(to_bytes_ + from_bytes_));
  }

  /// Of about so many elements. An outer axis takes what the others leave.
  ints shape_of(std::int64_t count) {
    ints shape(static_cast<std::size_t>(between(2, 5)));
    for (std::size_t k = shape.size(); k-- > 1; count /= shape[k])
      shape[k] =
          one_in(4) && count > 16 ? between(2, 4) : up_to(std::min<std::int64_t>(count / 2, 8192));
    shape[0] = std::max<std::int64_t>(count, 1);
    if (one_in(3)) std::swap(shape[0], shape[axis_of(shape)]);
    return shape;
  }

  tensor view_of(const ints& shape, std::int64_t element, bool is_source) {
    const std::size_t k = axis_of(shape);
    ints held = shape;
    switch (one_in(is_source ? 3 : 2) ? 0 : between(1, is_source ? 6 : 5)) {
      case 0: return packed(shape);
      case 1:  // a window
        for (const std::size_t axis : {k, shape.size() - 1})
          held[axis] += between(1, 1 + shape[axis] / 4);
        return tensor{shape, packed(held).strides}.shifted(element * between(0, 3));
      case 2: held[k] *= 2; return packed(held).stepped(k, 2);
      case 3: return packed(shape).stepped(k, -1);
      case 4: {
        std::vector<std::size_t> order(shape.size());
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = order.size(); i > 1; --i)
          std::swap(order[i - 1], order[random_() % i]);
        for (std::size_t i = 0; i < order.size(); ++i) held[order[i]] = shape[i];
        return packed(held).permuted(order);
      }
      case 5: return packed(shape).shifted(element * between(1, 7));
      default: held[k] = 1; return packed(held).broadcast(k, shape[k]);
    }
  }

  workload draw_operation() {
    const ints shape = shape_of(elements());
    switch (between(0, 11)) {
      case 0:
      case 1: return packing_of("copy", from_bytes_, packed(shape));
      case 2:
      case 3: return pad(shape);
      case 4:
      case 5: return join(shape, operation::concat);
      case 6: return join(shape, operation::split);
      case 7: return ragged();
      case 8:
      case 9: return take(shape, operation::gather);
      case 10: return take(shape, operation::scatter);
      default: return one_in(2) ? crops() : sequences();
    }
  }

  mode any_mode() {
    return pick<mode>({mode::constant, mode::constant, mode::replicate, mode::symmetric,
                       mode::reflect101, mode::wrap});
  }

  workload pad(const ints& shape) {
    ints before(shape.size());
    ints after(shape.size());
    for (std::int64_t n = between(1, 2); n > 0; --n) {
      const std::size_t k = axis_of(shape);
      before[k] = up_to(1 + shape[k] / 4);
      after[k] = one_in(2) ? before[k] : between(0, before[k]);
    }
    return pad_of("pad", from_bytes_, packed(shape), before, after, any_mode());
  }

  workload join(ints shape, operation kind) {
    const std::size_t k = one_in(2) ? shape.size() - 1 : axis_of(shape);
    std::int64_t left = std::max<std::int64_t>(shape[k], 2);
    const bool equal = one_in(2);
    std::vector<tensor> parts;
    for (std::int64_t count = std::min(1 + up_to(one_in(4) ? 64 : 4), left); count > 0; --count) {
      left -= shape[k] = equal || count == 1
                             ? left / count
                             : between(1, std::min(2 * left / count, left - count + 1));
      parts.push_back(packed(shape));
    }
    return kind == operation::concat ? concat_of("concat", from_bytes_, parts, k)
                                     : split_of("split", from_bytes_, parts, k);
  }

  workload ragged() {
    const std::int64_t count = 1 + up_to(48);
    const ints item = shape_of(elements() / count);
    const std::size_t axes[] = {axis_of(item), axis_of(item)};
    std::vector<tensor> parts;
    for (ints shape = item; parts.size() < static_cast<std::size_t>(count);
         parts.push_back(packed(shape))) {
      for (const std::size_t k : axes) shape[k] = between((item[k] + 1) / 2, item[k]);
    }
    workload job = ragged_of("ragged", from_bytes_, item, parts);
    job.mode = any_mode();
    return job;
  }

  workload take(ints shape, operation kind) {
    constexpr std::int64_t most_indices = 1 << 18;  // more take long to draw
    std::size_t k = axis_of(shape);
    if (shape[k] > most_indices) k = (k + 1) % shape.size();
    const std::size_t inner =
        k + 1 < shape.size() && shape[k] * shape.back() <= most_indices && one_in(5)
            ? shape.size() - 1
            : 0;
    const std::int64_t count = shape[k] * (inner > 0 ? shape[inner] : 1);
    shape[k] *= pick<std::int64_t>({1, 1, 2, 4});
    workload job = paged_lookup_of(name_of(kind), kind, from_bytes_, shape, k, inner, count);
    job.index_bytes = one_in(2) ? 4 : 8;
    return job;
  }

  workload crops() {
    const std::int64_t side = 16 * up_to(24);
    const std::int64_t channels = between(1, 4);
    const std::int64_t count = std::max<std::int64_t>(elements() / (side * side * channels), 1);
    const std::int64_t frames =
        std::max<std::int64_t>(2 * elements() / (std::int64_t{720} * 1280 * channels), 1);
    workload job = crops_of("crop", {frames, 720, 1280, channels}, count, side);
    job.element = job.dst_element = from_bytes_;
    job.mode = any_mode();
    return job;
  }

  workload sequences() {
    const std::int64_t length = 16 * up_to(64);
    const std::int64_t width = up_to(1024);
    return sequences_of("sequences", from_bytes_,
                        std::max<std::int64_t>(elements() * 4 / 3 / length / width, 1), length,
                        width);
  }

  /// For a pair that can be quantised. They vary only along axes that all the sources share.
  workload draw_scales(const workload& job) {
    const auto is_code = [](dtype type) {
      return type == dtype::int16 || (bytes_of(type) == 1 && type != dtype::boolean);
    };
    const auto is_value = [](dtype type) {
      return type == dtype::float16 || type == dtype::bfloat16 || type == dtype::float32;
    };
    const bool quantizes = is_code(job.to) && is_value(job.from);
    if (!(quantizes || (is_code(job.from) && is_value(job.to))) || one_in(2)) return job;
    ints shape(job.srcs[0].shape.size(), 1);
    const std::size_t k = axis_of(shape);
    const bool is_shared = std::all_of(job.srcs.begin(), job.srcs.end(), [&](const tensor& t) {
      return t.shape[k] == job.srcs[0].shape[k];
    });
    if (is_shared && !one_in(3)) shape[k] = job.srcs[0].shape[k];
    return with_scales(job, quantizes ? device_step::quantizes : device_step::dequantizes, shape);
  }

  std::mt19937_64 random_;
  double bytes_;
  std::int64_t to_bytes_, from_bytes_;
  type_pair types_{};
  bool at_run_time_ = false;
};

}  // namespace

workload random_workload(std::uint64_t seed, int index, double scale) {
  workload job = random_job(seed << 32 | static_cast<std::uint64_t>(index), scale).draw();
  job.name += "-" + std::to_string(index);
  return job;
}

}  // namespace bench
