// Which calls share a specialised kernel. They are only planned, so their addresses are imagined.

#include <functional>
#include <hipblit/detail/specialize/structure.hpp>
#include <hipblit/hipblit.hpp>
#include <set>

#include "tests/support/catch.hpp"

namespace test {
namespace {

struct structure_recorder : hb::detail::executor_tag {
  std::set<std::string>* seen;

  static const hb::detail::tuning& tuned() { return hb::detail::tuning_table[0]; }
  static hb::detail::access access_to(hb::detail::address /*at*/) {
    return hb::detail::access::granted;
  }
  template <class Body>
  hb::status launch(const Body& body, const hb::detail::grid& /*blocks*/) const {
    if constexpr (hb::detail::can_specialize<Body>)
      seen->emplace(hb::detail::structure_walk<hb::detail::structure_key>(body, false).bytes());
    return {};
  }
};

/// Makes views that are far apart, at distances that depend on `salt`.
struct imagined_views {
  std::int64_t salt, count = 0;

  template <class T = std::uint8_t>
  hb::view<T> of(const hb::dims& shape) {
    ++count;
    return {hb::detail::pointer_to<T>((count << 36) + count * count * salt * 256), shape};
  }
};

/// An argument that planning leaves unwritten would differ after this.
HIPBLIT_OUT_OF_LINE void fill_stack(char with) {
  volatile char bytes[1 << 18];
  for (volatile char& each : bytes) each = with;
}

TEST_CASE("a structure has neither addresses nor the outermost extent", "[host]") {
  using batch = std::int64_t;
  using call = std::function<hb::status(batch, imagined_views, structure_recorder)>;
  const std::pair<const char*, call> calls[] = {
      {"short rows",
       [](batch n, auto at, auto on) {
         return hb::copy(at.of({4000 * n, 64}), at.of({4000 * n, 256}).slice(1, 0, 64), on);
       }},
      {"transposes",
       [](batch n, auto at, auto on) {
         return hb::copy(at.of({n, 1920, 1080}), at.of({n, 1080, 1920}).permute({0, 2, 1}), on);
       }},
      {"planes",
       [](batch n, auto at, auto on) {
         return hb::convert(at.template of<float>({n, 3, 640, 640}),
                            at.of({n, 640, 640, 3}).permute({0, 3, 1, 2}), {0.5F}, on);
       }},
      {"borders",
       [](batch n, auto at, auto on) {
         return hb::copy_make_border(at.of({n, 1094, 1934, 3}), at.of({n, 1080, 1920, 3}),
                                     hb::layout::nhwc, {7, 7, 7, 7}, hb::border::reflect101, on);
       }},
      {"small borders",
       [](batch n, auto at, auto on) {
         return hb::copy_make_border(at.of({500 * n, 40, 40, 3}), at.of({500 * n, 32, 32, 3}),
                                     hb::layout::nhwc, {4, 4, 4, 4}, hb::border::reflect101, on);
       }},
      {"wide parts",
       [](batch n, auto at, auto on) {
         return hb::concat(at.of({999 * n, 2400}),
                           {at.of({999 * n, 401}), at.of({999 * n, 1500}), at.of({999 * n, 499})},
                           1, on);
       }},
      {"narrow parts",
       [](batch n, auto at, auto on) {
         return hb::concat(
             at.of({100000 * n, 15}),
             {at.of({100000 * n, 3}), at.of({100000 * n, 1}), at.of({100000 * n, 11})}, 1, on);
       }},
      {"gathers",
       [](batch n, auto at, auto on) {
         return hb::gather(at.of({3000 * n, 512}), at.of({7777 * n, 512}),
                           at.template of<int>({3000 * n}), 0, hb::border::constant, on);
       }},
  };
  for (const auto& [name, run] : calls) {
    CAPTURE(name);
    std::set<std::string> seen;
    for (const batch n : {64, 65, 97, 128, 301}) {
      fill_stack(static_cast<char>(n));
      REQUIRE_OK(run(n, {n - 64}, {{}, &seen}));
    }
    CHECK(seen.size() == 1);
  }
}

}  // namespace
}  // namespace test
