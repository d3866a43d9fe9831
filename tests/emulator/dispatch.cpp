#include "dispatch.hpp"

#include <pmmintrin.h>

#include <array>
#include <sstream>
#include <utility>

#include "allocations.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

using triple = std::array<u32, 3>;

constexpr u8 junk = 0xcd;  // in all that a kernel has not yet written
constexpr u32 most_shared_bytes = 64 * 1024;

bool bit(u32 word, int i) { return (word >> i & 1) != 0; }

class launch {
 public:
  launch(code_object& code, const hsa_kernel_dispatch_packet_t& packet)
      : code_(code),
        packet_(packet),
        kernel_(*reinterpret_cast<const kernel_descriptor*>(
            device_bytes(packet.kernel_object, 64, "a launch"))),
        lanes_(bit(kernel_.properties, 10) ? 32 : 64) {
    if (packet.group_segment_size > most_shared_bytes) throw fault("too much shared memory");
    const bool flushes = (kernel_.resources1 >> 16 & 3) == 0;  // single-precision subnormals
    _MM_SET_FLUSH_ZERO_MODE(flushes ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    _MM_SET_DENORMALS_ZERO_MODE(flushes ? _MM_DENORMALS_ZERO_ON : _MM_DENORMALS_ZERO_OFF);
  }

  counts run() {
    const triple most = {packet_.workgroup_size_x, packet_.workgroup_size_y,
                         packet_.workgroup_size_z};
    const triple grid = {packet_.grid_size_x, packet_.grid_size_y, packet_.grid_size_z};
    const auto left = [&](std::size_t k, u32 i) { return i64{grid[k]} - i64{i} * most[k]; };
    const auto size = [&](std::size_t k, u32 i) {
      return static_cast<u32>(std::min<i64>(most[k], left(k, i)));
    };
    for (u32 z = 0; left(2, z) > 0; ++z) {
      for (u32 y = 0; left(1, y) > 0; ++y) {
        for (u32 x = 0; left(0, x) > 0; ++x)
          run_block({x, y, z}, {size(0, x), size(1, y), size(2, z)});
      }
    }
    return counted_;
  }

 private:
  /// Each wavefront runs alone as far as the next barrier, so a missing one gives wrong results.
  /// Odd blocks take them in the other order.
  void run_block(const triple& block, const triple& size) {
    static wavefront waves[1024 / 32];
    const u32 count = (size[0] * size[1] * size[2] + lanes_ - 1) / lanes_;
    shared_.assign(packet_.group_segment_size, junk);
    counted_.die = block[0] % counts::dies;
    for (u32 i = 0; i < count; ++i) start(waves[i], block, size, i * lanes_);

    for (bool unfinished = true; std::exchange(unfinished, false);) {
      for (u32 turn = 0; turn < count; ++turn) {
        const u32 i = block[0] % 2 == 0 ? turn : count - 1 - turn;
        if (waves[i].now != wavefront::state::ended) resume(waves[i], block[0], i);
        unfinished = unfinished || waves[i].now != wavefront::state::ended;
      }
    }
  }

  void resume(wavefront& wave, u32 block, u32 number) {
    code_object::line* line = nullptr;
    u64 pc = wave.pc;
    try {
      for (wave.now = wavefront::state::running; wave.now == wavefront::state::running;) {
        line = &code_.line_at(wave.pc);
        pc = std::exchange(wave.pc, wave.pc + line->bytes);
        if (!line->meaning.run) line->meaning = decode(line->text, settings().generation);
        if (line->meaning.counter != nullptr) ++(counted_.*line->meaning.counter);
        line->meaning.run(wave);
      }
    } catch (const std::exception& error) {
      std::ostringstream text;
      text << error.what() << "\n  block " << block << ", wavefront " << number << ", offset 0x"
           << std::hex << pc - code_.base() << ": " << (line != nullptr ? line->text : "");
      throw fault(text.str());
    }
  }

  void start(wavefront& wave, const triple& block, const triple& size, u32 first_thread) {
    wave.pc = packet_.kernel_object + static_cast<u64>(kernel_.entry_offset);
    wave.now = wavefront::state::running;
    wave.lanes = static_cast<int>(lanes_);
    wave.shared = &shared_;
    wave.lane_scratch_bytes = std::max(packet_.private_segment_size, kernel_.scratch_bytes);
    wave.scratch.assign(lanes_ * wave.lane_scratch_bytes, junk);
    wave.in_flight.clear();
    wave.counted = &counted_;
    std::memset(wave.s, junk, sizeof wave.s);
    std::memset(wave.v, junk, 8 * ((kernel_.resources1 & 63) + 1) * sizeof(row));
    set_scalar_inputs(wave, block);
    set_thread_numbers(wave, size, first_thread);
  }

  /// The descriptor asks for some of these, which then follow one another from s0.
  void set_scalar_inputs(wavefront& wave, const triple& block) const {
    const struct {
      int words;
      const void* value;
    } inputs[] = {{4, nullptr}, {2, &packet_}, {2, nullptr}, {2, packet_.kernarg_address}};
    u32* next = wave.s;
    for (int i = 0; i < 4; ++i) {
      if (!bit(kernel_.properties, i)) continue;
      std::memcpy(next, &inputs[i].value, sizeof(void*));
      next += inputs[i].words;
    }

    // Arguments may follow. The code then starts with 256 bytes for firmware that cannot load them.
    if (const u32 words = kernel_.preloaded_arguments & 127; words > 0) {
      const auto* arguments = static_cast<const u32*>(packet_.kernarg_address);
      std::copy_n(arguments + (kernel_.preloaded_arguments >> 7), words, next);
      wave.pc += 256;
    }

    wave.s[scc] = 0;
    if (settings().generation >= 12) {
      wave.s[first_ttmp + 9] = block[0];
      wave.s[first_ttmp + 7] = block[1] | block[2] << 16;
      return;
    }
    next = wave.s + (kernel_.resources2 >> 1 & 31);
    for (std::size_t k = 0; k < 3; ++k) {
      if (bit(kernel_.resources2, 7 + static_cast<int>(k))) *next++ = block[k];
    }
  }

  void set_thread_numbers(wavefront& wave, const triple& size, u32 first_thread) const {
    const u32 active = std::min(lanes_, size[0] * size[1] * size[2] - first_thread);
    wave.set_mask(exec, ~u64{0} >> (64 - active));
    for (u32 lane = 0; lane < active; ++lane) {
      const u32 flat = first_thread + lane;
      const triple thread = {flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]};
      if (settings().generation == 10) {
        for (std::size_t k = 0; k < 3; ++k) wave.v[k].lane[lane] = thread[k];
      } else {
        wave.v[0].lane[lane] = thread[0] | thread[1] << 10 | thread[2] << 20;
      }
    }
  }

  code_object& code_;
  const hsa_kernel_dispatch_packet_t& packet_;
  const kernel_descriptor& kernel_;
  u32 lanes_;
  std::vector<u8> shared_;
  counts counted_;
};

}  // namespace

counts dispatch(code_object& code, const hsa_kernel_dispatch_packet_t& packet) {
  return launch(code, packet).run();
}

}  // namespace emulator
