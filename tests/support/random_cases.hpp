#pragma once

// One random call of a random operation, checked against the reference.

#include <cstdlib>
#include <hipblit/hipblit.hpp>
#include <numeric>

#include "tests/support/random_lookups.hpp"
#include "tests/support/tunings.hpp"

namespace test {

inline std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoull(text) : otherwise;
}

template <class Place, class On, class Dst = hb::float16, class Src = u8>
class random_case : random_lookups<Place, On, Dst, Src> {
  using base = random_lookups<Place, On, Dst, Src>;
  using base::any_mode, base::between, base::border_of, base::conversion_of, base::destination,
      base::element, base::aligned, base::index_below, base::layout_of, base::on, base::one_in,
      base::pick, base::shape_of, base::shuffle, base::source, base::up_to, base::watching;
  using base::converts, base::destination_layout, base::draw_conversion, base::may_move,
      base::numbers, base::source_layout;

 public:
  using base::base;

  void run() {
    switch (between(0, 23)) {
      case 0: buffer_copy(); break;
      case 1:
      case 2: strided_copy(); break;
      case 3: transpose(one_in(3)); break;
      case 4: fill(); break;
      case 5:
      case 6:
      case 7: pad(); break;
      case 8:
      case 9:
      case 10: join(one_in(3)); break;
      case 11: stack(); break;
      case 12: pad_and_stack(); break;
      case 13: convert<Dst, Src>(); break;
      case 14: one_in(2) ? convert<u8, float>() : convert<float, hb::float16>(); break;
      case 15: requantize<u8>(); break;
      case 16: requantize<std::int8_t>(); break;
      case 17: copy_batch(); break;
      default: base::look_up();
    }
    base::finish();
  }

  /// Only calls that convert.
  void run_conversion() {
    switch (between(0, 5)) {
      case 0: join(one_in(3)); break;
      case 1: pad_and_stack(); break;
      case 2:
      case 3: base::look_up(); break;
      default: convert<Dst, Src>();
    }
    base::finish();
  }

 private:
  void buffer_copy() {
    const std::int64_t bytes = up_to(20000) - 1;
    auto& src = source(packed(1, {bytes}, between(0, 16)));
    auto& dst = destination(packed(1, {bytes}, between(0, 16)));
    dst.expect(src);
    REQUIRE_OK(hb::copy(dst.view().data(), src.view().data(), static_cast<std::size_t>(bytes), on));
  }

  void strided_copy() {
    const ints shape = shape_of(0, 16, 60000);
    auto& src = source(layout_of(shape, true));
    auto& dst = destination(layout_of(shape, false));
    if (one_in(4) && shape.size() > 1) {  // a plain transpose
      std::vector<std::size_t> order(shape.size());
      std::iota(order.begin(), order.end(), 0);
      shuffle(order);
      auto& turned = destination(layout_of(src.form.permuted(order).shape, false, true));
      turned.expect(turned.form, src, src.form.permuted(order));
      REQUIRE_OK(hb::copy(turned.view(), src.view().permute(order), on));
    }
    dst.expect(src);
    REQUIRE_OK(hb::copy(dst.view(), src.view(), on));
  }

  /// Between packed views whose sides are mostly whole strips.
  void transpose(bool changes_type) {
    numbers = base::template types_of<Dst, Src>();
    ints shape = {8 * between(1, 9), one_in(8) ? between(1, 70) : 8 * between(1, 9), between(1, 3),
                  one_in(2) ? 1 : 8};
    shuffle(shape);
    const auto in_any_order = [&](std::int64_t bytes) {
      std::vector<std::size_t> order = {0, 1, 2, 3};
      do shuffle(order);
      while (shape[order[0]] < 8);
      window form{element = bytes, shape, shape, 0};
      for (const std::size_t axis : order)
        form.strides[axis] = std::exchange(bytes, bytes * shape[axis]);
      return form;
    };
    auto& src = source(in_any_order(changes_type ? numbers.from.bytes : pick({1, 2, 4, 8})));
    auto& dst = destination(in_any_order(changes_type ? numbers.to.bytes : element));
    if (!changes_type) {
      dst.expect(src);
      REQUIRE_OK(hb::copy(dst.view(), src.view(), on));
      return;
    }
    border_spec spec{ints(4)};
    spec.channel_axis = 3;
    const hb::conversion how = conversion_of(numbers, shape, shape, spec.how);
    REQUIRE_OK(
        hb::convert(view_as<Dst>(dst, numbers.to), view_as<Src>(src, numbers.from), how, on));
    check_converted(dst, src, src.form, spec, numbers);
  }

  void fill() {
    auto& dst = destination(layout_of(shape_of(1, 16, 40000), false));
    border_spec spec;
    const hb::border value = border_of(spec, dst.form.shape);
    dst.expect(dst.form, dst, packed(element, ints(dst.form.shape.size(), 0)), spec);
    REQUIRE_OK(hb::fill(dst.view(), value, on));
  }

  /// A border with margins for `shape`. Those after it go to `after`.
  border_spec margins_for(const ints& shape, ints& after, bool may_crop) {
    border_spec spec{ints(shape.size()),
                     packed(1, shape).size() == 0 ? mode::constant : any_mode()};
    after.assign(shape.size(), 0);
    for (std::int64_t tries = between(1, 6); tries > 0; --tries) {
      const std::size_t k = index_below(shape.size());
      std::int64_t& margin = (one_in(2) ? spec.before : after)[k];
      const std::int64_t held = margin;
      margin = one_in(2) ? between(0, 4) : up_to(3 * shape[k] + 40);
      if (may_crop && one_in(6)) margin = -margin;
      const ints grown = padded(shape, spec.before, after);
      if (grown[k] < 0 || packed(element, grown).size() * element > 80000) margin = held;
    }
    return spec;
  }

  void pad() {
    const ints shape = shape_of(1, 16, 20000);
    const bool in_place = one_in(5);
    ints after;
    border_spec spec = margins_for(shape, after, !in_place);
    auto& dst = destination(layout_of(padded(shape, spec.before, after), false));
    window inner = dst.form;
    for (std::size_t k = 0; k < shape.size(); ++k) inner = inner.part(k, spec.before[k], shape[k]);
    auto& src = in_place ? dst : source(layout_of(shape, true));
    const window& from = in_place ? inner : src.form;
    if (in_place) watching.reads(dst, inner);
    const hb::border rule = border_of(spec, dst.form.shape);
    dst.expect(dst.form, src, from, spec);
    REQUIRE_OK(hb::pad(dst.view(), src.view(from), spec.before, after, rule, on));
  }

  template <class To, class From>
  void convert() {
    numbers = base::template types_of<To, From>();
    element = numbers.from.bytes;
    const ints shape = shape_of(1, 16, 10000 * element);
    ints after;
    border_spec spec = margins_for(shape, after, true);
    if (one_in(2)) spec.before = after = ints(shape.size());
    spec.channel_axis = shape.size() - 1;
    auto& src = source(layout_of(shape, true));
    element = numbers.to.bytes;
    auto& dst = destination(layout_of(padded(shape, spec.before, after), false));

    const hb::conversion how = conversion_of(numbers, dst.form.shape, shape, spec.how);
    REQUIRE_OK(hb::convert_pad(view_as<To>(dst, numbers.to), view_as<From>(src, numbers.from),
                               spec.before, after, numbers.border(spec.how), how, on));
    check_converted(dst, src, src.form, spec, numbers);
  }

  template <class T>
  void requantize() {
    element = 1;
    const auto any_quantization = [&] {
      return hb::quantization{
          static_cast<float>(between(1, 64)) / static_cast<float>(pick({16, 255})),
          static_cast<T>(between(0, 255))};
    };
    auto [shape, axis, extents] = joined_shape();
    // Parts that are whole aligned words, or vectors, move in wider lanes.
    const std::int64_t lane = pick({1, 1, 1, 2, 4, 8, 16});
    shape[axis] *= lane;
    for (std::int64_t& extent : extents) extent *= lane;
    auto& whole =
        destination(lane > 1 ? packed(1, shape, lane) : layout_of(shape, false, one_in(2)));
    const hb::quantization out = any_quantization();
    const bool plain = one_in(2);
    const bool rounds_first = one_in(2);
    std::vector<hb::view<const T>> inputs;
    std::vector<hb::quantization> in;
    std::int64_t start = 0;
    for (const std::int64_t extent : extents) {
      const window place = whole.form.part(axis, std::exchange(start, start + extent), extent);
      auto& input = source(lane > 1 ? packed(1, place.shape) : layout_of(place.shape, true, plain));
      inputs.push_back(input.template view<T>());
      in.push_back(any_quantization());
      whole.expect(place, input, input.form);
      for_each_element(place, place, {}, mode::constant, 0, [&](std::int64_t at, auto... /*rest*/) {
        u8& code = whole.expected[static_cast<std::size_t>(at)];
        code = static_cast<u8>(
            reference_requantize(static_cast<T>(code), in.back(), out, rounds_first));
      });
    }
    REQUIRE_OK(hb::concat_requantize(
        whole.template view<T>(), out, inputs, in, static_cast<int>(axis),
        rounds_first ? hb::requantize_order::round_then_add : hb::requantize_order::add_then_round,
        on));
  }

  /// A shape, one of its axes, and extents that add up to that axis.
  std::tuple<ints, std::size_t, ints> joined_shape() {
    const std::int64_t count = one_in(12) ? between(1, 300) : up_to(12);
    const std::int64_t widest = pick({1, 4, 40, 300});
    ints shape = shape_of(1, 16, 120000 / count / widest);
    const std::size_t axis = one_in(2) ? shape.size() - 1 : index_below(shape.size());
    if (one_in(2) && shape.size() > 1)
      std::swap(shape[axis], *std::min_element(shape.begin(), shape.end()));
    ints extents;
    for (std::int64_t i = 0; i < count; ++i) extents.push_back(one_in(15) ? 0 : between(1, widest));
    shape[axis] = std::accumulate(extents.begin(), extents.end(), std::int64_t{0});
    return {shape, axis, extents};
  }

  void join(bool splitting) {
    draw_conversion();
    if (converts) return join_and_convert(splitting);
    if constexpr (may_move) join_as_they_are(splitting);
  }

  void join_and_convert(bool splitting) {
    const auto [shape, axis, extents] = joined_shape();
    auto& whole = splitting ? source(source_layout(shape, one_in(2)))
                            : destination(destination_layout(shape, one_in(2)));
    const bool plain = one_in(2);
    std::vector<tensor<Place>*> pieces;
    std::vector<hb::view<Dst>> outputs;
    std::vector<hb::view<Src>> inputs;
    for (const std::int64_t extent : extents) {
      const ints own = whole.form.part(axis, 0, extent).shape;
      pieces.push_back(splitting ? &destination(destination_layout(own, plain))
                                 : &source(source_layout(own, plain)));
      splitting ? outputs.push_back(view_as<Dst>(*pieces.back(), numbers.to))
                : inputs.push_back(view_as<Src>(*pieces.back(), numbers.from));
    }
    const hb::conversion how = conversion_of(numbers, shape, shape, mode::wrap);
    REQUIRE_OK(
        splitting
            ? hb::split(outputs, view_as<Src>(whole, numbers.from), static_cast<int>(axis), how, on)
            : hb::concat(view_as<Dst>(whole, numbers.to), inputs, static_cast<int>(axis), how, on));

    converted_check<Place> joined(whole, numbers);
    const border_spec spec{{}, mode::wrap, {}, shape.size() - 1};
    ints corner(shape.size());
    for (tensor<Place>* piece : pieces) {
      const window place = whole.form.part(axis, corner[axis], piece->form.shape[axis]);
      splitting ? converted_check<Place>(*piece, numbers)
                      .add(piece->form, whole, place, spec, corner, corner.back())
                : joined.add(place, *piece, piece->form, spec, corner, corner.back());
      corner[axis] += place.shape[axis];
    }
  }

  void join_as_they_are(bool splitting) {
    const auto [shape, axis, extents] = joined_shape();
    aligned = one_in(3);  // which lets lanes be wide
    const window form = layout_of(shape, splitting, one_in(2));
    auto& whole = splitting ? source(form) : destination(form);
    const bool plain = one_in(2);
    std::vector<hb::view<void>> pieces;
    std::int64_t start = 0;
    for (const std::int64_t extent : extents) {
      const window place = form.part(axis, std::exchange(start, start + extent), extent);
      if (!splitting && one_in(30)) {  // in place already
        pieces.push_back(whole.view(place));
        continue;
      }
      auto& piece = splitting ? destination(layout_of(place.shape, false, plain))
                              : source(layout_of(place.shape, true, plain));
      splitting ? piece.expect(piece.form, whole, place) : whole.expect(place, piece, piece.form);
      pieces.push_back(piece.view());
    }
    const int named = static_cast<int>(axis) - (one_in(2) ? static_cast<int>(shape.size()) : 0);
    REQUIRE_OK(splitting ? hb::split(pieces, whole.view(), named, on)
                         : hb::concat(whole.view(), pieces, named, on));
  }

  void stack() {
    const std::int64_t count = up_to(40);
    const ints item = shape_of(0, 15, 40000 / count);
    const std::size_t axis = index_below(item.size() + 1);
    ints shape = item;
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), count);
    auto& dst = destination(layout_of(shape, false));
    std::vector<hb::view<const void>> sources;
    const bool alike = one_in(2);
    const window form = layout_of(item, true);
    for (std::int64_t i = 0; i < count; ++i) {
      auto& src = source(alike ? form : layout_of(item, true, !one_in(4)));
      dst.expect(dst.form.item(axis, i), src, src.form);
      sources.push_back(src.view());
    }
    REQUIRE_OK(hb::stack(dst.view(), sources, static_cast<int>(axis), on));
  }

  void pad_and_stack() {
    draw_conversion();
    const std::int64_t count = one_in(12) ? between(1, 400) : up_to(8);
    ints shape = shape_of(0, 15, 80000 / count);
    const ints item = shape;
    shape.insert(shape.begin(), count);
    auto& dst = destination(destination_layout(shape, one_in(2)));
    border_spec spec{{}, any_mode()};
    const hb::border rule = border_of(spec, item);
    const std::size_t ragged_axes = index_below(item.size() + 1);
    const bool plain = one_in(2);

    std::vector<const tensor<Place>*> sources;
    std::vector<hb::view<const void>> views;
    std::vector<hb::view<Src>> typed;
    std::vector<hb::dims> offsets;
    const bool alike = one_in(4);
    window form;
    for (std::int64_t i = 0; i < count; ++i) {
      ints own = item;
      spec.before.assign(item.size(), 0);
      for (std::size_t k = 0; k < std::min<std::size_t>(ragged_axes, 7); ++k) {
        own[k] =
            between(spec.how == mode::constant && one_in(10) ? 0 : 1, item[k] + 1 + item[k] / 4);
        if (one_in(2)) spec.before[k] = between(-3, item[k] / 2 + 3);
      }
      if (packed(1, own).size() == 0 && spec.how != mode::constant) own = item;
      if (i == 0 || !alike) form = source_layout(own, plain);
      sources.push_back(&source(form));
      views.push_back(sources.back()->view());
      if (converts) typed.push_back(view_as<Src>(*sources.back(), numbers.from));
      offsets.push_back(i > 0 && alike ? offsets[0] : hb::dims(spec.before));
    }

    if (converts) {
      // Operands can differ from source to source, and along the axes that all of them share.
      ints shared = shape;
      std::fill_n(shared.begin() + 1, alike ? item.size() : ragged_axes, 1);
      for (std::size_t k = 0; k < item.size(); ++k) {
        for (const auto* one : sources)
          shared[k + 1] = one->form.shape[k] == item[k] ? shared[k + 1] : 1;
      }
      const hb::conversion how = conversion_of(numbers, item, shared, spec.how);
      REQUIRE_OK(hb::pad_and_stack(view_as<Dst>(dst, numbers.to), typed, offsets,
                                   numbers.border(spec.how), how, on));
    } else if constexpr (may_move) {
      REQUIRE_OK(hb::pad_and_stack(dst.view(), views, offsets, rule, on));
    }
    converted_check<Place> converted(dst, numbers);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      spec.before.assign(offsets[i].begin(), offsets[i].end());
      const window part = dst.form.item(0, static_cast<std::int64_t>(i));
      ints corner(shape.size());
      corner[0] = static_cast<std::int64_t>(i);
      converts ? converted.add(part, *sources[i], sources[i]->form, spec, corner)
               : dst.expect(part, *sources[i], sources[i]->form, spec);
    }
  }

  void copy_batch() {
    const std::int64_t count = one_in(5) ? between(1, 2500) : up_to(100);
    ints sizes;
    for (std::int64_t i = 0; i < count; ++i)
      sizes.push_back(up_to(one_in(2 * count) ? 400000 : 40000 / count + 20) - 1);
    if (one_in(6)) sizes[index_below(sizes.size())] = 140000;
    const std::int64_t gap = pick({0, 0, 1, 7});
    const std::int64_t total = std::accumulate(sizes.begin(), sizes.end(), gap * count);
    auto& src = source(packed(1, {total}, between(0, 16)));
    auto& dst = destination(packed(1, {total}, between(0, 16)));

    std::vector<std::uint64_t> table(3 * sizes.size());
    std::int64_t next = 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const window to = dst.form.part(0, std::exchange(next, next + sizes[i] + gap), sizes[i]);
      const window from = src.form.part(0, between(0, total - sizes[i]), sizes[i]);
      dst.expect(to, src, from);
      table[i] = reinterpret_cast<std::uintptr_t>(dst.view(to).data());
      table[i + sizes.size()] = reinterpret_cast<std::uintptr_t>(src.view(from).data());
      table[i + 2 * sizes.size()] = static_cast<std::uint64_t>(sizes[i]);
    }
    auto& arrays = source(packed(8, {3 * count}));
    arrays.memory.write(arrays.expected = bytes_of(table));
    const std::size_t scratch_bytes = hb::copy_batch_scratch_bytes(sizes.size());
    const tensor<Place> scratch(
        packed(1, {static_cast<std::int64_t>(scratch_bytes)}, between(0, 8)));
    watching.uses(scratch);
    auto* pointers = reinterpret_cast<void**>(arrays.memory.data());
    REQUIRE_OK(hb::copy_batch(pointers, pointers + count,
                              reinterpret_cast<std::size_t*>(pointers + 2 * count), sizes.size(),
                              scratch.view().data(), scratch_bytes, on));
    Place::finish();
  }
};

/// Runs `one(seed)` for HIPBLIT_CASES seeds from HIPBLIT_SEED.
template <class F>
void for_each_seed(const char* tag, std::uint64_t cases, F one) {
  const std::uint64_t first = setting("HIPBLIT_SEED", 0);
  const std::uint64_t end = first + setting("HIPBLIT_CASES", cases);
  for (std::uint64_t seed = first; seed < end; ++seed) {
    INFO("to repeat: HIPBLIT_SEED=" << seed << " HIPBLIT_CASES=1 hipblit_tests '" << tag << "'");
    one(seed);
  }
}

}  // namespace test
