// Branches, calls, barriers and waits.

#include <algorithm>

#include "operands.hpp"

namespace emulator {
namespace {

template <class Condition>
meaning branch_if(Condition taken) {
  return [taken](const instruction& parsed) -> action {
    const i64 bytes = 4 * i64{static_cast<i16>(parsed.operands[0].integer)};
    return [taken, bytes](wavefront& wave) {
      if (taken(wave)) wave.pc += static_cast<u64>(bytes);
    };
  };
}

/// The instruction that calls `f(wave, operands)`.
template <class F>
meaning doing(F f) {
  return [f](const instruction& parsed) -> action {
    return [f, all = parsed.operands](wavefront& wave) { f(wave, all); };
  };
}

meaning stopping(wavefront::state until) {
  return doing([until](wavefront& wave, const auto& /*all*/) { wave.now = until; });
}

/// Every access has ended already, so this only counts what a real wavefront would wait for.
action wait_count(const instruction& parsed) {
  const bool waits = parsed.modifiers.count("vmcnt") != 0;
  const std::size_t left = waits ? static_cast<std::size_t>(parsed.number("vmcnt")) : SIZE_MAX;
  return [left](wavefront& wave) {
    auto& queue = wave.in_flight;
    if (queue.size() <= left) return;
    const auto end = queue.end() - static_cast<std::ptrdiff_t>(left);
    counts& counted = *wave.counted;
    counted.most_loads_in_flight =
        std::max<i64>(counted.most_loads_in_flight,
                      std::count(queue.begin(), queue.end(), wavefront::access::load));
    // The counter is in order, so a wait for a load covers earlier stores at no further cost.
    if (end[-1] == wavefront::access::store) ++counted.waits_for_stores;
    queue.erase(queue.begin(), end);
  };
}

void call(wavefront& wave, const std::vector<operand>& all) {
  write_scalar(wave, all[0], std::exchange(wave.pc, read_scalar<u64>(wave, all[1])));
}

}  // namespace

table control_instructions() {
  using wave = wavefront;
  // clang-format off
  return {
      {"s_branch", branch_if([](const wave& /*w*/) { return true; })},
      {"s_cbranch_scc0", branch_if([](const wave& w) { return w.s[scc] == 0; })},
      {"s_cbranch_scc1", branch_if([](const wave& w) { return w.s[scc] != 0; })},
      {"s_cbranch_vccz", branch_if([](const wave& w) { return w.mask(vcc) == 0; })},
      {"s_cbranch_vccnz", branch_if([](const wave& w) { return w.mask(vcc) != 0; })},
      {"s_cbranch_execz", branch_if([](const wave& w) { return w.mask(exec) == 0; })},
      {"s_cbranch_execnz", branch_if([](const wave& w) { return w.mask(exec) != 0; })},
      {"s_getpc_b64", doing([](wave& w, const auto& all) { write_scalar(w, all[0], w.pc); })},
      {"s_setpc_b64", doing([](wave& w, const auto& all) { w.pc = read_scalar<u64>(w, all[0]); })},
      {"s_swappc_b64", doing(call)},
      {"s_barrier s_barrier_wait", stopping(wave::state::at_barrier)},
      {"s_endpgm", stopping(wave::state::ended)},
      {"s_waitcnt", wait_count},
  };
  // clang-format on
}

}  // namespace emulator
