#pragma once

// The calls behind the operators. Their files include nothing of PyTorch, and each is compiled
// twice: by the host's compiler for `hb::host`, and by the GPU's for a stream.

#include <hipblit/hipblit.hpp>
#include <optional>
#include <vector>

#if defined(HIPBLIT_GPU)
#include <atomic>
#include <hipblit/specializer.hpp>
#endif

namespace hipblit_torch {

namespace hb = hipblit;

using output = hb::view<void>;
using input = hb::view<const void>;

/// A stream, as a type that the host's compiler knows too.
struct gpu_stream {
  void* handle;
};

/// What most calls have.
struct transfer {
  output dst;
  hb::border rule;
  std::optional<hb::conversion> how;

  /// Gives `f(conversion or nothing)`.
  template <class F>
  hb::status run(F f) const {
    return how ? f(*how) : f();
  }
};

// `On` is `hb::host_t` or `gpu_stream`.

template <class On>
struct single_calls {
  static hb::status pad(const transfer& to, const input& src, const hb::dims& before,
                        const hb::dims& after, On on);
  static hb::status zero(const output& dst, On on);
  static hb::status crop(const transfer& to, const input& src, const input& origins, On on);
};

template <class On>
struct list_calls {
  static hb::status concat(const output& dst, const std::vector<input>& sources, int axis, On on);
  static hb::status pad_and_stack(const transfer& to, const std::vector<input>& sources, On on);
};

template <class On>
struct indexed_calls {
  static hb::status take(const transfer& to, const input& src, const input& indices,
                         const hb::axes& along, bool scatters, bool from_end, On on);
  static hb::status sequences(const transfer& to, const input& src, const input& offsets,
                              bool packs, bool right_aligned, On on);
  static hb::status scatter_pair(const transfer (&to)[2], const input (&srcs)[2],
                                 const input& slots, const hb::axes (&along)[2], On on);
};

template <class On>
struct page_calls {
  static hb::status copy_indexed(const output& dst, const input& src, const input& dst_indices,
                                 const input& src_indices, const hb::axes& along,
                                 std::optional<int> max_blocks, On on);
  /// In a destination that `is_new`, the rows of no sequence get zeros.
  static hb::status gather_pages(const transfer& to, const input& cache, const input& table,
                                 const input& offsets, const hb::axes& along, bool is_new, On on);
  /// A conversion that brings the kernels for `On`.
  static hb::conversion computing(const output& scales, std::optional<hb::scale_rule> rule);
};

/// Where the GPU finds a byte of the host's, or null if that is not pinned.
void* pinned_address(const void* on_host);

template <class On>
struct resizing_calls {
  static hb::status stack(const transfer& to, const std::vector<hb::image>& images,
                          const std::vector<hb::placement>& placements, hb::filter way, On on);
  /// Of whole frames, or of `boxes` in them.
  static hb::status resize(const transfer& to, const hb::image& frames,
                           const std::optional<input>& boxes, hb::filter way, On on);
};

// The `On` that this compiler builds for, and how hipblit takes it.
#if defined(HIPBLIT_GPU)
using own_on = gpu_stream;
/// Null unless `specialize` is on. Both cases have one type, so that the calls compile once.
inline std::atomic<const hb::specializer*> specializer_in_use{nullptr};
inline hb::detail::specialized_stream taken(gpu_stream on) {
  const hb::specializer* const tuned = specializer_in_use;
  auto* const stream = static_cast<hb::stream_t>(on.handle);
  return tuned != nullptr ? tuned->on(stream) : hb::detail::specialized_stream{{}, nullptr, stream};
}
#else
using own_on = hb::host_t;
inline hb::host_t taken(hb::host_t on) { return on; }
#endif

}  // namespace hipblit_torch
