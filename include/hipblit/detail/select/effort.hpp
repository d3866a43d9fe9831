#pragma once

// The model that every estimate shares. A launch keeps several parts of the GPU busy, and takes
// about as long as the busiest.

#include <cstdint>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

/// The threads whose accesses are served together. The weights make up for a wavefront of 64.
inline constexpr int threads_in_step = 32;

template <class T>
constexpr double real(T value) {
  return static_cast<double>(value);
}

/// The aligned pieces of memory that some evenly spaced elements lie in.
class footprint {
 public:
  /// `alignment_bits` are the first element's address and the strides that it may move by.
  footprint(std::int64_t element_bytes, std::int64_t alignment_bits)
      : element_(real(element_bytes)), bits_(alignment_bits) {}

  void add(double count, double stride) {
    if (count <= 1 || stride == 0) return;
    int place = rank_++;
    for (; place > 0 && axes_[place - 1].stride > stride; --place) axes_[place] = axes_[place - 1];
    axes_[place] = {count, stride};
  }

  /// On average over the alignments.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE double pieces(int piece) const {
    double run = element_;
    double runs = 1;
    for (int k = 0; k < rank_; ++k) {
      const bool skips_none = runs == 1 && axes_[k].stride < run + piece;
      run += skips_none ? axes_[k].stride * (axes_[k].count - 1) : 0;
      runs *= skips_none ? 1 : axes_[k].count;
    }
    const int grain = common_alignment(bits_, piece);
    return runs * (__builtin_ceil(run / grain) * grain + piece - grain) / piece;
  }

 private:
  struct axis {
    double count, stride;
  };

  double element_;
  std::int64_t bits_;
  int rank_ = 0;
  axis axes_[max_axes + 4];
};

/// The sectors that one side of a copy covers.
HIPBLIT_OUT_OF_LINE inline double sectors_of(const copy_desc& copy, bool in_dst) {
  std::int64_t bits = in_dst ? copy.dst : copy.src;
  for (int k = 1; k < copy.rank; ++k)
    bits |= in_dst ? copy.axis[k].dst_stride : copy.axis[k].src_stride;
  footprint all(copy.axis[0].extent * (in_dst ? copy.dst_element : copy.src_element), bits);
  for (int k = 1; k < copy.rank; ++k) {
    const copy_axis& axis = copy.axis[k];
    const std::int64_t read =
        axis.looked_up() ? axis.src_extent : lesser(axis.src_extent, axis.extent);
    all.add(real(in_dst ? axis.extent : read),
            real(magnitude(in_dst ? axis.dst_stride : axis.src_stride)));
  }
  return all.pieces(sector_bytes);
}

/// What a launch asks of the GPU.
struct effort {
  double sectors = 0;          ///< to and from memory, or the last level of cache
  double partial_sectors = 0;  ///< of those, written in part
  double threads = 0;
  double instructions = 0, waits = 0;  ///< of all threads; a wait is for a load
  double lines = 0;                    ///< turns of the units' own caches and shared memory
  double sectors_read = 0, sectors_written = 0;  ///< between the units and the shared cache

  void add(const effort& other, double times) {
    sectors += times * other.sectors;
    partial_sectors += times * other.partial_sectors;
    threads += times * other.threads;
    instructions += times * other.instructions;
    waits += times * other.waits;
    lines += times * other.lines;
    sectors_read += times * other.sectors_read;
    sectors_written += times * other.sectors_written;
  }

  /// Counts the sectors of a destination of so many `bytes`. Those beyond its size have gaps.
  void write(double own_sectors, double bytes) {
    sectors += own_sectors;
    partial_sectors += clamped(2 * (own_sectors - bytes / sector_bytes), 0, own_sectors);
  }

  /// For a job that moves `traffic` bytes, where a unit runs so many blocks at once.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE double nanoseconds(double traffic, int unit_blocks,
                                                       const tuning& tuned) const {
    const cost_weights& w = tuned.cost;
    const bool cached = tuned.caches(traffic);
    const double thread_time =
        (waits * (cached ? w.cache_wait : w.memory_wait) + instructions * w.step) / threads;
    const double busy[] = {
        cached ? sectors * w.cached_sector
               : sectors * w.memory_sector + partial_sectors * w.partial_sector,
        instructions / threads_in_step * w.instruction, lines * w.line,
        sectors_read * w.sector_read + sectors_written * w.sector_written,
        thread_time * greater(threads / (unit_blocks * block_threads), tuned.units)};
    // Near the largest, and somewhat more where several are close to it.
    double sum = 0;
    for (const double time : busy) sum += time * time * time * time;
    return w.launch + __builtin_sqrt(__builtin_sqrt(sum)) / tuned.units;
  }
};

/// No launch that moves so many bytes takes less.
inline double least_nanoseconds(double traffic, const tuning& tuned) {
  return tuned.cost.launch +
         traffic / sector_bytes *
             (tuned.caches(traffic) ? tuned.cost.cached_sector : tuned.cost.memory_sector) /
             tuned.units;
}

/// Calls `f(i)` for a few parts that stand for all, and returns their share of the job's elements.
template <class F>
double for_sample_parts(const job& work, F f) {
  const std::int64_t samples = lesser(work.size, 4);
  double elements = 0;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t i = s * work.size / samples;
    elements += real(work[i].count());
    f(i);
  }
  return elements / real(work.elements());
}

}  // namespace hipblit::detail
