#pragma once

// Launches the groups kernel, for one job or for the two of a scatter_pair.

#include <cstdint>

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/detail/describe/conversion_desc.hpp"
#include "hipblit/detail/device/groups.hpp"
#include "hipblit/detail/launch/arguments.hpp"

namespace hipblit::detail {

/// Calling this is what makes a file compile them.
template <class File>
const group_kernels& compile_group_kernels() {
  static const group_kernels all{
      compile<groups_kernel<8, 2>, File>(), compile<groups_kernel<8, 4>, File>(),
      compile<groups_kernel<4, 4>, File>(), compile<groups_kernel<1, 4>, File>()};
  return all;
}

/// A job whose lanes are groups, and what each of those is like.
class group_work {
 public:
  const conversion_options& options;
  int length;
  int lanes;  ///< of the longest vectors that are aligned on both sides

  group_work(job& work, const conversion_desc& how) : options(how.options()), work_(work) {
    const geometry& src = work.call.source(0).form;
    const geometry& dst = work.call.whole.form;
    const int codes_in_byte = work.call.has_pairs ? 2 : 1;
    length = to_int(src.shape[src.rank() - 1]) * codes_in_byte;
    src_stride_ = work.call.has_pairs ? src.pair_stride : src.strides[src.rank() - 1];
    dst_stride_ = dst.strides[dst.rank() - 1];
    // In elements. A piece of two vectors is one access in the destination.
    const std::int64_t piece_bits = length | start_bits(work.run.whole, dst) * codes_in_byte;
    const std::int64_t vector_bits = start_bits(work.run.parts[0], src) / src.element_bytes;
    lanes = common_alignment(piece_bits | 2 * vector_bits,
                             to_int(2 * vector_bytes / src.element_bytes)) /
            2;
    if (lanes < 4 || src_stride_ != src.element_bytes || dst_stride_ != 1) lanes = 1;
  }

  [[nodiscard]] number_format from() const { return number_format::of(work_.call.source(0).type); }
  [[nodiscard]] number_format to() const { return number_format::of(work_.call.whole.type); }

  /// A thread that had a whole group would store half of each sector at a time, or have one piece.
  /// So a team takes two such groups, where they follow each other. The second scale costs
  /// instructions, of which 4-bit codes have few to spare.
  void pair_short_groups() {
    job_axis& axis = work_.axes[0];
    const int bytes = work_.call.has_pairs ? length / 2 : length;
    if (length > (work_.call.has_pairs ? 16 : 32) || axis.role != axis_role::plain ||
        axis.extent % 2 != 0 || work_.src_stride(0) != length * src_stride_ ||
        work_.dst_stride(0) != bytes)
      return;
    second_scale_ = axis.operand_stride[scale_operand] * scale_bytes();
    axis.operand_stride[scale_operand] =
        to_int(2 * std::int64_t{axis.operand_stride[scale_operand]});
    axis.extent /= 2;
    axis.stride *= 2;
    work_.of(axis, 0).stride *= 2;
    length *= 2;
  }

  /// The threads of a group, if each takes `thread_lanes` in a round.
  [[nodiscard]] int team(int thread_lanes) const {
    const int needed = divide_up(length, rounds(thread_lanes) * thread_lanes);
    if (needed > exchange_width) return round_up(needed, exchange_width);
    // A thread on its own would load each of its pieces from another half of a cache line.
    const int least = length * src_stride_ > 2 * sector_bytes ? 2 : 1;
    return greater(to_int(floor_power_of_two(2 * needed - 1)), least);
  }

  /// Returns its blocks.
  std::int64_t describe(group_job& made, int thread_lanes, int threads) const {
    const walk_order order = walk_order::of(work_);
    geometry_writer<index_map>(made.geometry, work_).write(order, {});
    made.geometry.count = to_int(order.count());
    made.team = divider_for(team(thread_lanes));
    made.teams = threads / made.team.value;
    made.length = length;
    made.rounds = rounds(thread_lanes);
    made.scales = options.operands[scale_operand].data;
    made.second_scale = second_scale_;
    made.src_stride = src_stride_;
    made.dst_stride = dst_stride_;
    return divide_up(order.count(), made.teams);
  }

  [[nodiscard]] scale_formula formula() const {
    const number_format code = to();
    const float largest = code.kind == number_kind::floating
                              ? bit_cast<float>(as_float_bits(code, largest_code(code)))
                              : (code.integer ? 127.0F : 6.0F);
    return {options.rule(), largest, to_int(float_bits(largest) >> float_fraction_bits) - 127,
            to_int(scale_bytes())};
  }

 private:
  /// The low bits that the address of a group may have.
  static std::int64_t start_bits(address bits, const geometry& form) {
    for (int k = 0; k + 1 < form.rank(); ++k) bits |= form.shape[k] > 1 ? form.strides[k] : 0;
    return bits & (line_bytes - 1);
  }

  [[nodiscard]] int rounds(int thread_lanes) const {
    return divide_up(length, max_team_threads * thread_lanes);
  }
  [[nodiscard]] std::int64_t scale_bytes() const {
    return options.operands[scale_operand].form.element_bytes;
  }

  job& work_;
  std::int64_t src_stride_, dst_stride_, second_scale_ = 0;
};

template <int Lanes, int Pieces, class Executor>
status launch_groups_of(const launcher<Executor>& on, const kernel_addresses& compiled,
                        const group_work* jobs, int count) {
  using Kernel = groups_kernel<Lanes, Pieces>;
  constexpr int thread_lanes = Pieces * Kernel::piece_lanes;
  const int team = greater(jobs[0].team(thread_lanes), jobs[count - 1].team(thread_lanes));
  const int threads = greater(usual_team_threads / team, 1) * team;

  Kernel body;
  body.compiled = compiled;
  body.from = {jobs[0].from()};
  body.to = {jobs[0].to()};
  body.rules = {true, false, jobs[0].options.overflows != overflow::never_saturates, false, false};
  body.formula = jobs[0].formula();
  std::int64_t blocks = jobs[0].describe(body.jobs[0], thread_lanes, threads);
  body.first_job_blocks = to_int(blocks);
  if (count > 1) blocks += jobs[1].describe(body.jobs[1], thread_lanes, threads);
  return on.launch(body, blocks, team > exchange_width ? Kernel::cell_of(threads) : 0, threads);
}

/// One job, or two that have the same types and options.
template <class Executor>
HIPBLIT_FOR_SPEED status launch_groups(const launcher<Executor>& on, group_work* jobs, int count) {
  // Up to this, more resident threads gain more than fewer set-ups would.
  constexpr int most_short_lanes = 128;
  const group_kernels& compiled = *jobs[0].options.kernels;
  const int lanes = lesser(jobs[0].lanes, jobs[count - 1].lanes);
  if (lanes == 8 && greater(jobs[0].length, jobs[count - 1].length) <= most_short_lanes) {
    for (int i = 0; i < count; ++i) jobs[i].pair_short_groups();
    return launch_groups_of<8, 2>(on, compiled.short_groups, jobs, count);
  }
  if (lanes == 8) return launch_groups_of<8, 4>(on, compiled.eight_lanes, jobs, count);
  if (lanes == 4) return launch_groups_of<4, 4>(on, compiled.four_lanes, jobs, count);
  return launch_groups_of<1, 4>(on, compiled.one_lane, jobs, count);
}

}  // namespace hipblit::detail
