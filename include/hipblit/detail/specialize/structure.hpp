#pragma once

// A launch's structure: its body's type, with run-time formats settled, and the values of its
// `structural` arguments. Launches that have the same can share a specialised kernel. What follows
// from a job's outermost extent is left out, so that one kernel serves every size of batch.

#include <bitset>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hipblit/detail/device/specialized.hpp"
#include "hipblit/detail/specialize/device_source.hpp"

namespace hipblit::detail {

template <class Body>
inline constexpr bool can_specialize = false;
template <class Map, class Op, int Lanes, int Count, int Jobs>
inline constexpr bool can_specialize<elementwise_kernel<Map, Op, Lanes, Count, Jobs>> = true;
template <class Map, class Op, int Lanes>
inline constexpr bool can_specialize<rows_kernel<Map, Op, Lanes>> = true;
template <class Map, class Op, int Lanes>
inline constexpr bool can_specialize<tiled_kernel<Map, Op, Lanes>> = true;

/// Whether a launch was planned for no more vectors than its precompiled kernel has.
template <class Body>
bool has_general_kernel(const Body& /*body*/) {
  return true;
}
template <class Map, class Op, int Lanes, int Count, int Jobs>
bool has_general_kernel(const elementwise_kernel<Map, Op, Lanes, Count, Jobs>& body) {
  return body.planned_count <= Count;
}
template <class Map, class Op, int Lanes>
bool has_general_kernel(const rows_kernel<Map, Op, Lanes>& body) {
  return body.planned_count <= row_thread_vectors;
}

/// Spells a structure out for `Sink`, which takes `text(piece)`, `number(n)` of a type,
/// `define(name)`, and then that member's `value(n)`, `word(index, bits)` or `unknown()`.
template <class Sink>
class structure_walk : public Sink {
 public:
  template <class Body>
  structure_walk(const Body& body, bool streaming) : body_(address_of(&body)) {
    add(body);
    this->define("arguments_streaming"), this->value(streaming);
  }

  /// For the `list_` functions of device_source.hpp.
  template <class T>
  void constant(const char* name, const T& member) {
    if (array_ == 0) this->define(name);
    list_numbers(member);
  }
  template <class T, std::size_t Count>
  void constant(const char* name, const T (&members)[Count]) {
    list_array(name, members, Count, [&](const T& each) { list_numbers(each); });
  }

 private:
  template <class Map, class Op, int Lanes, int Count, int Jobs>
  void add(const elementwise_kernel<Map, Op, Lanes, Count, Jobs>& body) {
    named("elementwise_kernel", body.jobs[0].geometry.map, body.op, Lanes, body.planned_count,
          Jobs);
    list_elementwise_kernel(*this, body);
    for (const job_arguments<Map>& job : body.jobs) list_job(job, body);
  }
  template <class Map, class Op, int Lanes>
  void add(const rows_kernel<Map, Op, Lanes>& body) {
    named("rows_kernel", body.job.geometry.map, body.op, Lanes, body.planned_count);
    if (body.row.axes == body.job.geometry.rank) {
      leave_out(body.row.threads, body.row.length, body.row.part_starts);
      if constexpr (Map::is_list)
        leave_out(body.job.geometry.map.parts.join, body.job.geometry.map.parts.starts);
    }
    list_row_layout(*this, body.row);
    list_job(body.job, body);
  }
  template <class Map, class Op, int Lanes>
  void add(const tiled_kernel<Map, Op, Lanes>& body) {
    named("tiled_kernel", body.job.geometry.map, body.op, Lanes);
    const auto& tile = body.tile;
    const auto* outermost = tile.axes;
    for (const auto* own = tile.axes; own < tile.axes + tile.rank; ++own)
      outermost = own->job_weight > outermost->job_weight ? own : outermost;
    leave_out(outermost->tiles, outermost->extent, outermost->last_window,
              outermost->source_extent);
    list_tile_layout(*this, tile);
    list_tile_rounds(*this, tile.rounds);
    list_shared_padding(*this, tile.padded);
    list_array("tile_layout_axes", tile.axes, tile.rank,
               [&](const auto& each) { list_tile_axis(*this, each); });
    list_array("tile_layout_stacked", tile.stacked, tile.stacked_rank,
               [&](const auto& each) { list_stacked_axis(*this, each); });
    list_array("tile_layout_levels", tile.levels, 2,
               [&](const auto& each) { list_pick_level(*this, each); });
    list_job(body.job, body);
  }

  template <class First, class... Rest>
  void named(const char* name, const First& first, const Rest&... rest) {
    this->text(name), this->text("<"), add(first);
    ((this->text(","), add(rest)), ...);
    this->text(">");
  }
  void add(int n) { this->number(n); }

  void add(const one_part& /*parts*/) { this->text("one_part"); }
  template <int Words>
  void add(const part_table<Words>& /*parts*/) {
    named("part_table", Words);
  }
  template <class Parts>
  void add(const view_map<Parts>& map) {
    named("view_map", map.parts);
  }
  void add(const index_map& /*map*/) { this->text("index_map"); }
  void add(const index_pair_map& /*map*/) { this->text("index_pair_map"); }
  void add(const sequence_map& /*map*/) { this->text("sequence_map"); }
  void add(const crop_map& /*map*/) { this->text("crop_map"); }
  void add(const page_map& /*map*/) { this->text("page_map"); }

  template <int Least, int Most>
  void add(const verbatim<Least, Most>& op) {
    named("verbatim", Least, Most);
    list_sized_lanes(*this, op.to);
  }
  template <int Bytes>
  void add(const transposing<Bytes>& op) {
    named("transposing", Bytes);
    list_sized_lanes(*this, op.to);
  }
  template <int Least, int Most>
  void add(const requantizing_op<Least, Most>& op) {
    named("requantizing_op", Least, Most);
    list_requantizing_op(*this, op);
    list_sized_lanes(*this, op.to);
  }
  template <class To, class From>
  void add(const conversion_op<To, From>& op, const char* name = "conversion_op") {
    named(name, op.to, op.from);
    list_conversion_steps(*this, op.steps);
    list_conversion_rules(*this, op.steps.rules);
  }
  template <class To, class From>
  void add(const paired_op<To, From>& op) {
    add(op.elements, "paired_op");
    list_paired_op(*this, op);
  }

  void add(dtype type) { this->text("dtype("), add(to_int(type)), this->text(")"); }
  void add(const number_format& format) { named("settled_format", format.type); }
  template <dtype Type>
  void add(const fixed_format<Type>& /*format*/) {
    named("fixed_format", Type);
  }

  template <class Map, class Body>
  void list_job(const job_arguments<Map>& job, const Body& body) {
    const job_geometry<Map>& geometry = job.geometry;
    const auto& repeat = geometry.repeat;
    const int last = geometry.rank - 1;
    if (last >= 0) leave_out(geometry.axes[last].extent.value);
    if (repeat.axis == last) leave_out(repeat.extent, repeat.dense_shift);
    if (repeat.axis == last && repeat.group_mask == 0) leave_out(repeat.spacing);
    list_job_geometry(*this, geometry);
    list_repeated_axis(*this, repeat);
    list_array("job_geometry_axes", geometry.axes, geometry.rank,
               [&](const auto& each) { list_axis(*this, each); });
    list_border_constant(*this, body.constant);
    if constexpr (decltype(body.op)::converts) list_operand_arrays(*this, job.operands);

    // A map has windows only for its mapped axes.
    const auto list_windows = [&](const char* name, const auto* windows, auto list) {
      list_array(name, windows, geometry.rank, [&](const auto& each) {
        const auto a = &each - windows;
        if ((a == repeat.axis ? repeat.is_mapped | geometry.axes[a].is_mapped
                              : geometry.axes[a].is_mapped) != 0)
          list(each, a == last);
      });
    };
    const Map& map = geometry.map;
    if constexpr (is_same<Map, single_map> || Map::is_list) {
      list_view_map(*this, map);
      list_windows("view_map_axes", map.axes, [&](const auto& each, bool is_outermost) {
        if (is_outermost) leave_out(each.before, each.extent);
        list_view_axis(*this, each);
      });
    } else {
      list_lookup(map);
    }
    if constexpr (is_same<Map, crop_map>) {
      list_windows("crop_map_axes", map.axes, [&](const auto& each, bool /*is_outermost*/) {
        list_cropped_axis(*this, each);
      });
    }
    if constexpr (Map::is_list) {
      const bool joins_outermost = map.parts.join.extent.value == 0;
      if (joins_outermost) leave_out(map.parts.join.weight, map.parts.starts);
      list_part_table(*this, map.parts);
    }
  }

  template <class Map>
  void list_lookup(const Map& map) {
    list_lookup_map(*this, map);
    list_index_array(*this, map.array);
    if constexpr (std::is_base_of_v<index_map, Map>) {
      list_index_map(*this, map);
      list_array("index_map_inner", map.inner, map.indexed_rank - 1,
                 [&](const auto& each) { list_numbers(each); });
    }
    if constexpr (is_same<Map, index_pair_map>)
      list_index_pair_map(*this, map), list_lookup(map.destination);
    if constexpr (is_same<Map, page_map>)
      list_page_map(*this, map), list_index_array(*this, map.table);
    if constexpr (is_same<Map, sequence_map>) list_sequence_map(*this, map);
    if constexpr (is_same<Map, crop_map>) list_crop_map(*this, map);
  }

  /// `list(element)` lists each of the first so many. An array within an element is part of it.
  template <class T, class List>
  void list_array(const char* name, const T* elements, int count, List list) {
    const address outer = array_;
    if (outer == 0) this->define(name), array_ = address_of(elements);
    for (int i = 0; i < count; ++i) list(elements[i]);
    array_ = outer;
  }

  // The numbers of a member, in the order of its declaration.
  template <class... Members>
  void list_all(const Members&... members) {
    (list_numbers(members), ...);
  }
  void list_numbers(const divider& own) { list_all(own.value, own.multiplier, own.shift); }
  void list_numbers(const small_divider& own) { list_all(own.value, own.multiplier); }
  void list_numbers(const digit& own) { list_all(own.weight, own.extent); }
  template <class Column>
  void list_numbers(const part_divider<Column>& own) {
    list_all(own.value, own.multiplier);
  }
  void list_numbers(const index_map::indexed_axis& own) {
    list_all(own.stride, own.extent, own.operand_stride[scale_operand],
             own.operand_stride[zero_operand]);
  }
  /// Its place in the table depends on whether the parts' addresses are evenly spaced.
  void list_numbers(const list_column& own) {
    if (own.step == list_column::listed) leave_out(own.value);
    list_all(own.value, own.step);
  }
  template <class Number>
  void list_numbers(const Number& own) {
    const address at = address_of(&own);
    if (is_left_out_[word_at(at)]) return this->unknown(array_ != 0);
    const auto number = static_cast<std::int64_t>(own);
    if (array_ == 0) return this->value(number);
    this->word((at - array_) / 4, static_cast<std::uint32_t>(number));
    if (sizeof own == 8)
      this->word((at - array_) / 4 + 1, static_cast<std::uint32_t>(number >> 32));
  }

  /// These stay arguments.
  template <class... Members>
  void leave_out(const Members&... members) {
    const auto leave = [&](address at, address bytes) {
      for (address i = 0; i < bytes; i += 4) is_left_out_[word_at(at + i)] = true;
    };
    (leave(address_of(&members), sizeof members), ...);
  }

  [[nodiscard]] std::size_t word_at(address at) const {
    return static_cast<std::size_t>(at - body_) / 4;
  }

  address body_;
  address array_ = 0;  ///< that is being listed
  std::bitset<max_argument_bytes / 4> is_left_out_;
};

/// A structure's numbers, as a key. With the body's type they say all that its text does.
class structure_key {
 public:
  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(numbers_), count_ * sizeof numbers_[0]};
  }

  static void text(const char* /*piece*/) {}
  static void define(const char* /*name*/) {}
  void number(std::int64_t n) { numbers_[count_++] = n; }
  void value(std::int64_t n) { number(n); }
  void word(address /*index*/, std::uint32_t bits) { number(bits); }
  void unknown(bool /*is_in_array*/) { number(INT64_MIN); }

 private:
  /// Over half of the words of the largest arguments are never listed.
  std::int64_t numbers_[max_argument_bytes / 4];
  std::size_t count_ = 0;
};

/// A structure as source text.
class structure_text {
 public:
  /// Of its kernel, whose arguments have so many bytes.
  [[nodiscard]] std::string source(std::size_t argument_bytes) const {
    std::string all = "#define HIPBLIT_SPECIALIZED " + body_ + "\n#define HIPBLIT_ARGUMENT_BYTES " +
                      std::to_string(argument_bytes) + "\n";
    // A body may hold two of a struct. A member in which they differ stays an argument.
    std::map<std::string, std::string> agreed;
    for (const definition& own : definitions_) {
      std::string& numbers = agreed.emplace(own.name, own.numbers).first->second;
      if (!own.is_known || numbers != own.numbers) numbers.clear();
    }
    for (const auto& [name, numbers] : agreed) {
      if (!numbers.empty())
        all.append("#define HIPBLIT_" + name + " ").append(numbers, 1).append("\n");
    }
    for (const char* piece : device_source) all += piece;
    return all;
  }

  void text(const char* piece) { body_ += piece; }
  void number(int n) { body_ += std::to_string(n); }
  void define(const char* name) { definitions_.push_back({name, {}}); }
  void value(std::int64_t n) { definitions_.back().numbers += "," + std::to_string(n); }
  void word(address index, std::uint32_t bits) { value(index << 32 | bits); }
  void unknown(bool is_in_array) { definitions_.back().is_known &= is_in_array; }

 private:
  struct definition {
    std::string name, numbers;
    bool is_known = true;
  };

  std::string body_;
  std::vector<definition> definitions_;
};

}  // namespace hipblit::detail
