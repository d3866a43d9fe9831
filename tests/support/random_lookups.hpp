#pragma once

// Random calls whose indices are on the device, checked against the reference.

#include <functional>

#include "tests/support/random_operands.hpp"

namespace test {

/// Calls that convert make `Src` into `Dst`. With void they all do, between any types.
template <class Place, class On, class Dst, class Src>
class random_lookups : public random_operands<Place> {
  using base = random_operands<Place>;

 public:
  random_lookups(std::uint64_t seed, On where, watcher<Place>& told)
      : base(seed, told), on(where) {}

 protected:
  using base::aligned, base::between, base::element, base::index_below, base::layout_of,
      base::one_in, base::pick, base::shape_of, base::up_to;

  void look_up() {
    draw_conversion();
    how_ = base::any_mode();
    index_type_ = number_types[one_in(2) ? 5 + 2 * between(0, 1) : between(1, 8)];
    from_end_ = one_in(3);
    const bool scatters = one_in(3);
    has_whole_vectors_ = one_in(6);
    switch (between(0, 3)) {
      case 0: return sequences(scatters);
      case 1: return crops();
      default: return take(scatters);
    }
  }

  static constexpr bool may_move = !std::is_void_v<Dst>;

  void draw_conversion() {
    converts = !may_move || one_in(3);
    if (!converts) return;
    numbers = base::template types_of<Dst, Src>();
    element = std::max(numbers.to.bytes, numbers.from.bytes);
  }

  /// These two have the elements of their side of a conversion.
  window destination_layout(const ints& shape, bool plain = false) {
    if (converts) element = numbers.to.bytes;
    return layout_of(shape, false, plain);
  }
  window source_layout(const ints& shape, bool plain = false) {
    if (converts) element = numbers.from.bytes;
    return layout_of(shape, true, plain);
  }

  On on;
  bool converts = false;
  conversion_spec numbers{};

 private:
  /// Gives the place in the indexed view for an index of the dense one, or false if there is none.
  using lookup = std::function<bool(const ints& index, ints& place)>;

  void take(bool scatters) {
    ints indexed = shape_of(1, 13, has_whole_vectors_ ? 4000 : 60000);
    std::vector<std::size_t> axes(indexed.size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    if (!one_in(3)) base::shuffle(axes);
    axes.resize(std::min<std::size_t>(one_in(3) ? index_below(3) + 1 : 1, axes.size()));
    if (has_whole_vectors_) indexed.push_back(16);
    std::int64_t rows = 1;
    for (const std::size_t k : axes) rows *= indexed[k];
    if (rows == 0) how_ = mode::constant;
    ints shape(static_cast<std::size_t>(one_in(2) ? 1 : between(0, 3)), 1);
    if (!shape.empty()) shape[0] = one_in(30) ? 0 : (one_in(2) ? rows : up_to(2 * rows + 3));
    for (std::size_t k = 1; k < shape.size(); ++k) shape[0] /= shape[k] = up_to(shape[0] + 1);

    ints values(static_cast<std::size_t>(packed(1, shape).size()));
    std::iota(values.begin(), values.end(), -1);
    base::shuffle(values);
    for (std::int64_t& value : values) {
      const std::int64_t any = position(rows);
      if (!scatters || any < 0 || any >= rows) value = any;
    }
    for (std::int64_t& value : values)
      value -= from_end_ && value >= 0 && value < rows && one_in(2) ? rows : 0;
    const auto row_of = [&](std::int64_t entry) {
      const std::int64_t index = value_of(entry, 2 * rows * std::max<std::int64_t>(rows - 1, 1));
      return reference_index(from_end_ && index < 0 && index >= -rows ? index + rows : index, rows,
                             scatters ? mode::constant : how_);
    };
    // Where two entries name one row, the result would not be known.
    std::vector<bool> named(static_cast<std::size_t>(rows));
    for (std::size_t i = 0; scatters && i < values.size(); ++i) {
      const std::int64_t row = row_of(values[i]);
      if (row < 0) continue;
      if (named[static_cast<std::size_t>(row)]) values[i] = rows;
      if (values[i] == rows && row_of(rows) >= 0) return;  // the type has no index that is skipped
      named[static_cast<std::size_t>(row)] = true;
    }

    ints dense;
    std::ptrdiff_t first = 0;
    std::vector<std::size_t> in_dense(indexed.size());
    for (std::size_t k = 0; k < indexed.size(); ++k) {
      in_dense[k] = dense.size();
      if (k == axes[0]) first = static_cast<std::ptrdiff_t>(dense.size());
      if (k == axes[0]) dense.insert(dense.end(), shape.begin(), shape.end());
      if (std::count(axes.begin(), axes.end(), k) == 0) dense.push_back(indexed[k]);
    }

    const hb::view<const void> array = base::integers(index_type_, shape, values);
    const auto indices = from_end_ ? hb::from_end(array) : array;
    hb::axes along;
    for (const std::size_t k : axes)
      along.push_back(static_cast<int>(k) - (one_in(2) ? static_cast<int>(indexed.size()) : 0));
    const window flat = packed(1, shape);
    const lookup find = [&](const ints& index, ints& place) {
      const auto entry = std::inner_product(flat.strides.begin(), flat.strides.end(),
                                            index.begin() + first, std::int64_t{0});
      std::int64_t row = row_of(values[static_cast<std::size_t>(entry)]);
      if (row < 0) return false;
      for (std::size_t k = 0; k < place.size(); ++k)
        place[k] = in_dense[k] < index.size() ? index[in_dense[k]] : 0;
      for (auto k = axes.rbegin(); k != axes.rend(); row /= indexed[*k++])
        place[*k] = row % indexed[*k];
      return true;
    };
    const bool is_pair = scatters && !converts && one_in(2);
    check(scatters, dense, indexed, find,
          [&](const auto& dst, const auto& src, const hb::border& rule, const auto&... how) {
            if constexpr (sizeof...(how) == 0) {
              if (is_pair) return scatter_beside(dst, src, indices, along, dense, indexed, find);
            }
            return scatters ? hb::scatter(dst, src, indices, along, how..., on)
                            : hb::gather(dst, src, indices, along, rule, how..., on);
          });
  }

  /// Scatters in a pair, whose second half has the same shapes and other strides.
  template <class View, class Indices>
  hb::status scatter_beside(const View& dst, const View& src, const Indices& indices,
                            const hb::axes& along, const ints& dense, const ints& indexed,
                            const lookup& find) {
    check(true, dense, indexed, find,
          [&](const auto& other_dst, const auto& other_src, const hb::border& /*rule*/,
              const auto&... how) {
            if constexpr (sizeof...(how) == 0)
              return hb::scatter_pair({dst, other_dst}, {src, other_src}, indices, along, on);
            return hb::status(hb::errc::invalid_argument, "a pair does not convert here");
          });
    return {};
  }

  void sequences(bool packs) {
    const std::int64_t count = up_to(12) - (one_in(20) ? 1 : 0);
    const std::int64_t length = up_to(60);
    ints offsets = {one_in(4) ? position(3) : 0};
    std::int64_t rows = std::clamp<std::int64_t>(offsets[0], 0, 3);
    for (std::int64_t n = 0; n < count; ++n) offsets.push_back(rows += between(0, length + 2));
    rows = one_in(20) ? 0 : std::max<std::int64_t>(rows + between(-3, 3), 0);
    for (std::int64_t& offset : offsets) offset = one_in(8) ? position(rows) : offset;
    for (std::int64_t& offset : offsets) offset = value_of(offset, 1);
    if (packs) std::sort(offsets.begin(), offsets.end());  // so that no row is written twice

    ints indexed = shape_of(0, 14, 60000 / std::max<std::int64_t>(count * length, 1));
    if (has_whole_vectors_) indexed = {8 * up_to(8)};
    ints dense = indexed;
    indexed.insert(indexed.begin(), rows);
    dense.insert(dense.begin(), {count, length});
    const hb::view<const void> entries = base::integers(index_type_, {count + 1}, offsets);
    const auto array = from_end_ ? hb::right_aligned(entries) : entries;
    check(
        packs, dense, indexed,
        [&](const ints& index, ints& place) {
          const auto bound = [&](std::int64_t n) {
            return std::clamp<std::int64_t>(offsets[static_cast<std::size_t>(n)], 0, rows);
          };
          const std::int64_t own = bound(index[0] + 1) - bound(index[0]);
          const std::int64_t row =
              own > 0 ? reference_index(index[1] - (from_end_ ? length - own : 0), own, how_) : -1;
          place.assign(index.begin() + 1, index.end());
          place[0] = bound(index[0]) + row;
          return row >= 0;
        },
        [&](const auto& dst, const auto& src, const hb::border& rule, const auto&... how) {
          return packs ? hb::pack_sequences(dst, src, array, how..., on)
                       : hb::pad_sequences(dst, src, array, rule, how..., on);
        });
  }

  void crops() {
    const std::int64_t count = up_to(10);
    ints indexed = shape_of(1, 14, 20000);
    const bool images = one_in(2);
    if (images) indexed.push_back(between(1, 4));
    if (packed(1, indexed).size() == 0) how_ = mode::constant;
    ints dense = {count};
    for (const std::int64_t extent : indexed)
      dense.push_back(one_in(3) || dense.size() > 4 ? extent : between(1, extent + 2));
    if (images) dense.back() = indexed.back();

    ints origins;
    for_each_index({count, static_cast<std::int64_t>(indexed.size())}, [&](const ints& at) {
      const auto k = static_cast<std::size_t>(at[1]);
      const bool stays = (images && k + 1 == indexed.size()) || indexed.size() > 4;
      origins.push_back(stays && !one_in(8)
                            ? 0
                            : (one_in(2) ? position(indexed[k])
                                         : between(-2, std::abs(indexed[k] - dense[k + 1]))));
    });
    const hb::view<const void> array =
        base::integers(index_type_, {count, static_cast<std::int64_t>(indexed.size())}, origins);
    check(
        false, dense, indexed,
        [&](const ints& index, ints& place) {
          for (std::size_t k = 0; k < place.size(); ++k) {
            const std::int64_t period = 2 * indexed[k] * std::max<std::int64_t>(indexed[k] - 1, 1);
            std::int64_t origin =
                value_of(origins[static_cast<std::size_t>(index[0]) * place.size() + k], period);
            // Nearer by a whole number of every mode's period, so that the sum cannot overflow.
            if (origin > INT64_MAX / 2) origin -= (index[k + 1] + 1) * period;
            if (indexed[k] == 0) return false;
            place[k] = reference_index(origin + index[k + 1], indexed[k], how_);
            if (place[k] < 0) return false;
          }
          return true;
        },
        [&](const auto& dst, const auto& src, const hb::border& rule, const auto&... how) {
          return hb::crop_batch(dst, src, array, rule, how..., on);
        });
  }

  /// Mostly within an axis of `n`, and now and then as far off as the array's type allows.
  std::int64_t position(std::int64_t n) {
    if (!one_in(4)) return between(0, std::max<std::int64_t>(n - 1, 0));
    if (!one_in(4)) return between(-3 * n - 2, 4 * n + 2);
    const std::int64_t far =
        INT64_MAX >> (64 - 8 * index_type_.bytes) >> pick({0, 0, between(0, 31)});
    return one_in(2) ? far : -1 - far;
  }

  /// What an entry of the array holds once it has been given `entry`'s low bits. One past INT64_MAX
  /// comes nearer by a multiple of `period`.
  [[nodiscard]] std::int64_t value_of(std::int64_t entry, std::int64_t period) const {
    const real held = index_type_.decode(&entry);
    if (held < 0x1p63) return static_cast<std::int64_t>(held);
    const auto whole = static_cast<std::uint64_t>(std::max<std::int64_t>(period, 1));
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(entry) % whole +
                                     (std::uint64_t{1} << 61) / whole * whole);
  }

  /// `call(dst, src, border, conversion or nothing)` should do what `find` says.
  template <class Call>
  void check(bool scatters, const ints& dense, const ints& indexed, const lookup& find, Call call) {
    if (scatters) how_ = mode::constant;
    const auto laid = [&](const window& any) {
      return has_whole_vectors_ ? packed(any.element, any.shape) : any;
    };
    tensor<Place>& dst = base::destination(laid(destination_layout(scatters ? indexed : dense)));
    const tensor<Place>& src = base::source(laid(source_layout(scatters ? dense : indexed)));
    border_spec spec{{}, how_};
    if (converts) {
      const hb::conversion how = base::conversion_of(numbers, dense, src.form.shape, how_);
      REQUIRE_OK(call(view_as<Dst>(dst, numbers.to), view_as<Src>(src, numbers.from),
                      numbers.border(how_), how));
    } else if constexpr (may_move) {
      REQUIRE_OK(call(dst.view(), src.view(), base::border_of(spec, dense)));
    }

    converted_check<Place> converted(dst, numbers);
    ints place(indexed.size());
    for_each_index(dense, [&](const ints& index) {
      const bool found = find(index, place);
      if (scatters && !found) return;
      const std::int64_t to = dst.form.offset_of(scatters ? place : index);
      const std::int64_t at = found ? src.form.offset_of(scatters ? index : place) : -1;
      const std::int64_t channel = index.empty() ? 0 : index.back();
      converts ? converted.add(src, to, at, channel,
                               numbers.operands_at(found ? (scatters ? index : place) : ints()))
               : dst.expect_element(src, spec, to, at, channel);
    });
  }

  number_type index_type_{};
  bool from_end_ = false;
  bool has_whole_vectors_ = false;  ///< the rows are packed and aligned, as a model's are
  mode how_ = mode::constant;
};

}  // namespace test
