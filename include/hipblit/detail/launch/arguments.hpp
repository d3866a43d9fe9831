#pragma once

// Writes a job as the kernels take it: its geometry and its map.

#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "hipblit/detail/device/page_maps.hpp"
#include "hipblit/detail/launch/launcher.hpp"
#include "hipblit/detail/launch/repeat_shape.hpp"

namespace hipblit::detail {

/// The axes that a kernel walks, and the digits that it has of each.
struct walk_order {
  int rank = 0;
  int axis[max_job_axes];
  std::int64_t extent[max_job_axes];

  HIPBLIT_FOR_SPEED static walk_order of(const job& work, const repeat_shape& repeat = {}) {
    walk_order all;
    for (int k = 0; k < work.rank; ++k)
      all.add(k, k == repeat.axis ? repeat.all_digits(work) : work.axes[k].extent);
    return all;
  }
  void add(int k, std::int64_t digits) {
    axis[rank] = k;
    extent[rank++] = digits;
  }

  /// The numbers that the axes from `first` up to `end` make.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t count(int first = 0, int end = max_job_axes) const {
    std::int64_t product = 1;
    for (int n = first; n < lesser(end, rank); ++n) product *= extent[n];
    return product;
  }

  /// The digit of the job's axis `k`, in a number that starts with `weight` for the `first` axis.
  [[nodiscard]] HIPBLIT_FOR_SPEED digit digit_of(int k, int first = 0,
                                                 std::int64_t weight = 1) const {
    for (int n = first; n < rank; weight *= extent[n++]) {
      if (axis[n] == k) return {divider_for(weight), divider_for(extent[n])};
    }
    return no_digit;
  }
};

/// Keeps a list's columns in its table of `words`, unless their numbers are evenly spaced.
class column_table {
 public:
  column_table() = default;
  column_table(int* words, int capacity, int parts)
      : words_(words), capacity_(capacity), parts_(parts) {}

  /// There is a number for each part, and perhaps one more.
  HIPBLIT_FOR_SPEED list_column add(const std::uint32_t* numbers, int count) {
    const std::uint32_t step = numbers[1] - numbers[0];
    int even = 2;
    while (even < count && numbers[even] - numbers[even - 1] == step) ++even;
    if (even == count && step != list_column::listed) return {to_int(numbers[0]), to_int(step)};

    // Columns are often equal, as a packed part's extent and stride are. A full table is still
    // searched, or a list that does not fit would be cut too finely.
    const auto bytes = static_cast<std::size_t>(count) * sizeof(int);
    for (int start = 0; start < lesser(used_, capacity_ - parts_); start += parts_ + 1) {
      if (std::memcmp(words_ + start, numbers, bytes) == 0) return {start, list_column::listed};
    }
    const int start = std::exchange(used_, used_ + parts_ + 1);
    if (used_ > capacity_) return {0, list_column::listed};
    words_[start + parts_] = 0;
    std::memcpy(words_ + start, numbers, bytes);
    return {start, list_column::listed};
  }

  /// More than 1, if the columns do not fit.
  [[nodiscard]] int launches_needed() const {
    return used_ <= capacity_ ? 1 : divide_up(used_, capacity_);
  }

 private:
  int* words_ = nullptr;
  int capacity_ = 0, parts_ = 0, used_ = 0;
};

template <class Map>
class geometry_writer {
 public:
  using column_type = typename Map::column;

  geometry_writer(job_geometry<Map>& made, const job& work) : made_(made), work_(work) {
    if constexpr (Map::is_list)
      table_ = {made.map.parts.words, decltype(Map::parts)::capacity, work.part_count};
  }

  /// A number for each part, and if it `has_end` one more.
  template <class Number>
  column_type column(Number number_of, bool has_end = false) {
    if constexpr (Map::is_list) {
      const int count = work_.part_count + (has_end ? 1 : 0);
      std::uint32_t numbers[job::max_parts + 1];
      for (int i = 0; i < count; ++i) numbers[i] = static_cast<std::uint32_t>(number_of(i));
      return table_.add(numbers, count);
    } else {
      return to_int(number_of(0));
    }
  }
  static column_type uniform(std::int64_t value) {
    if constexpr (Map::is_list) {
      return {to_int(value), 0};
    } else {
      return to_int(value);
    }
  }

  [[nodiscard]] int launches_needed() const { return table_.launches_needed(); }

  /// For a kernel that walks the job's axes as they are.
  HIPBLIT_FOR_SPEED void write(const walk_order& order, const repeat_shape& repeat) {
    const int join = work_.axis_with(axis_role::join);
    std::int64_t starts[job::max_parts];
    starts[0] = 0;
    for (int i = 0, total = 0; i < work_.part_count && join >= 0; ++i) {
      const part_axis& own = work_.of(work_.axes[join], i);
      starts[i] = join == repeat.axis
                      ? std::exchange(total, total + to_int(repeat.digits(own.extent)))
                      : own.before;
    }
    write_axes(order, [&](int k, int i) { return work_.of(work_.axes[k], i).stride; });
    write_parts(join, starts);
    if (repeat.axis >= 0) write_repeat(repeat, starts);
  }

  /// `stride_of(n, i)` is part i's stride along the n-th walked axis.
  template <class Stride>
  void write_axes(const walk_order& order, Stride stride_of) {
    made_.dense = work_.dense;
    made_.rank = order.rank;
    made_.writes_mapped = work_.writes_mapped;
    made_.has_operands = 0;
    made_.repeat = {-1, 0, 0, uniform(1), uniform(1), {}, {}, 0, 0, 0};
    for (int n = 0; n < order.rank; ++n) {
      const job_axis& own = work_.axes[order.axis[n]];
      const column_type stride = column([&](int i) { return stride_of(n, i); });
      made_.axes[n] = {
          n + 1 < order.rank ? divider_for(order.extent[n]) : last_divider(order.extent[n]),
          to_int(own.stride),
          own.is_mapped() ? column_type{} : stride,
          own.is_mapped(),
          own.role == axis_role::entry ? to_int(own.array_stride) : 0,
          {own.operand_stride[scale_operand], own.operand_stride[zero_operand]}};
      made_.has_operands |= own.operand_stride[scale_operand] | own.operand_stride[zero_operand];
      if (own.is_mapped()) write_window(made_.map, n, own, stride);
    }
  }

  /// Part i starts at digit `starts[i]` of the `join` axis, if there is one.
  void write_parts(int join, const std::int64_t* starts) { write_parts(made_.map, join, starts); }

  /// Says which digit of a thread's number is its part, its sequence or its crop. On a join axis,
  /// the parts start at `starts`.
  template <class Start>
  void find_parts_by([[maybe_unused]] const digit& own, [[maybe_unused]] Start start_of) {
    if constexpr (Map::is_list) {
      made_.map.parts.join = own;
      made_.map.parts.starts = column(start_of, true);
    } else if constexpr (!is_same<Map, single_map>) {
      made_.map.item = own;
    }
  }

  /// The same, where the part's axis is one of those in `order`, which starts at `first` with
  /// `weight`.
  void find_parts(const walk_order& order, const repeat_shape& repeat, int first = 0,
                  std::int64_t weight = 1) {
    const int k = work_.part_axis_number();
    if (k < 0) return find_parts_by(no_digit, [](int i) { return i; });
    std::int64_t starts[job::max_parts + 1];
    starts[0] = 0;
    for (int i = 0; i < work_.part_count; ++i) {
      const std::int64_t extent = work_.of(work_.axes[k], i).extent;
      starts[i + 1] = starts[i] + (k == repeat.axis ? repeat.digits(extent) : extent);
    }
    digit part = order.digit_of(k, first, weight);
    // Equal parts are a digit of their own, which spares each thread a search.
    int even = 1;
    while (even < work_.part_count && starts[even + 1] - starts[even] == starts[1]) ++even;
    if (work_.is_list() && even == work_.part_count && starts[1] > 1) {
      part = {divider_for(part.weight.value * starts[1]), divider_for(even)};
      std::iota(starts, starts + even + 1, 0);
    }
    if (order.rank > first && k == order.axis[order.rank - 1]) part.extent = last_divider(0);
    find_parts_by(part, [&](int i) { return starts[i]; });
  }

 private:
  void write_repeat(const repeat_shape& repeat, const std::int64_t* starts) {
    const job_axis& own = work_.axes[repeat.axis];
    const bool joins = own.role == axis_role::join;
    axis<column_type>& walked = made_.axes[repeat.axis];
    const auto extent_of = [&](int i) { return joins ? work_.of(own, i).extent : own.extent; };
    made_.repeat = {repeat.axis,
                    to_int(-repeat.group),
                    walked.is_mapped,
                    column([&](int i) { return extent_of(i) + (joins ? starts[i] : 0); }),
                    column([&](int i) {
                      return repeat.group > 0 ? repeat.group : repeat.digits(extent_of(i));
                    }),
                    walked.stride,
                    column([&](int i) { return joins ? work_.of(own, i).before - starts[i] : 0; }),
                    walked.dense_stride,
                    walked.entry_stride,
                    own.operand_stride[scale_operand]};
    walked.is_mapped = 0;
  }

  template <class Parts>
  void write_window(view_map<Parts>& map, int n, const job_axis& own, column_type stride) {
    map.axes[n] = {column([&](int i) { return work_.of(own, i).before; }),
                   column([&](int i) { return work_.of(own, i).extent; }), stride};
  }
  template <bool MayBeWritten>
  void write_window(lookup_map<true, MayBeWritten>& /*map*/, int /*n*/, const job_axis& /*own*/,
                    int /*stride*/) {}
  void write_window(sequence_map& map, int /*n*/, const job_axis& own, int /*stride*/) {
    map.first_position = -work_.of(own, 0).before;
    for (int o = 0; o < operand_count; ++o)
      map.row_operand_stride[o] = work_.writes_mapped ? 0 : own.operand_stride[o];
  }
  void write_window(crop_map& map, int n, const job_axis& own, int /*stride*/) {
    const part_axis& source = work_.of(own, 0);
    map.axes[n] = {source.stride, source.extent, -source.before,
                   work_.call.dense().shape[own.view_axis], own.array_stride};
  }

  template <class Parts>
  void write_parts(view_map<Parts>& map, int join, const std::int64_t* starts) {
    // With these addresses, a digit of the join axis needs no correction for the parts before it.
    const auto data_of = [&](int i) {
      return work_.parts[i].data -
             (join < 0 ? 0 : starts[i] * work_.of(work_.axes[join], i).stride);
    };
    map.address_low = column(data_of);
    map.address_high = column([&](int i) { return data_of(i) >> 32; });
    for (int o = 0; o < operand_count; ++o) {
      map.operand_offset[o] = !work_.call.converts ? column_type{} : column([&](int i) {
        return work_.parts[i].operand[o] -
               (join < 0 ? 0 : starts[i] * work_.axes[join].operand_stride[o]);
      });
    }
    map.mode = work_.call.mode;
    map.has_source = !work_.fills;
    if constexpr (Parts::is_list) {
      map.parts.last_part = work_.part_count - 1;
      map.parts.first_step = to_int(floor_power_of_two(work_.part_count - 1));
    }
  }

  static index_array array_at(address data, const raw_view& array, bool from_end = false) {
    const number_format format = number_format::of(array.type);
    const bool is_signed = format.kind == number_kind::signed_integer;
    return {data, is_signed ? static_cast<std::uint32_t>(sign_bit(format)) : 0, format.bytes,
            is_signed, from_end};
  }

  template <bool HasIndices, bool MayBeWritten>
  void write_lookup(lookup_map<HasIndices, MayBeWritten>& map) {
    map.data = work_.parts[0].data;
    for (int o = 0; o < operand_count; ++o) map.operand_offset[o] = work_.parts[0].operand[o];
    map.mode = work_.call.mode;
    map.array = array_at(work_.array, work_.call.lookup.array, work_.call.lookup.from_end);
  }

  /// Axis `k` of `form`. Only an inner one has its index divided by its extent.
  [[nodiscard]] index_map::indexed_axis indexed_axis(const geometry& form, int k,
                                                     bool is_inner) const {
    index_map::indexed_axis own{
        form.strides[k], divider_for(is_inner ? clamped(form.shape[k], 1, INT32_MAX) : 1), {}};
    for (int o = 0; o < operand_count && !work_.call.has_dense_operands(); ++o)
      own.operand_stride[o] = work_.call.operands[o].strides[k];
    return own;
  }

  /// Once the map has its array.
  void write_indexed_axes(index_map& map, const geometry& form) {
    const lookup_desc& lookup = work_.call.lookup;
    map.rows = work_.call.indexed_rows(form);
    map.plain_rows = static_cast<std::uint64_t>(
        map.array.narrow_sign == 0 ? map.rows : lesser(map.rows, map.array.narrow_sign));
    map.indexed_rank = lookup.axis_count;
    for (int i = 0; i < map.indexed_rank; ++i) {
      const bool is_inner = i + 1 < map.indexed_rank;
      (is_inner ? map.inner[i] : map.outermost) =
          indexed_axis(form, lookup.axes[map.indexed_rank - 1 - i], is_inner);
    }
    // An index is prefetched as far ahead as the GPU moves while it waits for memory.
    constexpr int bytes_ahead = 12 << 20;
    const int e = work_.axis_with(axis_role::entry);
    const std::int64_t entries = e < 0 ? 0 : work_.axes[e].extent * work_.axes[e].array_stride;
    const std::int64_t ahead =
        e < 0 ? 0
              : bytes_ahead / (work_.weight(e) * (work_.dense_bytes + work_.mapped_bytes)) *
                    work_.axes[e].array_stride;
    map.prefetch_ahead = to_int(ahead < entries ? ahead : 0);
    map.prefetch_end = ahead > 0 && ahead < entries ? to_int(entries - ahead) : INT32_MIN;
  }

  void write_parts(index_map& map, int /*join*/, const std::int64_t* /*starts*/) {
    write_lookup(map);
    write_indexed_axes(map, work_.call.indexed());
  }

  void write_parts(index_pair_map& map, int /*join*/, const std::int64_t* /*starts*/) {
    const lookup_desc& lookup = work_.call.lookup;
    write_lookup(map);
    map.entry_strides[0] = lookup.array.form.strides[0];
    map.entry_strides[1] = lookup.second.form.strides[0];
    map.array.data = work_.run.arrays[0] + work_.array * map.entry_strides[0];
    write_indexed_axes(map, work_.call.indexed());
    map.destination.mode = border_mode::constant;
    map.destination.item = no_digit;
    map.destination.array =
        array_at(work_.run.arrays[1] + work_.array * map.entry_strides[1], lookup.second);
    write_indexed_axes(map.destination, work_.call.whole.form);
  }

  void write_parts(page_map& map, int /*join*/, const std::int64_t* /*starts*/) {
    const lookup_desc& lookup = work_.call.lookup;
    const geometry& cache = work_.call.indexed();
    const geometry& table = lookup.second.form;
    write_lookup(map);
    map.array.data = work_.run.arrays[0];
    map.offset_stride = lookup.array.form.strides[0];
    map.table = array_at(work_.run.arrays[1], lookup.second);
    map.table_strides[0] = table.strides[0];
    map.table_strides[1] = table.strides[1];
    map.table_width = table.shape[1];
    map.pages = cache.size == 0 ? 0 : cache.shape[lookup.axes[0]];
    map.fills_gaps = lookup.fills_gaps;
    map.first_row = to_int(work_.array);
    map.rows = to_int(work_.call.whole.form.shape[lookup.first_dense_axis()]);
    map.sequences = to_int(table.shape[0]);
    map.page = indexed_axis(cache, lookup.axes[0], false);
    map.slot = indexed_axis(cache, lookup.axes[1], true);
  }

  void write_parts(sequence_map& map, int /*join*/, const std::int64_t* /*starts*/) {
    write_lookup(map);
    map.rows = work_.call.indexed().shape[0];
    map.row_stride = work_.call.indexed().strides[0];
    map.entry_stride = work_.call.lookup.array.form.strides[0];
    map.padded_length = work_.call.dense().shape[1];
  }

  void write_parts(crop_map& map, int /*join*/, const std::int64_t* /*starts*/) {
    write_lookup(map);
    map.entry_stride = work_.call.lookup.array.form.strides[0];
  }

  job_geometry<Map>& made_;
  const job& work_;
  column_table table_;
};

}  // namespace hipblit::detail
