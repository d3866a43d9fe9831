#pragma once

// One random call of those that a quantised, paged cache takes, checked against the reference. Its
// types are known at run time, and include pairs of 4-bit floats and scales that are computed.

#include <functional>
#include <optional>

#include "tests/support/random_operands.hpp"

namespace test {

template <class Place, class On>
class random_cache : random_operands<Place> {
  using base = random_operands<Place>;
  using base::between, base::element, base::index_below, base::layout_of, base::one_in, base::pick,
      base::shape_of, base::up_to;

 public:
  random_cache(std::uint64_t seed, On where, watcher<Place>& told) : base(seed, told), on_(where) {}

  void run() {
    const std::int64_t operation = between(0, 9);
    draw_types(operation < 4, operation > 5);
    switch (operation) {
      case 0:
      case 1: convert(); break;
      case 2: scatter(1); break;
      case 3: scatter(2); break;
      case 4: pad(); break;
      case 5: join(one_in(2)); break;
      case 6:
      case 7: copy_indexed(); break;
      default: gather_pages();
    }
    base::finish();
  }

 private:
  static constexpr std::int64_t longest_group = 65536;  ///< that the manual allows

  enum class way { moves, converts, computes };
  using axis_list = std::vector<std::size_t>;

  /// A tensor whose `shape` counts numbers, of which a byte may hold two.
  struct numbers {
    tensor<Place>& held;
    number_type type;
    ints shape;

    [[nodiscard]] hb::view<void> view() const { return view_as(held, type); }
    [[nodiscard]] std::int64_t offset_of(ints index) const {
      if (type.is_paired) index.back() /= 2;
      return held.form.offset_of(index);
    }
    /// The bits of one number, in the low bits.
    [[nodiscard]] std::uint64_t bits_in(const std::vector<u8>& bytes, const ints& index) const {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes.data() + offset_of(index), static_cast<std::size_t>(type.bytes));
      return type.is_paired ? bits >> 4 * (index.back() % 2) & 15 : bits;
    }
  };

  /// One source on its way to one destination.
  struct transfer {
    numbers dst, src;
    conversion_spec spec;
    hb::conversion how;
    tensor<Place>* computed = nullptr;
    std::vector<u8> found = {};
  };

  void draw_types(bool may_compute, bool may_move) {
    base::aligned = base::has_narrow_scales = true;
    way_ = may_compute && !one_in(3) ? way::computes
                                     : (may_move && one_in(2) ? way::moves : way::converts);
    const bool is_paired = way_ != way::moves && (one_in(2) || !(may_compute || may_move));
    to_ = is_paired ? e2m1 : number_types[pick({1, 13, 13, 14, 15, 16})];
    from_ = number_types[between(9, 11)];
    if (way_ == way::converts && one_in(2)) std::swap(to_, from_);
    if (way_ == way::moves) to_ = from_ = base::any_type();
    if (way_ == way::converts && !is_paired && one_in(4)) to_ = type_of<float>(), from_ = e8m0;
    is_packed_ = one_in(2);
    scale_type_ = one_in(2) ? e8m0 : type_of<float>();
    rule_ = static_cast<int>(between(scale_type_.bytes == 1 ? 1 : 0, 3));
    index_type_ = number_types[pick({5, 7, between(1, 8)})];
  }

  /// The last axis often has whole vectors, and now and then more than a block can hold.
  ints shape_with(std::int64_t least_outer_rank) {
    const std::int64_t most = one_in(12) ? 40000 : 1200;
    std::int64_t length = one_in(3) ? up_to(most) : pick({8, 16, 16, 32}) * up_to(most / 16);
    length = std::min(length, longest_group);
    if (to_.is_paired || from_.is_paired) length += length % 2;
    element = length;
    ints shape = shape_of(least_outer_rank, least_outer_rank + 2, 24000);
    shape.push_back(length);
    return shape;
  }

  window layout_for(const number_type& type, ints shape, bool is_source) {
    if (type.is_paired) shape.back() /= 2;
    element = type.bytes;
    return is_packed_ && !one_in(6) ? packed(element, shape) : layout_of(shape, is_source);
  }
  numbers destination(const ints& shape) {
    return {base::destination(layout_for(to_, shape, false)), to_, shape};
  }

  /// Floats are near each other in size, have few digits so that many are ties, and are now and
  /// then anything at all.
  numbers source(const ints& shape) {
    tensor<Place>& held = base::source(layout_for(from_, shape, true));
    const int top = 2 * from_.bias, bytes = from_.bytes;
    const std::int64_t highest = one_in(3) ? between(0, top) : from_.bias + between(-4, 9);
    const std::int64_t dropped = between(0, from_.fraction_bits), odd = pick({30, 3000, 300000});
    for (auto at = held.expected.begin();
         from_.kind == 'f' && bytes > 1 && bytes < 8 && at != held.expected.end(); at += bytes) {
      std::int64_t bits = between(0, (1 << from_.fraction_bits) - 1) >> dropped << dropped |
                          std::max<std::int64_t>(highest - up_to(12) + 1, 0) << from_.fraction_bits;
      if (one_in(odd)) bits = one_in(2) ? std::int64_t{top + 1} << from_.fraction_bits : -1;
      if (one_in(8) || dropped == 1) bits = 0;
      bits |= between(0, 1) << (8 * bytes - 1);
      std::memcpy(&*at, &bits, static_cast<std::size_t>(bytes));
    }
    held.memory.write(held.expected);
    return {held, from_, shape};
  }

  transfer transfer_of(const numbers& dst, const numbers& src, const ints& operands_shape) {
    transfer made{dst, src, {to_, from_}, {}};
    if (way_ == way::converts)
      made.how = base::conversion_of(made.spec, {}, operands_shape, mode::constant);
    if (way_ != way::computes) return made;
    ints shape = dst.shape;
    shape.back() = 1;
    made.computed = &base::destination(layout_for(scale_type_, shape, false));
    window spread = made.computed->form;
    spread.strides.back() = 0;
    made.spec.on_device = device_step::quantizes;
    made.spec.scale_type = scale_type_;
    made.spec.operands[0] = {made.computed->expected.data(), spread};
    const hb::view<void> scales = view_as(*made.computed, scale_type_);
    made.how = rule_ > 2
                   ? made.how.quantizing_dynamically(scales)
                   : made.how.quantizing_dynamically(scales, static_cast<hb::scale_rule>(rule_));
    return made;
  }

  /// `call(conversion or nothing)`
  template <class Call>
  void run_either(const transfer& own, Call call) {
    REQUIRE_OK(way_ == way::moves ? call() : call(own.how));
  }

  void expect_scale(transfer& own, const ints& to, ints from) {
    std::vector<real> group;
    for (from.back() = 0; from.back() < own.src.shape.back(); ++from.back())
      group.push_back(from_.decode(own.src.held.expected.data() + own.src.offset_of(from)));
    const int rule = rule_ < 3 ? rule_ : (scale_type_.bytes == 1 ? 1 : 0);
    const float scale = reference_scale(group, to_, rule);
    const std::int64_t at = own.computed->form.offset_of(to);
    u8* bytes = own.computed->expected.data() + at;
    if (scale_type_.bytes == 4) std::memcpy(bytes, &scale, sizeof scale);
    if (scale_type_.bytes == 1)
      *bytes = static_cast<u8>(std::isnan(scale) ? 255 : 127 + std::ilogb(scale));
    std::fill_n(own.computed->writes.begin() + at, scale_type_.bytes, 1);
  }

  /// That index `to` of the destination got index `from` of the source, or if there is none the
  /// constant. `among` is the source's index among the operands, if that differs.
  void expect(transfer& own, const ints& to, const std::optional<ints>& from,
              const ints* among = nullptr) {
    const std::int64_t at = own.dst.offset_of(to);
    if (way_ == way::moves)
      return own.dst.held.expect_element(own.src.held, {}, at, from ? own.src.offset_of(*from) : -1,
                                         0);
    if (own.found.empty()) own.found = own.dst.held.memory.read();
    if (own.computed != nullptr && from && to.back() == 0) expect_scale(own, to, *from);

    const std::uint64_t given = from ? own.src.bits_in(own.src.held.expected, *from) : 0;
    const std::uint64_t bits = own.dst.bits_in(own.found, to);
    const ints index =
        own.computed != nullptr ? to : (among != nullptr ? *among : from.value_or(ints()));
    const real wanted = own.spec.result(from ? &given : nullptr, 0, own.spec.operands_at(index));
    if (!same_value(to_.decode(&bits), wanted)) {
      FAIL("dtype " << static_cast<int>(from_.name) << " to " << static_cast<int>(to_.name) << ": "
                    << from_.decode(&given) << " gave " << to_.decode(&bits) << ", not " << wanted);
    }
    std::copy_n(own.found.begin() + at, to_.bytes, own.dst.held.expected.begin() + at);
    std::fill_n(own.dst.held.writes.begin() + at, to_.bytes, 1);
  }

  void convert() {
    const ints shape = shape_with(0);
    transfer own = transfer_of(destination(shape), source(shape), shape);
    REQUIRE_OK(hb::convert(own.dst.view(), own.src.view(), own.how, on_));
    for_each_index(shape, [&](const ints& index) { expect(own, index, index); });
  }

  void pad() {
    const ints shape = shape_with(1);
    ints before(shape.size()), after(shape.size());
    const std::size_t k = index_below(shape.size() - 1);
    before[k] = between(0, 3), after[k] = between(0, 3);
    const mode how = packed(1, shape).size() == 0 ? mode::constant : base::any_mode();
    transfer own = transfer_of(destination(padded(shape, before, after)), source(shape), shape);
    own.spec.has_constant = how == mode::constant;
    if ((own.spec.constant_after ? to_ : from_).is_paired) own.spec.constant = 0;
    REQUIRE_OK(hb::convert_pad(own.dst.view(), own.src.view(), before, after, own.spec.border(how),
                               own.how, on_));
    for_each_index(own.dst.shape, [&](const ints& index) {
      const ints from = source_index(index, shape, before, how);
      expect(own, index, from[k] < 0 ? std::nullopt : std::optional(from));
    });
  }

  void join(bool splits) {
    ints shape = shape_with(0), whole_shape = shape;
    const std::size_t k = index_below(shape.size());
    ints extents(static_cast<std::size_t>(between(1, 4)));
    for (std::int64_t& extent : extents) extent = 2 * between(0, shape[k] / 4 + 1);
    whole_shape[k] = std::accumulate(extents.begin(), extents.end(), std::int64_t{0});
    const numbers whole = splits ? source(whole_shape) : destination(whole_shape);
    const transfer shared = transfer_of(whole, whole, whole_shape);

    std::vector<transfer> parts;
    std::vector<hb::view<void>> views;
    for (const std::int64_t extent : extents) {
      shape[k] = extent;
      const numbers part = splits ? destination(shape) : source(shape);
      parts.push_back({splits ? part : whole, splits ? whole : part, shared.spec, {}});
      views.push_back(part.view());
    }
    const auto axis = static_cast<int>(k);
    REQUIRE_OK(splits ? hb::split(views, whole.view(), axis, shared.how, on_)
                      : hb::concat(whole.view(), views, axis, shared.how, on_));
    std::int64_t start = 0;
    for (transfer& own : parts) {
      shape = (splits ? own.dst : own.src).shape;
      for_each_index(shape, [&](const ints& index) {
        ints in_whole = index;
        in_whole[k] += start;
        expect(own, splits ? index : in_whole, splits ? in_whole : index, &in_whole);
      });
      start += shape[k];
    }
  }

  /// So many different axes. The last is among them only if nothing keeps it whole.
  axis_list axes_of(const ints& shape, std::size_t count) {
    const bool keeps_last = way_ == way::computes || to_.is_paired || from_.is_paired || !one_in(4);
    axis_list axes(shape.size() - (keeps_last ? 1 : 0));
    std::iota(axes.begin(), axes.end(), 0);
    if (one_in(2)) base::shuffle(axes);
    axes.resize(count);
    return axes;
  }
  static std::int64_t rows_of(const ints& shape, const axis_list& axes) {
    std::int64_t rows = 1;
    for (const std::size_t k : axes) rows *= shape[k];
    return rows;
  }

  /// `shape` without `axes`, and with `count` at `place`.
  static ints selected(const ints& shape, const axis_list& axes, std::size_t place,
                       std::int64_t count) {
    ints rest;
    for (std::size_t k = 0; k < shape.size(); ++k) {
      if (std::count(axes.begin(), axes.end(), k) == 0) rest.push_back(shape[k]);
    }
    rest.insert(rest.begin() + static_cast<std::ptrdiff_t>(place), count);
    return rest;
  }
  /// The inverse for an index: `row` counts through `axes`.
  static ints unselected(ints index, std::size_t place, const ints& shape, const axis_list& axes,
                         std::int64_t row) {
    index.erase(index.begin() + static_cast<std::ptrdiff_t>(place));
    ints whole(shape.size(), -1);
    for (auto k = axes.rbegin(); k != axes.rend(); row /= shape[*k++]) whole[*k] = row % shape[*k];
    auto next = index.begin();
    for (std::int64_t& i : whole) i = i < 0 ? *next++ : i;
    return whole;
  }
  static std::size_t place_of(const axis_list& axes) {
    return axes[0] - static_cast<std::size_t>(std::count_if(
                         axes.begin(), axes.end(), [&](std::size_t k) { return k < axes[0]; }));
  }

  /// What an array of the indices' type would hold for it, or 2^62 for more than that.
  [[nodiscard]] std::int64_t as_held(std::int64_t value) const {
    return static_cast<std::int64_t>(std::min<real>(index_type_.decode(&value), 0x1p62));
  }
  /// Different ones. Some are out of range, and those are -1 here.
  ints rows_among(std::int64_t rows, std::int64_t count) {
    ints all(static_cast<std::size_t>(std::max(rows, count)));
    std::iota(all.begin(), all.end(), 0);
    base::shuffle(all);
    all.resize(static_cast<std::size_t>(count));
    for (std::int64_t& row : all) row = row >= rows || as_held(row) != row || one_in(8) ? -1 : row;
    return all;
  }
  /// Gives each -1 some value that is not one of so many `rows`.
  hb::view<const void> indices_of(const ints& shape, ints values, std::int64_t rows) {
    for (std::int64_t& value : values) {
      while (value < 0 && (value = pick({-1, rows, -rows, INT64_MIN, INT64_MAX >> between(0, 40)}),
                           as_held(value) >= 0 && as_held(value) < rows))
        value = -1;
    }
    return base::integers(index_type_, shape, values);
  }
  /// An unsigned type needs a value that is out of range.
  void widen_indices_for(std::int64_t rows) {
    if (rows > 120 && index_type_.bytes < 4) index_type_ = type_of<int>();
  }

  void scatter(std::size_t halves) {
    const ints first = shape_with(between(1, 2));
    axis_list axes = axes_of(first, first.size() > 2 && one_in(2) ? 2 : 1);
    const std::int64_t rows = rows_of(first, axes), count = between(0, rows + 2);
    widen_indices_for(rows);
    const ints slots = rows_among(rows, count);
    const hb::view<const void> indices = indices_of({count}, slots, rows);
    std::vector<transfer> all;
    for (ints shape = first; all.size() < halves;) {
      const ints dense = selected(shape, axes, place_of(axes), count);
      all.push_back(transfer_of(destination(shape), source(dense), dense));
      if (one_in(2) && std::count(axes.begin(), axes.end(), shape.size() - 1) == 0)
        shape.back() =
            std::min(16 * up_to(std::max<std::int64_t>(shape.back() / 8, 1)), longest_group);
    }
    const hb::axes along(axes);
    const transfer &one = all[0], &other = all.back();
    REQUIRE_OK(halves == 1
                   ? hb::scatter(one.dst.view(), one.src.view(), indices, along, one.how, on_)
                   : hb::scatter_pair({one.dst.view(), other.dst.view()},
                                      {one.src.view(), other.src.view()}, indices, along,
                                      {one.how, other.how}, on_));
    for (transfer& own : all) {
      for_each_index(own.src.shape, [&](const ints& index) {
        const std::int64_t row = slots[static_cast<std::size_t>(index[place_of(axes)])];
        if (row >= 0)
          expect(own, unselected(index, place_of(axes), own.dst.shape, axes, row), index);
      });
    }
  }

  void copy_indexed() {
    const ints src_shape = shape_with(between(1, 2));
    const axis_list axes = axes_of(src_shape, src_shape.size() > 2 && one_in(3) ? 2 : 1);
    const bool is_one_view = way_ == way::moves && one_in(3);
    ints dst_shape = src_shape;
    if (!is_one_view) dst_shape[axes[0]] = between(0, 2 * src_shape[axes[0]] + 1);
    const std::int64_t src_rows = rows_of(src_shape, axes), dst_rows = rows_of(dst_shape, axes);
    const std::int64_t count = between(0, dst_rows + 2);
    widen_indices_for(std::max(src_rows, dst_rows));
    const ints to = rows_among(dst_rows, count);
    ints from(to.size());
    for (std::int64_t& row : from) {
      row = between(-1, src_rows - 1);
      if (is_one_view && std::count(to.begin(), to.end(), row) > 0) row = -1;
    }

    const numbers dst = destination(dst_shape);
    if (is_one_view) base::watching.reads(dst.held, dst.held.form);
    transfer own = transfer_of(dst, is_one_view ? dst : source(src_shape), src_shape);
    const hb::view<const void> dst_indices = indices_of({count}, to, dst_rows);
    if (one_in(2)) index_type_ = type_of<std::int64_t>();
    const hb::view<const void> src_indices = indices_of({count}, from, src_rows);
    run_either(own, [&](const auto&... how) {
      return hb::copy_indexed(own.dst.view(), own.src.view(), dst_indices, src_indices,
                              hb::axes(axes), how..., on_);
    });
    for_each_index(selected(src_shape, axes, 0, count), [&](const ints& index) {
      const auto i = static_cast<std::size_t>(index[0]);
      if (to[i] >= 0 && from[i] >= 0)
        expect(own, unselected(index, 0, dst_shape, axes, to[i]),
               unselected(index, 0, src_shape, axes, from[i]));
    });
  }

  /// They may fall or be out of range, but no two sequences share a row.
  ints offsets_of(std::int64_t sequences, std::int64_t longest, std::int64_t& rows) {
    ints offsets = {one_in(4) ? between(-2, 3) : 0};
    for (std::int64_t s = 0; s < sequences; ++s)
      offsets.push_back(offsets.back() + between(0, longest));
    rows = std::max<std::int64_t>(offsets.back() + (one_in(2) ? 0 : between(-3, 6)), 0);
    const auto cut = offsets.begin() + between(0, sequences);
    if (one_in(4))
      std::fill(cut, offsets.end(), one_in(2) ? 0 : INT32_MAX);
    else if (one_in(4))
      std::rotate(offsets.begin(), cut, offsets.end());
    if (index_type_.kind == 'u' || index_type_.bytes < 4)
      for (std::int64_t& offset : offsets) offset = std::clamp<std::int64_t>(offset, 0, 127);
    return offsets;
  }

  void gather_pages() {
    const ints cache = shape_with(2);
    const axis_list axes = axes_of(cache, 2);
    const std::int64_t pages = cache[axes[0]], slots = cache[axes[1]];
    const std::int64_t row_size = packed(1, selected(cache, axes, 0, 1)).size();
    const std::int64_t sequences =
        one_in(20) ? 0 : up_to(std::min<std::int64_t>(2 + 20000 / (row_size + 1), 150));
    const std::int64_t longest =
        up_to(std::min(2 + 40000 / (row_size * sequences + 1), 4 * slots + 2));
    const std::int64_t width = between(0, longest / std::max<std::int64_t>(slots, 1) + 2);
    widen_indices_for(pages);
    std::int64_t rows = 0;
    const ints offsets = offsets_of(sequences, longest, rows);
    ints table(static_cast<std::size_t>(sequences * width));
    for (std::int64_t& page : table) page = between(-1, pages - 1);

    transfer own = transfer_of(destination(selected(cache, axes, 0, rows)), source(cache), cache);
    own.spec.constant = 0, own.spec.constant_after = true;
    const hb::view<const void> ends = base::integers(index_type_, {sequences + 1}, offsets);
    const hb::view<const void> block_table = indices_of({sequences, width}, table, pages);
    run_either(own, [&](const auto&... how) {
      return hb::gather_pages(own.dst.view(), own.src.view(), block_table, ends, hb::axes(axes),
                              how..., on_);
    });
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      const std::int64_t begin = std::clamp<std::int64_t>(offsets[s], 0, rows);
      const std::int64_t length = std::max(std::min(offsets[s + 1], rows) - begin, std::int64_t{0});
      for_each_index(selected(cache, axes, 0, length), [&](ints index) {
        const std::int64_t t = std::exchange(index[0], begin + index[0]);
        const bool is_listed = slots > 0 && t / slots < width;
        const std::int64_t page =
            is_listed
                ? table[s * static_cast<std::size_t>(width) + static_cast<std::size_t>(t / slots)]
                : -1;
        expect(own, index,
               page < 0
                   ? std::nullopt
                   : std::optional(unselected(index, 0, cache, axes, page * slots + t % slots)));
      });
    }
  }

  On on_;
  way way_ = way::moves;
  number_type to_{}, from_{}, scale_type_{}, index_type_{};
  int rule_ = 0;  ///< a scale_rule, or 3 for the default
  bool is_packed_ = false;
};

}  // namespace test
