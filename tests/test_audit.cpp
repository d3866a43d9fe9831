// Random calls under the audit, and proof that the audit can fail.

#include <array>
#include <deque>
#include <numeric>

#include "tests/support/audit.hpp"
#include "tests/support/random_cases.hpp"
#include "tests/support/random_resizes.hpp"

namespace test {
namespace {

TEST_CASE("random calls touch each byte once, on every path", "[host][audit]") {
  path_set reached;
  std::map<std::string, std::set<std::string>> kernels_by_tuning;
  for_each_seed("[audit]", 3500, [&](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    log.reversed = seed / 48 % 2 == 1;
    log.as_amd = seed / 96 % 2 == 1;
    random_case<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
    reached.insert(log.paths.begin(), log.paths.end());
    for (const std::string& path : log.paths)
      kernels_by_tuning[tuned.architecture].insert(path.substr(0, path.find(' ')));
  });
  if (setting("HIPBLIT_CASES", 3500) < 3500) return;  // a repetition of some cases

  CHECK(reached == all_paths());
  path_set kernels;
  for (const std::string& path : all_paths()) kernels.insert(path.substr(0, path.find(' ')));
  for (const hb::detail::tuning& row : hb::detail::tuning_table) {
    CAPTURE(row.architecture);
    CHECK(kernels_by_tuning[row.architecture] == kernels);
  }
}

TEST_CASE("random calls touch each byte once with fewer vectors for a thread", "[host][audit]") {
  for_each_seed("[audit]", 600, [&](std::uint64_t seed) {
    hb::detail::tuning tuned = tuning_for_seed(seed);
    tuned.vector_factor = seed % 3 == 0 ? 0.25F : 0.5F;
    audit log;
    random_case<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
  });
}

TEST_CASE("pinned seeds touch each byte once", "[host][audit]") {
  // Each has shown a fault. What a seed draws changes when the random calls gain a feature.
  for (const std::uint64_t seed : {1939U, 3780U, 7705U, 8399U, 11020U, 13399U, 20038U, 103998U}) {
    CAPTURE(seed);
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    random_case<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
  }
}

TEST_CASE("no thread is left to tabulate a whole broadcast part of a concat", "[host]") {
  using host_tensor = tensor<support::on_host>;
  const host_tensor plane(packed(1, {512, 512, 1})), column(packed(1, {512, 1, 1}));
  window misaligned = packed(1, {512, 512, 2});
  misaligned.origin = 3;  // so the tile's table has a whole row, and not just a pixel
  host_tensor pixels(misaligned);
  window broadcast = column.form, channel = pixels.form;
  broadcast.shape = channel.shape = plane.form.shape;
  broadcast.strides[1] = 0;
  pixels.expect(channel, plane, plane.form);
  ++channel.origin;
  pixels.expect(channel, column, broadcast);

  audit log;
  log.reads(plane, plane.form);
  log.reads(column, column.form);
  log.writes(pixels);
  REQUIRE_OK(hb::concat(pixels.view<u8>(), {plane.view<u8>(), column.view<u8>(broadcast)}, 2,
                        audit_executor{{}, &log, &hb::detail::tuning_for("sm_90")}));
  log.finish();
  REQUIRE_AS_EXPECTED(pixels);
  CHECK(log.most_puts <= 64);
}

/// With the tiles of a job that outgrows the cache, and several of them for a block.
hb::detail::tuning tuning_of_large_jobs() {
  hb::detail::tuning tuned = as_if_large();
  tuned.cache_mib = 0, tuned.units = 1, tuned.unit_threads = 32;
  return tuned;
}

TEST_CASE("many narrow parts touch each byte once, in rows of any length", "[host][audit]") {
  using host_tensor = tensor<support::on_host>;
  const hb::detail::tuning tuned = tuning_of_large_jobs();
  for_each_seed("[audit]", 400, [&](std::uint64_t seed) {
    random_shapes random(seed);
    const std::int64_t element = std::int64_t{1} << seed % 3,
                       widest = random.between(1, random.between(1, 30));
    ints widths(static_cast<std::size_t>(8 + random.between(1, random.between(1, 150))));
    std::generate(widths.begin(), widths.end(), [&] { return random.between(1, widest); });
    const std::int64_t width = std::accumulate(widths.begin(), widths.end(), std::int64_t{0});
    const std::int64_t rows = 50000 / width / element + random.between(1, 100);
    const auto matrix = [&](std::int64_t columns) {
      return packed(element, {rows, columns}, seed % 4 < 2 ? 0 : element * random.between(1, 32));
    };

    const bool splits = seed % 2 == 1;
    audit log;
    host_tensor whole(matrix(width));
    std::deque<host_tensor> parts;
    std::vector<hb::view<void>> views;
    std::int64_t start = 0;
    for (const std::int64_t own : widths) {
      host_tensor& part = parts.emplace_back(matrix(own));
      const window place = whole.form.part(1, std::exchange(start, start + own), own);
      splits ? part.expect(part.form, whole, place) : whole.expect(place, part, part.form);
      splits ? log.writes(part) : log.reads(part, part.form);
      views.push_back(part.view());
    }
    splits ? log.reads(whole, whole.form) : log.writes(whole);
    const audit_executor on{{}, &log, &tuned};
    REQUIRE_OK(splits ? hb::split(views, whole.view(), 1, on)
                      : hb::concat(whole.view(), views, 1, on));
    log.finish();
    REQUIRE_AS_EXPECTED(whole);
    for (const host_tensor& part : parts) REQUIRE_AS_EXPECTED(part);
  });
}

TEST_CASE("wide margins touch each byte once, in rows of any length", "[host][audit]") {
  using host_tensor = tensor<support::on_host>;
  const hb::detail::tuning tuned = tuning_of_large_jobs();
  for_each_seed("[audit]", 120, [&](std::uint64_t seed) {
    random_shapes random(seed);
    const std::int64_t width = 20 + random.between(0, random.between(0, 699)),
                       height = 20000 / width;
    const ints shape{height, width, seed % 2 == 0 ? 1 : 3};
    const ints before{random.between(0, height - 1), random.between(0, width - 1), 0},
        after{0, random.between(0, width - 1), 0};
    const mode how = std::array{mode::reflect101, mode::replicate, mode::wrap}[seed % 3];
    const host_tensor image(packed(1, shape, random.between(0, 31)));
    host_tensor framed(packed(1, padded(shape, before, after), random.between(0, 31)));
    framed.expect(image, {before, how});

    audit log;
    log.reads(image, image.form);
    log.writes(framed);
    REQUIRE_OK(
        hb::pad(framed.view(), image.view(), before, after, how, audit_executor{{}, &log, &tuned}));
    log.finish();
    REQUIRE_AS_EXPECTED(framed);
  });
}

TEST_CASE("a constant round a flipped source is picked from within shared memory", "[host]") {
  constexpr std::uint64_t seed = 406717;  // the tile is padded, and its steps go backwards
  const hb::detail::tuning tuned = tuning_for_seed(seed);
  audit log;
  random_case<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
  CHECK(log.paths.count("tiled constant") + log.paths.count("tiled constant by channel") == 1);
  CHECK(log.paths.count("tiled padded") == 1);
}

TEST_CASE("random resizes touch each byte once, with any type", "[host][audit-resizes]") {
  for_each_seed("[audit-resizes]", 300, [&](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    log.reversed = seed / 48 % 2 == 1;
    random_resize<support::on_host, audit_executor, void>(seed, {{}, &log, &tuned}, log).run();
  });
}

/// Of one `call(dst, src, on)` on grey images.
template <class Call>
double accesses_of(const ints& source, const ints& size, Call call) {
  const tensor<support::on_host> src(packed(1, {source[0], source[1], 1}));
  tensor<support::on_host> dst(packed(1, {1, size[0], size[1], 1}));
  std::fill(dst.writes.begin(), dst.writes.end(), 1);
  audit log;
  log.reads(src, src.form);
  log.writes(dst);
  REQUIRE_OK(call(dst.view<u8>(), src.view<u8>(), log,
                  audit_executor{{}, &log, &hb::detail::tuning_for("gfx942")}));
  log.finish();
  return static_cast<double>(log.accesses);
}

TEST_CASE("an antialiased resize works in proportion to its pixels, at any ratio", "[host]") {
  const auto resize = [](const auto& dst, const auto& src, audit& /*log*/, const auto& on) {
    return hb::resize(dst, src, hb::filter::pillow_bicubic, on);
  };
  CHECK(accesses_of({3, 20000}, {2000, 3}, resize) < 12 * accesses_of({3, 2000}, {200, 3}, resize));
  CHECK(accesses_of({20000, 3}, {3, 2000}, resize) < 12 * accesses_of({2000, 3}, {3, 200}, resize));
  CHECK(accesses_of({600, 600}, {1, 1}, resize) < 12 * accesses_of({200, 200}, {1, 1}, resize));

  // What a box has outside its frame is not filtered pixel by pixel.
  const auto box_of = [](float reach) {
    return [reach](const auto& dst, const auto& src, audit& log, const auto& on) {
      tensor<support::on_host> boxes(packed(4, {1, 5}));
      boxes.memory.write(bytes_of(std::vector<float>{0, -reach, -reach, reach, reach}));
      log.reads(boxes, boxes.form);
      return hb::crop_and_resize(dst, src, boxes.view<float>(), hb::filter::pillow_bicubic, {}, on);
    };
  };
  CHECK(accesses_of({100, 100}, {8, 8}, box_of(16384)) <
        2 * accesses_of({100, 100}, {8, 8}, box_of(160)));
}

/// A copy of 32 bytes through shared memory, with one fault planted in it.
struct faulty_kernel {
  static constexpr const char* name = "faulty";
  std::string fault;
  hb::detail::address dst, src;

  template <class Block>
  void operator()(const Block& block) const {
    block.threads([&](int t) {
      if (t < 32) block.put(31 - t, block.template load<u8>(src + 31 - t));
      if (t > 0) return;
      if (fault == "read outside the sources") static_cast<void>(block.template load<u8>(src + 32));
      if (fault == "misaligned access")
        static_cast<void>(block.template load<hb::detail::vector>(src + 4));
      if (fault == "outside shared memory") block.put(32, u8{0});
      if (fault == "wrote outside the view") block.store(dst + 32, u8{0});
      if (fault == "wrote a byte twice") block.store(dst, u8{0});
      if (fault == "barrier inside a phase") block.barrier();
      if (fault == "race with an earlier launch") static_cast<void>(block.load_recent(src));
    });
    if (fault != "race in shared memory") block.barrier();
    block.threads([&](int t) {
      if (t < (fault == "left a byte unwritten" ? 31 : 32))
        block.store(dst + t, block.template get<u8>(t));
    });
  }
};

TEST_CASE("the audit finds a planted fault of each kind", "[host]") {
  for (const std::string fault :
       {"", "read outside the sources", "misaligned access", "outside shared memory",
        "wrote outside the view", "wrote a byte twice", "left a byte unwritten",
        "race in shared memory", "barrier inside a phase", "race with an earlier launch",
        "launch past the limits", "launch out of stream order"}) {
    const tensor<support::on_host> src(packed(1, {32}), 8);
    tensor<support::on_host> dst(packed(1, {32}), 8);
    dst.expect(src);
    audit log;
    log.reads(src, src.form);
    log.writes(dst);
    hb::detail::tuning tuned = hb::detail::tuning_table[0];
    if (fault == "launch past the limits") tuned.limits.blocks = 0;
    using order = hb::detail::launch_order;
    const faulty_kernel body{fault, hb::detail::address_of(dst.view().data()),
                             hb::detail::address_of(src.view().data())};
    REQUIRE_OK(audit_executor{{}, &log, &tuned}.launch(
        body,
        {0, 1, 32, 256, fault == "launch out of stream order" ? order::alongside : order::after}));
    log.compare_writes();
    CHECK(log.faults == (fault.empty() ? path_set() : path_set{fault}));
  }
}

}  // namespace
}  // namespace test
