#pragma once

// A launch's structure: its body's type, with run-time formats settled, and the values of its
// `structural` arguments. Launches that have the same can share a specialised kernel.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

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

template <class Body>
const auto& first_job(const Body& body) {
  return body.job;
}
template <class Map, class Op, int Lanes, int Count, int Jobs>
const auto& first_job(const elementwise_kernel<Map, Op, Lanes, Count, Jobs>& body) {
  return body.jobs[0];
}

/// Spells a structure out for `Sink`, which takes `text(piece)`, `number(n)` and
/// `define(name, numbers...)`.
template <class Sink>
class structure_walk : public Sink {
 public:
  template <class Map, class Op, int Lanes, int Count, int Jobs>
  void add(const elementwise_kernel<Map, Op, Lanes, Count, Jobs>& body) {
    named("elementwise_kernel", body.jobs[0].geometry.map, body.op, Lanes, Count, Jobs);
    list_elementwise_kernel(*this, body);
    for (const job_arguments<Map>& job : body.jobs) list_job(job, body);
  }
  template <class Map, class Op, int Lanes>
  void add(const rows_kernel<Map, Op, Lanes>& body) {
    named("rows_kernel", body.job.geometry.map, body.op, Lanes);
    list_row_layout(*this, body.row);
    list_job(body.job, body);
  }
  template <class Map, class Op, int Lanes>
  void add(const tiled_kernel<Map, Op, Lanes>& body) {
    named("tiled_kernel", body.job.geometry.map, body.op, Lanes);
    list_tile_layout(*this, body.tile);
    list_shared_padding(*this, body.tile.padded);
    list_job(body.job, body);
  }

  // For the `list_` functions of device_source.hpp.
  template <class T>
  void constant(const char* name, T value) {
    this->define(name, {to_int(value)});
  }
  void constant(const char* name, list_column own) { this->define(name, {own.value, own.step}); }
  void constant(const char* name, const int (&own)[2]) { this->define(name, {own[0], own[1]}); }

 private:
  template <class First, class... Rest>
  void named(const char* name, const First& first, const Rest&... rest) {
    this->text(name), this->text("<"), add(first);
    ((this->text(","), add(rest)), ...);
    this->text(">");
  }
  void add(int n) { this->number(n); }

  void add(const one_part& /*parts*/) { this->text("one_part"); }
  template <int Words>
  void add(const part_table<Words>& parts) {
    named("part_table", Words);
    list_part_table(*this, parts);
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
  }

  void add(dtype type) { this->text("dtype("), add(to_int(type)), this->text(")"); }
  void add(const number_format& format) { named("settled_format", format.type); }
  template <dtype Type>
  void add(const fixed_format<Type>& /*format*/) {
    named("fixed_format", Type);
  }

  template <class Map, class Body>
  void list_job(const job_arguments<Map>& job, const Body& body) {
    list_job_geometry(*this, job.geometry);
    list_repeated_axis(*this, job.geometry.repeat);
    list_border_constant(*this, body.constant);
    if constexpr (decltype(body.op)::converts) list_operand_arrays(*this, job.operands);
    list_map(job.geometry.map);
  }

  template <class Map>
  void list_map(const Map& map) {
    if constexpr (is_same<Map, single_map> || Map::is_list) {
      list_view_map(*this, map);
    } else {
      list_lookup_map(*this, map);
      list_index_array(*this, map.array);
    }
    if constexpr (std::is_base_of_v<index_map, Map>) list_index_map(*this, map);
    if constexpr (is_same<Map, index_pair_map>) list_map(map.destination);
    if constexpr (is_same<Map, page_map>) list_index_array(*this, map.table);
  }
};

/// A structure's numbers, as a key. With the body's type they say all that its text does.
class structure_key {
 public:
  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(numbers_), count_ * sizeof(int)};
  }

  static void text(const char* /*piece*/) {}
  void number(int n) { numbers_[count_++] = n; }
  void define(const char* /*name*/, std::initializer_list<int> numbers) {
    for (const int n : numbers) number(n);
  }

 private:
  /// The longest is that of a tiled list which converts, at about 75.
  int numbers_[128];
  std::size_t count_ = 0;
};

/// A structure as source text.
class structure_text {
 public:
  /// Of its kernel, whose arguments have so many bytes.
  [[nodiscard]] std::string source(std::size_t argument_bytes) const {
    std::string all = "#define HIPBLIT_SPECIALIZED " + body_ + "\n#define HIPBLIT_ARGUMENT_BYTES " +
                      std::to_string(argument_bytes) + "\n";
    for (const auto& [name, value] : constants_) {
      if (!value.empty()) all.append("#define HIPBLIT_").append(name + " ").append(value + "\n");
    }
    for (const char* piece : device_source) all += piece;
    return all;
  }

  void text(const char* piece) { body_ += piece; }
  void number(int n) { body_ += std::to_string(n); }
  /// A body may hold two of a struct. A member in which they differ stays an argument.
  void define(const char* name, std::initializer_list<int> numbers) {
    std::string value;
    for (const int n : numbers) value += (value.empty() ? "" : ",") + std::to_string(n);
    std::string& known = constants_.emplace(name, value).first->second;
    if (known != value) known.clear();
  }

 private:
  std::string body_;
  std::map<std::string, std::string> constants_;
};

template <class Sink, class Body>
Sink structure_of(const Body& body, bool streaming) {
  structure_walk<Sink> walk;
  walk.add(body);
  walk.constant("arguments_streaming", streaming);
  return walk;
}

}  // namespace hipblit::detail
