// Loads, stores and atomics. Their names are a space and a width, so the table is generated.

#include "allocations.hpp"
#include "operands.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

/// How bytes of memory meet a register.
struct width {
  int bytes;
  bool sign_extends = false;
  int half = -1;  ///< 0 or 1 if only that half of the register takes part
};

void load(const width& how, const u8* from, row* to, int lane) {
  if (how.bytes >= 4) {
    for (int i = 0; i < how.bytes / 4; ++i) std::memcpy(&to[i].lane[lane], from + 4 * i, 4);
    return;
  }
  u32 value = how.bytes == 1 ? from[0] : from[0] | u32{from[1]} << 8;
  if (how.sign_extends)
    value =
        static_cast<u32>(bit_field(static_cast<i32>(value), 0, 8 * static_cast<u32>(how.bytes)));
  u32& word = to->lane[lane];
  word = how.half < 0 ? value
                      : (word & ~(0xffffU << 16 * how.half)) | (value & 0xffff) << 16 * how.half;
}

void store(const width& how, u8* to, const row* from, int lane) {
  for (int i = 0; i < how.bytes / 4; ++i) std::memcpy(to + 4 * i, &from[i].lane[lane], 4);
  const u32 value = from->lane[lane] >> (how.half == 1 ? 16 : 0);
  for (int i = 0; i < how.bytes % 4; ++i) to[i] = static_cast<u8>(value >> 8 * i);
}

u8* in_shared(wavefront& wave, u32 at, int bytes) {
  if (at + static_cast<u64>(bytes) > wave.shared->size())
    throw fault("an access outside shared memory, at " + std::to_string(at));
  if (at % static_cast<u32>(std::min(bytes, 4)) != 0)
    throw fault("an unaligned access to shared memory");
  return wave.shared->data() + at;
}

u8* in_scratch(wavefront& wave, int lane, u32 at, int bytes) {
  if (at + static_cast<u64>(bytes) > wave.lane_scratch_bytes)
    throw fault("an access outside scratch memory, at " + std::to_string(at));
  return wave.scratch.data() + static_cast<std::size_t>(lane) * wave.lane_scratch_bytes + at;
}

enum class space { global, flat, scratch, buffer };

u8* locate(wavefront& wave, space in, int lane, u64 at, int bytes, wavefront::access kind) {
  const auto offset = static_cast<u32>(at);
  if (in == space::scratch || in == space::buffer ||
      (in == space::flat && at >> 48 == scratch_aperture)) {
    return in_scratch(wave, lane, offset, bytes);
  }
  if (in == space::flat && at >> 48 == shared_aperture) return in_shared(wave, offset, bytes);
  const bool stores = kind == wavefront::access::store;
  if (stores) wave.counted->stored_bytes += bytes;
  if (!stores && settings().prints_counts) wave.counted->note_read(at, bytes);
  return device_bytes(at, static_cast<u64>(bytes), stores ? "a write" : "a read");
}

/// Calls `f(lane, address)`: a vector register or two, plus a scalar one or two, plus an offset.
template <class F>
void for_each_address(wavefront& wave, const operand& vector, u64 rest, F f) {
  const row* words = &wave.v[vector.index];
  wave.for_each_active_lane([&](int lane) {
    const u64 low = vector.is == operand::kind::vector ? words[0].lane[lane] : 0;
    f(lane, low + (vector.words > 1 ? u64{words[1].lane[lane]} << 32 : 0) + rest);
  });
}

/// Kernels use buffer instructions only for scratch. Their scalar offset counts all lanes' bytes.
meaning vector_access(space in, wavefront::access kind, width how) {
  return [=](const instruction& parsed) -> action {
    const std::vector<operand>& all = parsed.operands;
    const bool data_first = kind == wavefront::access::load || in == space::buffer;
    return [=, data = all[data_first ? 0 : 1].index, vector = all[data_first ? 1 : 0],
            scalar = all.size() > 2 ? all.back() : operand{},
            offset = static_cast<u64>(parsed.number("offset")),
            counted = parsed.generation == 9 && in == space::global](wavefront& wave) {
      if (counted) wave.in_flight.push_back(kind);
      const u64 base =
          read_scalar<u64>(wave, scalar) / static_cast<u64>(in == space::buffer ? wave.lanes : 1);
      for_each_address(wave, vector, base + offset, [&](int lane, u64 at) {
        u8* bytes = locate(wave, in, lane, at, how.bytes, kind);
        kind == wavefront::access::load ? load(how, bytes, &wave.v[data], lane)
                                        : store(how, bytes, &wave.v[data], lane);
      });
    };
  };
}

/// With a `step`, there are two accesses, whose offsets count in steps.
meaning shared_access(wavefront::access kind, width how, int step = 0) {
  return [=](const instruction& parsed) -> action {
    std::vector<i64> offsets = {parsed.number("offset")};
    if (step != 0) offsets = {parsed.number("offset0") * step, parsed.number("offset1") * step};
    const bool loads = kind == wavefront::access::load;
    return [=, all = parsed.operands](wavefront& wave) {
      const row addresses = wave.v[all[loads ? 1 : 0].index];
      for (std::size_t i = 0; i < offsets.size(); ++i) {
        row* data =
            &wave.v[loads ? all[0].index + static_cast<int>(i) * how.bytes / 4 : all[1 + i].index];
        wave.for_each_active_lane([&](int lane) {
          u8* bytes =
              in_shared(wave, addresses.lane[lane] + static_cast<u32>(offsets[i]), how.bytes);
          loads ? load(how, bytes, data, lane) : store(how, bytes, data, lane);
        });
      }
    };
  };
}

meaning scalar_load(width how) {
  return [how](const instruction& parsed) -> action {
    return [how, all = parsed.operands,
            offset = static_cast<u64>(parsed.number("offset"))](wavefront& wave) {
      const auto bytes = static_cast<u64>(how.bytes);
      const u64 grain = std::min<u64>(bytes, 4);
      const u64 at =
          (read_scalar<u64>(wave, all[1]) + read_scalar<u64>(wave, all[2]) + offset) & -grain;
      const u8* from = device_bytes(at, bytes, "a read");
      if (bytes >= 4) {
        std::memcpy(&wave.s[all[0].index], from, bytes);
      } else {
        row word{};
        load(how, from, &word, 0);
        wave.s[all[0].index] = word.lane[0];
      }
    };
  };
}

/// The form that returns the old value.
action atomic_add(const instruction& parsed) {
  const std::vector<operand>& all = parsed.operands;
  if (all.size() < 3 || all[2].is != operand::kind::vector)
    throw fault("unknown form of '" + parsed.name + "'");
  return [all, offset = static_cast<u64>(parsed.number("offset"))](wavefront& wave) {
    const source<u64> added(wave, all[2]);
    const u64 base = all.size() > 3 ? read_scalar<u64>(wave, all[3]) : 0;
    for_each_address(wave, all[1], base + offset, [&](int lane, u64 at) {
      if (at % 8 != 0) throw fault("an unaligned atomic");
      u8* bytes = device_bytes(at, 8, "a write");
      const u64 before =
          __atomic_fetch_add(reinterpret_cast<u64*>(bytes), added[lane], __ATOMIC_RELAXED);
      load({8}, reinterpret_cast<const u8*>(&before), &wave.v[all[0].index], lane);
    });
  };
}

/// The ends of names, in both of AMD's spellings.
std::map<std::string, width> widths() {
  std::map<std::string, width> all = {{"byte", {1}},  {"ubyte", {1}},  {"sbyte", {1, true}},
                                      {"short", {2}}, {"ushort", {2}}, {"sshort", {2, true}},
                                      {"b8", {1}},    {"u8", {1}},     {"i8", {1, true}},
                                      {"b16", {2}},   {"u16", {2}},    {"i16", {2, true}}};
  for (auto [name, how] : std::map(all)) {
    how.half = 0;
    all[name + "_d16"] = all["d16_" + name] = how;
    how.half = 1;
    all[name + "_d16_hi"] = all["d16_hi_" + name] = how;
  }
  for (const int words : {1, 2, 3, 4, 8, 16}) {
    all["b" + std::to_string(32 * words)] =
        all[words == 1 ? "dword" : "dwordx" + std::to_string(words)] = {4 * words};
  }
  return all;
}

}  // namespace

table memory_instructions() {
  using access = wavefront::access;
  const std::map<std::string, space> spaces = {{"global", space::global},
                                               {"flat", space::flat},
                                               {"scratch", space::scratch},
                                               {"buffer", space::buffer}};
  table all = {{"flat_atomic_add_x2 flat_atomic_add_u64 global_atomic_add_x2 global_atomic_add_u64",
                atomic_add}};
  for (const auto& [suffix, how] : widths()) {
    const auto add = [&all, &end = suffix](std::initializer_list<std::string> starts,
                                           const meaning& entry) {
      for (const std::string& start : starts) all.emplace_back(start + end, entry);
    };
    for (const auto& [prefix, in] : spaces) {
      add({prefix + "_load_"}, vector_access(in, access::load, how));
      add({prefix + "_store_"}, vector_access(in, access::store, how));
    }
    add({"s_load_"}, scalar_load(how));
    add({"ds_read_", "ds_load_"}, shared_access(access::load, how));
    add({"ds_write_", "ds_store_"}, shared_access(access::store, how));
    add({"ds_read2_", "ds_load_2addr_"}, shared_access(access::load, how, how.bytes));
    add({"ds_write2_", "ds_store_2addr_"}, shared_access(access::store, how, how.bytes));
    add({"ds_read2st64_", "ds_load_2addr_stride64_"},
        shared_access(access::load, how, 64 * how.bytes));
    add({"ds_write2st64_", "ds_store_2addr_stride64_"},
        shared_access(access::store, how, 64 * how.bytes));
  }
  return all;
}

}  // namespace emulator
