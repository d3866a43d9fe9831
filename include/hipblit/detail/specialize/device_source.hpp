#pragma once

// Made by scripts/embed_device_code.py from device/specialized.hpp. Do not edit it.

namespace hipblit::detail {

// clang-format off
template <class Sink, class Own>
void list_arguments(Sink& sink, const Own& own) {
  sink.constant("arguments_streaming", own.streaming);
}
template <class Sink, class Own>
void list_conversion_rules(Sink& sink, const Own& own) {
  sink.constant("conversion_rules_computes", own.computes);
  sink.constant("conversion_rules_toward_zero", own.toward_zero);
  sink.constant("conversion_rules_saturates", own.saturates);
  sink.constant("conversion_rules_wraps", own.wraps);
  sink.constant("conversion_rules_narrows", own.narrows);
}
template <class Sink, class Own>
void list_border_constant(Sink& sink, const Own& own) {
  sink.constant("border_constant_is_used", own.is_used);
  sink.constant("border_constant_is_uniform", own.is_uniform);
  sink.constant("border_constant_is_converted", own.is_converted);
  sink.constant("border_constant_lane_bytes", own.lane_bytes);
  sink.constant("border_constant_period", own.period);
  sink.constant("border_constant_plane", own.plane);
  sink.constant("border_constant_plane_words", own.plane_words);
}
template <class Sink, class Own>
void list_axis(Sink& sink, const Own& own) {
  sink.constant("axis_extent", own.extent);
  sink.constant("axis_dense_stride", own.dense_stride);
  sink.constant("axis_stride", own.stride);
  sink.constant("axis_is_mapped", own.is_mapped);
  sink.constant("axis_entry_stride", own.entry_stride);
  sink.constant("axis_operand_stride", own.operand_stride);
}
template <class Sink, class Own>
void list_repeated_axis(Sink& sink, const Own& own) {
  sink.constant("repeated_axis_axis", own.axis);
  sink.constant("repeated_axis_group_mask", own.group_mask);
  sink.constant("repeated_axis_is_mapped", own.is_mapped);
  sink.constant("repeated_axis_extent", own.extent);
  sink.constant("repeated_axis_spacing", own.spacing);
  sink.constant("repeated_axis_stride", own.stride);
  sink.constant("repeated_axis_dense_shift", own.dense_shift);
  sink.constant("repeated_axis_dense_stride", own.dense_stride);
  sink.constant("repeated_axis_entry_stride", own.entry_stride);
  sink.constant("repeated_axis_scale_stride", own.scale_stride);
}
template <class Sink, class Own>
void list_job_geometry(Sink& sink, const Own& own) {
  sink.constant("job_geometry_rank", own.rank);
  sink.constant("job_geometry_writes_mapped", own.writes_mapped);
  sink.constant("job_geometry_has_operands", own.has_operands);
}
template <class Sink, class Own>
void list_operand_arrays(Sink& sink, const Own& own) {
  sink.constant("operand_arrays_lane_step", own.lane_step);
}
template <class Sink, class Own>
void list_sized_lanes(Sink& sink, const Own& own) {
  sink.constant("sized_lanes_bytes", own.bytes);
}
template <class Sink, class Own>
void list_requantizing_op(Sink& sink, const Own& own) {
  sink.constant("requantizing_op_count", own.count);
}
template <class Sink, class Own>
void list_conversion_steps(Sink& sink, const Own& own) {
  sink.constant("conversion_steps_use", own.use);
  sink.constant("conversion_steps_scale_type", own.scale_type);
  sink.constant("conversion_steps_scale_bytes", own.scale_bytes);
  sink.constant("conversion_steps_has_zero", own.has_zero);
  sink.constant("conversion_steps_is_affine", own.is_affine);
  sink.constant("conversion_steps_has_channels", own.has_channels);
  sink.constant("conversion_steps_channels_alternate", own.channels_alternate);
  sink.constant("conversion_steps_channel", own.channel);
}
template <class Sink, class Own>
void list_paired_op(Sink& sink, const Own& own) {
  sink.constant("paired_op_pair_stride", own.pair_stride);
}
template <class Sink, class Own>
void list_elementwise_kernel(Sink& sink, const Own& own) {
  sink.constant("elementwise_kernel_skips_in_place", own.skips_in_place);
  sink.constant("elementwise_kernel_gapped_run", own.gapped_run);
}
template <class Sink, class Own>
void list_index_array(Sink& sink, const Own& own) {
  sink.constant("index_array_narrow_sign", own.narrow_sign);
  sink.constant("index_array_bytes", own.bytes);
  sink.constant("index_array_is_signed", own.is_signed);
  sink.constant("index_array_from_end", own.from_end);
}
template <class Sink, class Own>
void list_part_table(Sink& sink, const Own& own) {
  sink.constant("part_table_join", own.join);
  sink.constant("part_table_starts", own.starts);
  sink.constant("part_table_last_part", own.last_part);
  sink.constant("part_table_first_step", own.first_step);
}
template <class Sink, class Own>
void list_view_axis(Sink& sink, const Own& own) {
  sink.constant("view_axis_before", own.before);
  sink.constant("view_axis_extent", own.extent);
  sink.constant("view_axis_stride", own.stride);
}
template <class Sink, class Own>
void list_view_map(Sink& sink, const Own& own) {
  sink.constant("view_map_mode", own.mode);
  sink.constant("view_map_has_source", own.has_source);
}
template <class Sink, class Own>
void list_lookup_map(Sink& sink, const Own& own) {
  sink.constant("lookup_map_mode", own.mode);
  sink.constant("lookup_map_item", own.item);
}
template <class Sink, class Own>
void list_index_map(Sink& sink, const Own& own) {
  sink.constant("index_map_indexed_rank", own.indexed_rank);
  sink.constant("index_map_outermost", own.outermost);
}
template <class Sink, class Own>
void list_sequence_map(Sink& sink, const Own& own) {
  sink.constant("sequence_map_row_stride", own.row_stride);
  sink.constant("sequence_map_entry_stride", own.entry_stride);
  sink.constant("sequence_map_first_position", own.first_position);
  sink.constant("sequence_map_padded_length", own.padded_length);
  sink.constant("sequence_map_row_operand_stride", own.row_operand_stride);
}
template <class Sink, class Own>
void list_cropped_axis(Sink& sink, const Own& own) {
  sink.constant("cropped_axis_stride", own.stride);
  sink.constant("cropped_axis_first", own.first);
  sink.constant("cropped_axis_reach", own.reach);
  sink.constant("cropped_axis_column", own.column);
}
template <class Sink, class Own>
void list_crop_map(Sink& sink, const Own& own) {
  sink.constant("crop_map_entry_stride", own.entry_stride);
}
template <class Sink, class Own>
void list_index_pair_map(Sink& sink, const Own& own) {
  sink.constant("index_pair_map_entry_strides", own.entry_strides);
}
template <class Sink, class Own>
void list_page_map(Sink& sink, const Own& own) {
  sink.constant("page_map_offset_stride", own.offset_stride);
  sink.constant("page_map_fills_gaps", own.fills_gaps);
  sink.constant("page_map_page", own.page);
  sink.constant("page_map_slot", own.slot);
}
template <class Sink, class Own>
void list_row_layout(Sink& sink, const Own& own) {
  sink.constant("row_layout_threads", own.threads);
  sink.constant("row_layout_axes", own.axes);
  sink.constant("row_layout_length", own.length);
  sink.constant("row_layout_pixel_lanes", own.pixel_lanes);
  sink.constant("row_layout_lane_shift", own.lane_shift);
  sink.constant("row_layout_dst_shift", own.dst_shift);
  sink.constant("row_layout_skew_mask", own.skew_mask);
  sink.constant("row_layout_lane_stride", own.lane_stride);
  sink.constant("row_layout_is_strided", own.is_strided);
  sink.constant("row_layout_repeats_within", own.repeats_within);
  sink.constant("row_layout_is_joined", own.is_joined);
  sink.constant("row_layout_part_starts", own.part_starts);
  sink.constant("row_layout_spare_lanes", own.spare_lanes);
}
template <class Sink, class Own>
void list_tile_rounds(Sink& sink, const Own& own) {
  sink.constant("tile_rounds_axis", own.axis);
  sink.constant("tile_rounds_leading", own.leading);
}
template <class Sink, class Own>
void list_tile_axis(Sink& sink, const Own& own) {
  sink.constant("tile_axis_tiles", own.tiles);
  sink.constant("tile_axis_count", own.count);
  sink.constant("tile_axis_extent", own.extent);
  sink.constant("tile_axis_before", own.before);
  sink.constant("tile_axis_last_window", own.last_window);
  sink.constant("tile_axis_runs", own.runs);
  sink.constant("tile_axis_source_stride", own.source_stride);
  sink.constant("tile_axis_destination_stride", own.destination_stride);
  sink.constant("tile_axis_shared_stride", own.shared_stride);
  sink.constant("tile_axis_run_stride", own.run_stride);
  sink.constant("tile_axis_run_weight", own.run_weight);
  sink.constant("tile_axis_job_weight", own.job_weight);
  sink.constant("tile_axis_level", own.level);
  sink.constant("tile_axis_source_extent", own.source_extent);
}
template <class Sink, class Own>
void list_stacked_axis(Sink& sink, const Own& own) {
  sink.constant("stacked_axis_runs", own.runs);
  sink.constant("stacked_axis_stride", own.stride);
  sink.constant("stacked_axis_shared_stride", own.shared_stride);
}
template <class Sink, class Own>
void list_pick_level(Sink& sink, const Own& own) {
  sink.constant("pick_level_stride", own.stride);
  sink.constant("pick_level_table", own.table);
  sink.constant("pick_level_entries", own.entries);
  sink.constant("pick_level_first_axis", own.first_axis);
  sink.constant("pick_level_end_axis", own.end_axis);
  sink.constant("pick_level_origin_weight", own.origin_weight);
  sink.constant("pick_level_bias", own.bias);
}
template <class Sink, class Own>
void list_shared_padding(Sink& sink, const Own& own) {
  sink.constant("shared_padding_shift", own.shift);
  sink.constant("shared_padding_bytes", own.bytes);
}
template <class Sink, class Own>
void list_tile_layout(Sink& sink, const Own& own) {
  sink.constant("tile_layout_threads", own.threads);
  sink.constant("tile_layout_rank", own.rank);
  sink.constant("tile_layout_level_axes", own.level_axes);
  sink.constant("tile_layout_maps_in_tile", own.maps_in_tile);
  sink.constant("tile_layout_run_axis", own.run_axis);
  sink.constant("tile_layout_steps_along_run", own.steps_along_run);
  sink.constant("tile_layout_prefetches", own.prefetches);
  sink.constant("tile_layout_source_round", own.source_round);
  sink.constant("tile_layout_destination_round", own.destination_round);
  sink.constant("tile_layout_shares_words", own.shares_words);
  sink.constant("tile_layout_loading_threads", own.loading_threads);
  sink.constant("tile_layout_loads", own.loads);
  sink.constant("tile_layout_stacked_rank", own.stacked_rank);
  sink.constant("tile_layout_load_spacing", own.load_spacing);
  sink.constant("tile_layout_is_skewed", own.is_skewed);
  sink.constant("tile_layout_first_thread", own.first_thread);
  sink.constant("tile_layout_source_threads", own.source_threads);
  sink.constant("tile_layout_source_bytes", own.source_bytes);
  sink.constant("tile_layout_source_start", own.source_start);
  sink.constant("tile_layout_shared_start", own.shared_start);
  sink.constant("tile_layout_pick_start", own.pick_start);
  sink.constant("tile_layout_destination_threads", own.destination_threads);
  sink.constant("tile_layout_storing_threads", own.storing_threads);
  sink.constant("tile_layout_unit", own.unit);
  sink.constant("tile_layout_run_count", own.run_count);
  sink.constant("tile_layout_step_count", own.step_count);
  sink.constant("tile_layout_run_span", own.run_span);
  sink.constant("tile_layout_halo", own.halo);
  sink.constant("tile_layout_skew_mask", own.skew_mask);
  sink.constant("tile_layout_steps", own.steps);
  sink.constant("tile_layout_destination_step", own.destination_step);
  sink.constant("tile_layout_shared_step", own.shared_step);
  sink.constant("tile_layout_period", own.period);
  sink.constant("tile_layout_is_linear", own.is_linear);
  sink.constant("tile_layout_table_count", own.table_count);
  sink.constant("tile_layout_inner_level", own.inner_level);
  sink.constant("tile_layout_part_starts", own.part_starts);
  sink.constant("tile_layout_row_lanes", own.row_lanes);
  sink.constant("tile_layout_entry_level", own.entry_level);
  sink.constant("tile_layout_inverse_lanes", own.inverse_lanes);
  sink.constant("tile_layout_inverse_group", own.inverse_group);
}

/// In pieces, since a compiler may limit the length of a string.
inline constexpr const char* device_source[] = {
R"text(namespace hipblit::detail {
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using uint32_t = unsigned;
#if defined(__INT64_TYPE__)
using int64_t = __INT64_TYPE__;
using uint64_t = __UINT64_TYPE__;
#else
using int64_t = long;
using uint64_t = unsigned long;
#endif
template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;
template <bool First, class A, class B>
struct choose {
using type = A;
};
template <class A, class B>
struct choose<false, A, B> {
using type = B;
};
template <bool First, class A, class B>
using conditional = typename choose<First, A, B>::type;
template <class T>
struct type_tag {
using type = T;
};
template <class T>
using same = typename type_tag<T>::type;
template <class T>
using structural = T;
template <int Bytes>
using unsigned_of = conditional<Bytes <= 2, conditional<Bytes == 1, uint8_t, uint16_t>,
conditional<Bytes == 4, uint32_t, uint64_t>>;
}
)text",
R"text(#if defined(__HIP__)
#define HIPBLIT_HIP 1
#define HIPBLIT_BACKEND hip_backend
#elif defined(__CUDACC__)
#define HIPBLIT_CUDA 1
#define HIPBLIT_BACKEND cuda_backend
#else
#define HIPBLIT_BACKEND host_backend
#endif
#if defined(HIPBLIT_HIP)
#define HIPBLIT_GPU 1
#define HIPBLIT_HOST_DEVICE __attribute__((host, device))
#define HIPBLIT_DEVICE __attribute__((device, always_inline))
#define HIPBLIT_KERNEL __attribute__((global))
#elif defined(HIPBLIT_CUDA)
#define HIPBLIT_GPU 1
#define HIPBLIT_HOST_DEVICE __host__ __device__
#define HIPBLIT_DEVICE __device__ __attribute__((always_inline))
#define HIPBLIT_KERNEL __global__
#else
#define HIPBLIT_HOST_DEVICE
#endif
#if defined(__CUDACC_RTC__)
#define __builtin_fabsf fabsf
#define __builtin_fma fma
#define __builtin_rintf rintf
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define HIPBLIT_DEVICE_PASS 1
#define HIPBLIT_INLINE HIPBLIT_HOST_DEVICE inline __attribute__((always_inline))
#define HIPBLIT_UNROLL _Pragma("unroll")
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPBLIT_ROLLED _Pragma("clang loop unroll(disable) vectorize_width(1) interleave_count(1)")
#else
#define HIPBLIT_ROLLED _Pragma("unroll 1")
#endif
#else
#define HIPBLIT_INLINE HIPBLIT_HOST_DEVICE inline
#define HIPBLIT_UNROLL
#define HIPBLIT_ROLLED
#endif
#if !defined(HIPBLIT_SPECIALIZED)
#define HIPBLIT_STRUCTURAL HIPBLIT_ROLLED
#elif defined(HIPBLIT_HIP)
#define HIPBLIT_STRUCTURAL _Pragma("clang loop unroll(full)")
#else
#define HIPBLIT_STRUCTURAL HIPBLIT_UNROLL
#endif
#if defined(HIPBLIT_HIP)
#define HIPBLIT_KNOWN __attribute__((internal_linkage)) static constexpr
#else
#define HIPBLIT_KNOWN static constexpr
#endif
#define HIPBLIT_EACH(i, count) \
HIPBLIT_UNROLL               \
for (int i = 0; i < (count); ++i)
#if defined(HIPBLIT_DEVICE_PASS)
#define HIPBLIT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define HIPBLIT_INLINE_LAMBDA
#endif
)text",
R"text(namespace hipblit::detail {
template <class To, class From>
HIPBLIT_INLINE To bit_cast(const From& from) {
static_assert(sizeof(To) == sizeof(From));
#if defined(__CUDACC_RTC__)
return __builtin_bit_cast(To, from);
#else
To to;
__builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
return to;
#endif
}
HIPBLIT_INLINE uint32_t multiply_high(uint32_t a, uint32_t b) {
#if defined(__CUDA_ARCH__)
return __umulhi(a, b);
#else
return static_cast<uint32_t>(uint64_t{a} * b >> 32);
#endif
}
HIPBLIT_INLINE int leading_zeros(uint64_t bits) {
#if defined(__CUDA_ARCH__)
return __clzll(static_cast<long long>(bits));
#else
return __builtin_clzll(bits);
#endif
}
HIPBLIT_INLINE uint32_t align_bytes(uint32_t low, uint32_t high, int shift) {
const auto bytes = static_cast<uint32_t>(shift);
#if defined(__HIP_DEVICE_COMPILE__)
return __builtin_amdgcn_alignbyte(high, low, bytes & 3);
#elif defined(__CUDA_ARCH__)
return __funnelshift_r(low, high, 8 * bytes);
#else
return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> 8 * (bytes & 3));
#endif
}
HIPBLIT_INLINE uint32_t pack_bytes(uint32_t low, uint32_t high) {
#if defined(__CUDA_ARCH__)
return __byte_perm(low, high, 0x40);
#else
return (low & 0xff) | high << 8;
#endif
}
HIPBLIT_INLINE uint32_t pack_halves(uint32_t low, uint32_t high) {
#if defined(__HIP_DEVICE_COMPILE__)
return __builtin_amdgcn_perm(high, low, 0x05040100);
#elif defined(__CUDA_ARCH__)
uint32_t both;
asm("mov.b32 %0, {%1, %2};"
: "=r"(both)
: "h"(static_cast<uint16_t>(low)), "h"(static_cast<uint16_t>(high)));
return both;
#else
return (low & 0xffff) | high << 16;
#endif
}
HIPBLIT_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t order) {
#if defined(__HIP_DEVICE_COMPILE__)
return __builtin_amdgcn_perm(high, low, order);
#elif defined(__CUDA_ARCH__)
const uint32_t nibbles = order | order >> 4;
return __byte_perm(low, high, (nibbles & 0xff) | (nibbles >> 8 & 0xff00));
#else
uint32_t picked = 0;
for (int i = 0; i < 32; i += 8)
picked |= static_cast<uint32_t>((uint64_t{high} << 32 | low) >> 8 * (order >> i & 7) & 0xff)
<< i;
return picked;
#endif
}
HIPBLIT_INLINE uint32_t greater_halves(uint32_t a, uint32_t b) {
#if defined(__HIP_DEVICE_COMPILE__)
using halves = uint16_t __attribute__((ext_vector_type(2)));
return bit_cast<uint32_t>(__builtin_elementwise_max(bit_cast<halves>(a), bit_cast<halves>(b)));
#elif defined(__CUDA_ARCH__)
return __vmaxu2(a, b);
#else
return ((a > b ? a : b) & 0xffff0000) | ((a << 16 > b << 16 ? a : b) & 0xffff);
#endif
}
HIPBLIT_INLINE int multiply_short(int a, int b) {
#if defined(__HIP_DEVICE_COMPILE__)
return (a << 8 >> 8) * (b << 8 >> 8);
#else
return a * b;
#endif
}
HIPBLIT_INLINE int64_t wide_product(int a, int b) {
#if defined(__CUDA_ARCH__)
int64_t product;
asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
return product;
#else
return int64_t{a} * b;
#endif
}
HIPBLIT_INLINE uint32_t byte_of(uint32_t word, int which) {
#if defined(__CUDA_ARCH__)
return __byte_perm(word, 0, 0x4440U + static_cast<uint32_t>(which));
#else
return word >> 8 * which & 0xff;
#endif
}
HIPBLIT_INLINE uint32_t weigh_bytes(uint32_t pair, uint32_t weights) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
return __dp2a_lo(weights, pair, 0U);
#else
return byte_of(pair, 0) * (weights & 0xffff) + byte_of(pair, 1) * (weights >> 16);
#endif
}
HIPBLIT_INLINE int clamped_to_byte(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
asm("min.relu.s32 %0, %0, 255;" : "+r"(value));
return value;
#else
return value < 0 ? 0 : (value > 255 ? 255 : value);
#endif
}
HIPBLIT_INLINE uint32_t push_saturated(uint32_t word, int high, int low) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 720
asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(high), "r"(low));
return word;
#else
return word << 16 | static_cast<uint32_t>(clamped_to_byte(high) << 8 | clamped_to_byte(low));
#endif
}
template <class Word>
HIPBLIT_INLINE void renew([[maybe_unused]] Word& word) {
#if defined(__HIP_DEVICE_COMPILE__)
asm volatile("" : "+v"(word));
#elif defined(__CUDA_ARCH__)
if constexpr (is_same<Word, int> || is_same<Word, uint32_t>) asm volatile("" : "+r"(word));
if constexpr (is_same<Word, int64_t> || is_same<Word, uint64_t>) asm volatile("" : "+l"(word));
#endif
}
template <class Word>
HIPBLIT_INLINE Word renewed(Word word) {
renew(word);
return word;
}
template <class Word>
HIPBLIT_INLINE Word finished(Word word) {
#if defined(__CUDA_ARCH__) && !defined(HIPBLIT_SPECIALIZED)
renew(word);
#endif
return word;
}
HIPBLIT_INLINE void await([[maybe_unused]] const uint32_t& word) {
#if defined(__HIP_DEVICE_COMPILE__)
asm volatile("" ::"v"(word));
#endif
}
HIPBLIT_INLINE int uniform(int value) {
#if defined(__HIP_DEVICE_COMPILE__)
return __builtin_amdgcn_readfirstlane(value);
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
return __reduce_max_sync(~0U, value);
#else
return value;
#endif
}
#if defined(__CUDA_ARCH__)
inline constexpr bool has_few_registers = true;
#else
inline constexpr bool has_few_registers = false;
#endif
template <class T>
HIPBLIT_INLINE void forget([[maybe_unused]] T& value) {
if constexpr (has_few_registers) value = {};
}
template <class T>
HIPBLIT_INLINE T read_scattered(const T& argument) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
if constexpr (sizeof(T) == 4) {
uint32_t bits = 0;
asm("ld.b32 %0, [%1];" : "=r"(bits) : "l"(&argument));
return bit_cast<T>(bits);
} else {
uint64_t bits = 0;
asm("ld.b64 %0, [%1];" : "=l"(bits) : "l"(&argument));
return bit_cast<T>(bits);
}
#else
return argument;
#endif
}
}
)text",
R"text(namespace hipblit::detail {
template <class T, int Count, uint64_t... Known>
struct partly_known {
T given[Count];
[[nodiscard]] HIPBLIT_INLINE T operator[](int i) const {
constexpr int words = sizeof(T) / 4;
struct alignas(T) bits {
uint32_t word[words];
};
auto own = bit_cast<bits>(given[i]);
((i == (Known >> 32) / words ? own.word[(Known >> 32) % words] = static_cast<uint32_t>(Known)
: 0),
...);
return bit_cast<T>(own);
}
};
}
)text",
R"text(namespace hipblit::detail {
using address = int64_t;
HIPBLIT_INLINE address address_of(const void* pointer) {
return reinterpret_cast<address>(pointer);
}
template <class T>
HIPBLIT_INLINE T* pointer_to(address at) {
return reinterpret_cast<T*>(at);
}
struct alignas(16) vector {
uint32_t word[4];
};
template <class Word>
struct narrow_vector {
Word word;
};
template <class Lane>
using lane_word = conditional<sizeof(Lane) == 8, uint64_t, uint32_t>;
inline constexpr int vector_bytes = 16;
inline constexpr int sector_bytes = 32;
inline constexpr int line_bytes = 128;
inline constexpr int block_threads = 256;
inline constexpr int exchange_width = 32;
inline constexpr int max_shared_bytes = 48 * 1024;
inline constexpr int max_argument_bytes = 4096;
#if defined(HIPBLIT_SPECIALIZED)
inline constexpr bool is_specialized = true;
#else
inline constexpr bool is_specialized = false;
#endif
struct die_order {
unsigned whole_rounds = 0;
unsigned reciprocal = 0;
uint8_t dies = 1, stretch = 1;
uint16_t turn_mask = 0;
};
template <class Body>
inline constexpr int register_budget = 0;
template <class Body>
inline constexpr int most_threads = block_threads;
template <class Body>
inline constexpr bool may_stream = true;
struct kernel_addresses {
const void* whole;
const void* limited;
};
template <class Body>
inline constexpr bool is_compiled_apart = false;
}
)text",
R"text(#if defined(HIPBLIT_HIP)
#define HIPBLIT_KERNEL_ARGUMENT const
#define HIPBLIT_KERNEL_BOUNDS(Body) \
__attribute__((amdgpu_flat_work_group_size(1, most_threads<Body>)))
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPBLIT_IN_PLACE(parameter) (*(decltype(&parameter))__builtin_amdgcn_kernarg_segment_ptr())
#else
#define HIPBLIT_IN_PLACE(parameter) parameter
#endif
namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {
using words = uint32_t __attribute__((ext_vector_type(4)));
typedef words unaligned_words __attribute__((aligned(1)));
struct active_threads {
uint64_t mask;
HIPBLIT_DEVICE active_threads() : mask(where(true)) {}
[[nodiscard]] HIPBLIT_DEVICE int count() const { return __builtin_popcountll(mask); }
[[nodiscard]] HIPBLIT_DEVICE int rank() const {
return static_cast<int>(
__builtin_amdgcn_mbcnt_hi(static_cast<uint32_t>(mask >> 32),
__builtin_amdgcn_mbcnt_lo(static_cast<uint32_t>(mask), 0)));
}
static HIPBLIT_DEVICE bool all(bool condition) { return where(!condition) == 0; }
static HIPBLIT_DEVICE uint64_t where(bool condition) {
constexpr int not_equal = 33;
return __builtin_amdgcn_uicmp(condition ? 1U : 0U, 0U, not_equal);
}
};
struct device_memory {
static constexpr bool loads_unaligned = true, overlaps_launches = false;
bool streaming;
static HIPBLIT_DEVICE unsigned block_number(const die_order& order) {
const unsigned dealt = __builtin_amdgcn_workgroup_id_x();
if (dealt >= order.whole_rounds) return dealt;
const unsigned turn = multiply_high(dealt, order.reciprocal);
const unsigned die = dealt - turn * order.dies;
const unsigned within = turn & order.turn_mask;
return (turn - within) * order.dies + die * order.stretch + within;
}
static HIPBLIT_DEVICE int thread_number() {
return static_cast<int>(__builtin_amdgcn_workitem_id_x());
}
static HIPBLIT_DEVICE void barrier() {
__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
__builtin_amdgcn_s_barrier();
__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
static HIPBLIT_DEVICE bool all(bool condition) { return active_threads::all(condition); }
static HIPBLIT_DEVICE uint32_t exchange(uint32_t value, int distance) {
return static_cast<uint32_t>(
__builtin_amdgcn_ds_bpermute(4 * (thread_number() ^ distance), static_cast<int>(value)));
}
static HIPBLIT_DEVICE char* shared_memory() {
extern __attribute__((shared)) vector hipblit_shared_memory[];
return reinterpret_cast<char*>(hipblit_shared_memory);
}
static HIPBLIT_DEVICE void* shared_memory(int at, int shift) {
return shared_memory() + (at + shift);
}
template <class T>
static HIPBLIT_DEVICE T add_atomically(T* sum, T value) {
return __hip_atomic_fetch_add(sum, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T>
static HIPBLIT_DEVICE auto global(address at) {
return reinterpret_cast<__attribute__((address_space(1))) T*>(at);
}
template <class T>
static HIPBLIT_DEVICE T load_word(address at) {
return *global<const T>(at);
}
template <class T>
static HIPBLIT_DEVICE void store_word(address at, T value) {
*global<T>(at) = value;
}
template <class T>
[[nodiscard]] HIPBLIT_DEVICE T load_streamed(address at) const {
if (!streaming) return load_word<T>(at);
asm volatile("");
const T value = __builtin_nontemporal_load(global<const T>(at));
asm volatile("");
return value;
}
template <class T>
HIPBLIT_DEVICE void store_streamed(address at, T value) const {
if (!streaming) return store_word(at, value);
asm volatile("");
__builtin_nontemporal_store(value, global<T>(at));
asm volatile("");
}
[[nodiscard]] HIPBLIT_DEVICE vector load_vector(address at) const {
using pointer = const __attribute__((address_space(1))) unaligned_words*;
const auto from = reinterpret_cast<pointer>(at);
words value;
if (streaming) {
asm volatile("");
value = __builtin_nontemporal_load(from);
asm volatile("");
} else {
value = *from;
}
return {{value.x, value.y, value.z, value.w}};
}
HIPBLIT_DEVICE void store_vector(address at, const vector& c) const {
store_streamed(at, words{c.word[0], c.word[1], c.word[2], c.word[3]});
}
static HIPBLIT_DEVICE void prefetch(address /*at*/) {}
static HIPBLIT_DEVICE void admit_next_launch() {}
static HIPBLIT_DEVICE void await_launches() {}
};
}
}
#endif
)text",
R"text(#if defined(HIPBLIT_CUDA)
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HIPBLIT_KERNEL_ARGUMENT const
#else
#define HIPBLIT_KERNEL_ARGUMENT const __grid_constant__
#endif
#define HIPBLIT_IN_PLACE(parameter) parameter
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HIPBLIT_KERNEL_BOUNDS(Body) \
__launch_bounds__(most_threads<Body>, blocks_within(register_budget<Body>, most_threads<Body>))
#else
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(most_threads<Body>)
#endif
namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {
HIPBLIT_HOST_DEVICE constexpr int blocks_within(int registers, int threads) {
return registers == 0 ? 0 : 65536 / threads / registers;
}
struct active_threads {
uint32_t mask;
HIPBLIT_DEVICE active_threads() : mask(__activemask()) {}
[[nodiscard]] HIPBLIT_DEVICE int count() const { return __popc(mask); }
[[nodiscard]] HIPBLIT_DEVICE int rank() const {
return __popc(mask & ((1U << threadIdx.x % 32) - 1));
}
[[nodiscard]] HIPBLIT_DEVICE bool all(bool condition) const {
return __all_sync(mask, condition) != 0;
}
};
struct device_memory {
static constexpr bool loads_unaligned = false, overlaps_launches = true;
bool streaming;
static HIPBLIT_DEVICE unsigned block_number(const die_order& /*order*/) { return blockIdx.x; }
static HIPBLIT_DEVICE int thread_number() { return static_cast<int>(threadIdx.x); }
static HIPBLIT_DEVICE void barrier() { __syncthreads(); }
static HIPBLIT_DEVICE char* shared_memory() {
extern __shared__ vector hipblit_shared_memory[];
return reinterpret_cast<char*>(hipblit_shared_memory);
}
static HIPBLIT_DEVICE void* shared_memory(int at, int shift) {
int start = static_cast<int>(__cvta_generic_to_shared(shared_memory())) + shift;
if constexpr (!is_specialized) asm("" : "+r"(start));
return __cvta_shared_to_generic(static_cast<uint32_t>(start + at));
}
template <class T>
static HIPBLIT_DEVICE T add_atomically(T* sum, T value) {
return atomicAdd(sum, value);
}
template <class T>
static HIPBLIT_DEVICE T load_word(address at) {
lane_word<T> word = 0;
if constexpr (sizeof(T) == 1) {
asm volatile("ld.global.u8 %0, [%1];" : "=r"(word) : "l"(at));
} else if constexpr (sizeof(T) == 2) {
asm volatile("ld.global.u16 %0, [%1];" : "=r"(word) : "l"(at));
} else if constexpr (sizeof(T) == 4) {
asm volatile("ld.global.u32 %0, [%1];" : "=r"(word) : "l"(at));
} else {
asm volatile("ld.global.u64 %0, [%1];" : "=l"(word) : "l"(at));
}
if constexpr (sizeof(T) < 4) {
__builtin_assume(word >> 8 * sizeof(T) == 0);
return static_cast<T>(word);
} else {
return bit_cast<T>(word);
}
}
template <class T>
static HIPBLIT_DEVICE void store_word(address at, T value) {
const auto word = static_cast<uint32_t>(value);
if constexpr (sizeof(T) == 1) {
asm volatile("st.global.u8 [%0], %1;" ::"l"(at), "r"(word) : "memory");
} else if constexpr (sizeof(T) == 2) {
asm volatile("st.global.u16 [%0], %1;" ::"l"(at), "h"(static_cast<uint16_t>(value))
: "memory");
} else if constexpr (sizeof(T) == 4) {
asm volatile("st.global.u32 [%0], %1;" ::"l"(at), "r"(word) : "memory");
} else {
asm volatile("st.global.u64 [%0], %1;" ::"l"(at), "l"(value) : "memory");
}
}
template <class T>
static HIPBLIT_DEVICE T load_streamed(address at) {
return load_word<T>(at);
}
template <class T>
static HIPBLIT_DEVICE void store_streamed(address at, T value) {
store_word(at, value);
}
static HIPBLIT_DEVICE bool all(bool condition) { return active_threads().all(condition); }
static HIPBLIT_DEVICE uint32_t exchange(uint32_t value, int distance) {
return __shfl_xor_sync(~0U, value, distance);
}
static HIPBLIT_DEVICE void prefetch([[maybe_unused]] address at) {
#if !defined(HIPBLIT_PORTABLE)
asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
#endif
}
static HIPBLIT_DEVICE vector load_vector(address at) {
vector c;
asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
: "=r"(c.word[0]), "=r"(c.word[1]), "=r"(c.word[2]), "=r"(c.word[3])
: "l"(at));
return c;
}
static HIPBLIT_DEVICE void store_vector(address at, const vector& c) {
asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(c.word[0]),
"r"(c.word[1]), "r"(c.word[2]), "r"(c.word[3])
: "memory");
}
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
static HIPBLIT_DEVICE void admit_next_launch() {
asm volatile("griddepcontrol.launch_dependents;");
}
static HIPBLIT_DEVICE void await_launches() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
#else
static HIPBLIT_DEVICE void admit_next_launch() {}
static HIPBLIT_DEVICE void await_launches() {}
#endif
};
}
}
#endif
)text",
R"text(#if defined(HIPBLIT_GPU)
namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {
template <class T>
struct in_registers {
T value;
HIPBLIT_DEVICE T& operator[](int /*thread*/) { return value; }
};
struct gpu_block : device_memory {
int64_t index;
template <class Phase>
HIPBLIT_DEVICE void threads(Phase phase) const {
phase(thread_number());
}
template <class T, int Threads = block_threads>
HIPBLIT_DEVICE in_registers<T> registers() const {
return {};
}
template <class Test>
HIPBLIT_DEVICE bool all_of(int count, Test test) const {
const active_threads active;
bool holds = true;
HIPBLIT_ROLLED
for (int i = active.rank(); i < count; i += active.count()) holds &= test(i);
return active.all(holds);
}
template <class F>
HIPBLIT_DEVICE static void combine(in_registers<uint32_t>& values, int width, F f) {
HIPBLIT_ROLLED
for (int distance = 1; distance < width; distance *= 2)
values.value = f(values.value, exchange(values.value, distance));
}
template <class T>
HIPBLIT_DEVICE T load(address at) const {
if constexpr (is_same<T, vector>) {
return load_vector(at);
} else if constexpr (__is_class(T)) {
return {load_streamed<decltype(T::word)>(at)};
} else {
return load_word<T>(at);
}
}
template <class T>
HIPBLIT_DEVICE void store(address at, T value) const {
store_word(at, value);
}
HIPBLIT_DEVICE void store(address at, const vector& value) const { store_vector(at, value); }
template <class Word>
HIPBLIT_DEVICE void store(address at, narrow_vector<Word> value) const {
store_streamed(at, value.word);
}
HIPBLIT_DEVICE int64_t load_recent(address at) const { return *pointer_to<const int64_t>(at); }
HIPBLIT_DEVICE int64_t fetch_add(address at, int64_t value) const {
using counter = unsigned long long;
return static_cast<int64_t>(
add_atomically(pointer_to<counter>(at), static_cast<counter>(value)));
}
template <class T>
HIPBLIT_DEVICE T get(int at) const {
return *reinterpret_cast<T*>(shared_memory() + at);
}
template <class T>
HIPBLIT_DEVICE T get(int at, int shift) const {
return *reinterpret_cast<T*>(shared_memory(at, shift));
}
template <class T>
HIPBLIT_DEVICE void put(int at, const T& value) const {
*reinterpret_cast<T*>(shared_memory() + at) = value;
}
};
}
template <class Body>
struct arguments {
int64_t first_block;
unsigned first_waiter;
unsigned blocks;
bool admits_next;
#if defined(HIPBLIT_arguments_streaming)
bool streaming_room; HIPBLIT_KNOWN bool streaming{HIPBLIT_arguments_streaming};
#else
bool streaming;
#endif
die_order dies;
Body body;
HIPBLIT_DEVICE void run() const {
if (device_memory::overlaps_launches && device_memory::block_number({}) >= first_waiter) {
device_memory::await_launches();
if (device_memory::block_number({}) == blocks) return;
}
if (admits_next) device_memory::admit_next_launch();
body(gpu_block{{streaming}, first_block + device_memory::block_number(dies)});
}
};
}
#endif
)text",
R"text(namespace hipblit::detail {
template <class Bits>
HIPBLIT_INLINE Bits opaque(Bits bits) {
#if defined(__HIP_DEVICE_COMPILE__)
asm("" : "+v"(bits));
return bits;
#elif defined(__CUDA_ARCH__)
return bits;
#else
const volatile Bits stored = bits;
return stored;
#endif
}
HIPBLIT_INLINE float opaque(float value) {
return bit_cast<float>(opaque(bit_cast<uint32_t>(value)));
}
HIPBLIT_INLINE uint32_t float_bits(float value) {
#if defined(HIPBLIT_DEVICE_PASS) && !__FINITE_MATH_ONLY__
return bit_cast<uint32_t>(value);
#else
return opaque(bit_cast<uint32_t>(value));
#endif
}
HIPBLIT_INLINE uint64_t double_bits(double value) { return opaque(bit_cast<uint64_t>(value)); }
HIPBLIT_INLINE double opaque(double value) { return bit_cast<double>(double_bits(value)); }
inline constexpr uint32_t float_sign = 0x80000000;
inline constexpr uint32_t float_infinity = 0x7f800000;
inline constexpr uint32_t float_nan = 0x7fc00000;
inline constexpr uint64_t double_sign = uint64_t{1} << 63;
inline constexpr uint64_t double_infinity = uint64_t{0x7ff} << 52;
HIPBLIT_INLINE bool is_finite(float value) {
return (float_bits(value) & ~float_sign) < float_infinity;
}
HIPBLIT_INLINE float negative_zero() { return bit_cast<float>(opaque(float_sign)); }
#if defined(__HIP_DEVICE_COMPILE__)
HIPBLIT_INLINE float opaque_constant(uint32_t bits) {
asm("" : "+s"(bits));
return bit_cast<float>(bits);
}
HIPBLIT_INLINE float fused(float a, float b, float c) {
return bit_cast<float>(float_bits(__builtin_fmaf(a, b, c)));
}
HIPBLIT_INLINE float add_rounded(float a, float b) {
return fused(a, opaque_constant(0x3f800000), b);
}
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
return fused(a, b, opaque_constant(float_sign));
}
HIPBLIT_INLINE float rough_inverse(float value) { return __builtin_amdgcn_rcpf(value); }
inline constexpr int division_corrections = 2;
HIPBLIT_INLINE float divide_rounded(float a, float b) {
bool rescales = false;
const float divisor = __builtin_amdgcn_div_scalef(a, b, false, &rescales);
const float dividend = __builtin_amdgcn_div_scalef(a, b, true, &rescales);
float inverse = rough_inverse(divisor);
inverse = fused(fused(-divisor, inverse, 1), inverse, inverse);
float quotient = multiply_rounded(dividend, inverse);
quotient = fused(fused(-divisor, quotient, dividend), inverse, quotient);
quotient =
__builtin_amdgcn_div_fmasf(fused(-divisor, quotient, dividend), inverse, quotient, rescales);
return __builtin_amdgcn_div_fixupf(quotient, b, a);
}
HIPBLIT_INLINE double widened(float value) { return opaque(static_cast<double>(opaque(value))); }
HIPBLIT_INLINE float narrowed(double value) { return opaque(static_cast<float>(opaque(value))); }
HIPBLIT_INLINE int truncate_to_int(float value) {
int result;
asm("v_cvt_i32_f32 %0, %1" : "=v"(result) : "v"(value));
return result;
}
HIPBLIT_INLINE int round_to_int(float value) { return truncate_to_int(__builtin_rintf(value)); }
#elif defined(__CUDA_ARCH__)
HIPBLIT_INLINE float add_rounded(float a, float b) {
asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
return a;
}
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
return a;
}
HIPBLIT_INLINE float fused(float a, float b, float c) { return __fmaf_rn(a, b, c); }
HIPBLIT_INLINE float rough_inverse(float value) {
asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
return value;
}
inline constexpr int division_corrections = 1;
HIPBLIT_INLINE float divide_rounded(float a, float b) {
asm("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
return a;
}
HIPBLIT_INLINE double widened(float value) {
double result;
asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(value));
return result;
}
HIPBLIT_INLINE float narrowed(double value) {
float result;
asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : "d"(value));
return result;
}
HIPBLIT_INLINE int truncate_to_int(float value) { return __float2int_rz(value); }
HIPBLIT_INLINE int round_to_int(float value) { return __float2int_rn(value); }
#else
HIPBLIT_INLINE double widened(float value) {
const uint32_t bits = float_bits(value);
if ((bits & float_infinity) != 0) return opaque(static_cast<double>(value));
const auto size = bit_cast<uint64_t>((bits & ~float_sign) * 0x1p-149);
return bit_cast<double>(opaque(size | uint64_t{bits & float_sign} << 32));
}
HIPBLIT_INLINE float narrowed(double value) {
const auto bits = opaque(bit_cast<uint64_t>(value));
const uint64_t size = bits << 1 >> 1;
if (size >= bit_cast<uint64_t>(0x1p-126)) return static_cast<float>(bit_cast<double>(bits));
const auto steps = static_cast<uint32_t>(__builtin_rint(bit_cast<double>(size) * 0x1p149));
return bit_cast<float>(opaque(steps | (static_cast<uint32_t>(bits >> 32) & float_sign)));
}
HIPBLIT_INLINE float add_rounded(float a, float b) { return narrowed(widened(a) + widened(b)); }
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
return narrowed(widened(a) * widened(b));
}
HIPBLIT_INLINE float divide_rounded(float a, float b) { return narrowed(widened(a) / widened(b)); }
HIPBLIT_INLINE float fused(float a, float b, float c) {
return narrowed(widened(a) * widened(b) + widened(c));
}
HIPBLIT_INLINE int truncate_to_int(float value) {
const uint32_t bits = float_bits(value);
if ((bits & ~float_sign) > float_infinity) return 0;
if ((bits & ~float_sign) >= bit_cast<uint32_t>(0x1p31F))
return bits < float_sign ? 0x7fffffff : -0x7fffffff - 1;
return static_cast<int>(value);
}
HIPBLIT_INLINE int round_to_int(float value) {
return truncate_to_int(is_finite(value) ? __builtin_rintf(value) : value);
}
#endif
struct divisor {
float value, inverse;
static constexpr uint32_t least_bits = (127 - 60) << 23, most_bits = (127 + 60) << 23;
HIPBLIT_INLINE static bool is_moderate(uint32_t lowest, uint32_t highest) {
return lowest >= least_bits && highest <= most_bits;
}
#if defined(HIPBLIT_DEVICE_PASS)
HIPBLIT_INLINE static divisor of(float value) {
const float rough = rough_inverse(value);
return {value, fused(fused(-value, rough, 1), rough, rough)};
}
[[nodiscard]] HIPBLIT_INLINE float quotient(float x) const {
float q = multiply_rounded(x, inverse);
HIPBLIT_UNROLL
for (int i = 0; i < division_corrections; ++i) q = fused(-fused(value, q, -x), inverse, q);
return q;
}
#else
HIPBLIT_INLINE static divisor of(float value) { return {value, 0}; }
[[nodiscard]] HIPBLIT_INLINE float quotient(float x) const { return divide_rounded(x, value); }
#endif
};
HIPBLIT_INLINE bool is_nan(float value) {
return (float_bits(value) & ~float_sign) > float_infinity;
}
HIPBLIT_INLINE float round_to_whole(float value) {
#if defined(HIPBLIT_DEVICE_PASS)
return bit_cast<float>(float_bits(__builtin_rintf(value)));
#else
return is_finite(value) ? __builtin_rintf(value) : value;
#endif
}
#if defined(__CUDA_ARCH__)
HIPBLIT_INLINE double add_rounded(double a, double b) { return __dadd_rn(a, b); }
HIPBLIT_INLINE double multiply_rounded(double a, double b) { return __dmul_rn(a, b); }
HIPBLIT_INLINE uint64_t whole_number(double size, bool toward_zero) {
return toward_zero ? __double2ull_rz(size) : __double2ull_rn(size);
}
#else
HIPBLIT_INLINE double add_rounded(double a, double b) { return opaque(a + b); }
HIPBLIT_INLINE double multiply_rounded(double a, double b) { return opaque(a * b); }
HIPBLIT_INLINE uint64_t whole_number(double size, bool toward_zero) {
if (double_bits(size) >= bit_cast<uint64_t>(0x1p64)) return ~uint64_t{0};
return static_cast<uint64_t>(toward_zero ? size : __builtin_rint(size));
}
#endif
struct double_divisor {
double value, inverse;
#if defined(HIPBLIT_DEVICE_PASS)
HIPBLIT_INLINE static double_divisor of(double value) {
double inverse = rough_inverse(static_cast<float>(value));
HIPBLIT_UNROLL
for (int i = 0; i < 3; ++i)
inverse = opaque(__builtin_fma(opaque(__builtin_fma(-value, inverse, 1)), inverse, inverse));
return {value, inverse};
}
[[nodiscard]] HIPBLIT_INLINE double quotient(double x) const {
const double rough = multiply_rounded(x, inverse);
return opaque(__builtin_fma(opaque(__builtin_fma(-value, rough, x)), inverse, rough));
}
#else
HIPBLIT_INLINE static double_divisor of(double value) { return {value, 0}; }
[[nodiscard]] HIPBLIT_INLINE double quotient(double x) const {
return opaque(opaque(x) / opaque(value));
}
#endif
};
HIPBLIT_INLINE double divide_rounded(double a, double b) {
return double_divisor::of(b).quotient(a);
}
}
)text",
R"text(namespace hipblit::detail {
template <class T>
HIPBLIT_INLINE constexpr T lesser(T a, same<T> b) {
return b < a ? b : a;
}
template <class T>
HIPBLIT_INLINE constexpr T greater(T a, same<T> b) {
return a < b ? b : a;
}
template <class T>
HIPBLIT_INLINE constexpr T clamped(T value, same<T> low, same<T> high) {
return lesser(greater(value, low), high);
}
template <class T>
HIPBLIT_INLINE constexpr T magnitude(T value) {
return value < 0 ? -value : value;
}
template <class T>
HIPBLIT_INLINE constexpr T divide_up(T value, same<T> by) {
return (value + by - 1) / by;
}
template <class T>
HIPBLIT_INLINE constexpr T round_up(T value, same<T> to) {
return divide_up(value, to) * to;
}
template <class T>
HIPBLIT_INLINE constexpr T round_down(T value, same<T> to) {
return value / to * to;
}
HIPBLIT_INLINE constexpr int64_t floor_power_of_two(int64_t value) {
int64_t power = 1;
while (power <= value / 2) power *= 2;
return power;
}
HIPBLIT_INLINE constexpr int log2_of(int64_t value) {
int bits = 0;
while (value >> bits > 1) ++bits;
return bits;
}
HIPBLIT_INLINE constexpr int common_alignment(int64_t bits, int most) {
const int low = static_cast<int>(bits & (most - 1)) | most;
return low & -low;
}
HIPBLIT_INLINE constexpr bool has_bit(uint32_t bits, int n) { return (bits >> n & 1) != 0; }
HIPBLIT_INLINE constexpr uint32_t wrapping_product(int a, int b) {
return static_cast<uint32_t>(a) * static_cast<uint32_t>(b);
}
template <class T>
HIPBLIT_INLINE constexpr int to_int(T value) {
return static_cast<int>(value);
}
}
)text",
R"text(namespace hipblit {
enum class dtype : unsigned char {
unknown,
boolean,
int8,
uint8,
int16,
uint16,
int32,
uint32,
int64,
uint64,
float16,
bfloat16,
float32,
float64,
float8_e4m3fn,
float8_e5m2,
float8_e4m3fnuz,
float8_e5m2fnuz,
float8_e8m0,
float4_e2m1x2,
};
}
namespace hipblit::detail {
enum class number_kind : uint8_t {
none,
boolean,
unsigned_integer,
signed_integer,
floating,
microscaling
};
enum class float_specials : uint8_t {
ieee,
top_is_nan,
minus_0_is_nan
};
struct number_format {
number_kind kind = number_kind::none;
float_specials specials = float_specials::ieee;
bool integer = false;
bool wide = false;
int bytes = 0;
int fraction_bits = 0, bias = 0;
dtype type = dtype::unknown;
HIPBLIT_HOST_DEVICE static constexpr number_format of(dtype named) {
number_format found = bits_of(named);
found.type = named;
return found;
}
private:
HIPBLIT_HOST_DEVICE static constexpr number_format bits_of(dtype named) {
constexpr number_kind with_sign = number_kind::signed_integer;
constexpr number_kind without = number_kind::unsigned_integer;
switch (named) {
case dtype::boolean: return {number_kind::boolean, {}, false, false, 1};
case dtype::int8: return of_integer(with_sign, 1);
case dtype::uint8: return of_integer(without, 1);
case dtype::int16: return of_integer(with_sign, 2);
case dtype::uint16: return of_integer(without, 2);
case dtype::int32: return of_integer(with_sign, 4);
case dtype::uint32: return of_integer(without, 4);
case dtype::int64: return of_integer(with_sign, 8);
case dtype::uint64: return of_integer(without, 8);
case dtype::float16: return of_float(2, 10, 15);
case dtype::bfloat16: return of_float(2, 7, 127);
case dtype::float32: return of_float(4, 23, 127);
case dtype::float64: return of_float(8, 52, 1023);
case dtype::float8_e4m3fn: return of_float(1, 3, 7, float_specials::top_is_nan);
case dtype::float8_e5m2: return of_float(1, 2, 15);
case dtype::float8_e4m3fnuz: return of_float(1, 3, 8, float_specials::minus_0_is_nan);
case dtype::float8_e5m2fnuz: return of_float(1, 2, 16, float_specials::minus_0_is_nan);
case dtype::float8_e8m0:
case dtype::float4_e2m1x2: return {number_kind::microscaling, {}, false, false, 1};
default: return {};
}
}
HIPBLIT_HOST_DEVICE static constexpr number_format of_integer(number_kind sign, int size) {
return {sign, {}, true, size > 2, size};
}
HIPBLIT_HOST_DEVICE static constexpr number_format of_float(
int size, int fraction, int exponent_bias, float_specials others = float_specials::ieee) {
return {number_kind::floating, others, false, size > 4, size, fraction, exponent_bias};
}
};
template <int MostBytes>
struct any_format : number_format {
static constexpr int least_bytes = 1, most_bytes = MostBytes;
static constexpr bool may_be_wide = MostBytes == 8;
};
template <dtype Type>
struct fixed_format {
static constexpr dtype type = Type;
static constexpr number_kind kind = number_format::of(Type).kind;
static constexpr float_specials specials = number_format::of(Type).specials;
static constexpr bool integer = number_format::of(Type).integer;
static constexpr bool wide = number_format::of(Type).wide;
static constexpr int bytes = number_format::of(Type).bytes;
static constexpr int fraction_bits = number_format::of(Type).fraction_bits;
static constexpr int bias = number_format::of(Type).bias;
static constexpr int least_bytes = bytes, most_bytes = bytes;
static constexpr bool may_be_wide = wide;
};
template <dtype... Types>
struct one_of : number_format {
static constexpr int sizes = (fixed_format<Types>::bytes | ...);
static constexpr int least_bytes = sizes & -sizes, most_bytes = floor_power_of_two(sizes);
static constexpr bool may_be_wide = false;
HIPBLIT_INLINE static constexpr bool has(dtype named) { return ((named == Types) || ...); }
};
using short_reals = one_of<dtype::bfloat16, dtype::float16>;
using byte_codes = one_of<dtype::int8, dtype::float8_e4m3fn, dtype::float8_e5m2,
dtype::float8_e4m3fnuz, dtype::float8_e5m2fnuz>;
template <dtype Type>
struct settled_format : fixed_format<Type> {
number_format unused;
};
template <class Format, dtype Type>
inline constexpr bool may_be = is_same<Format, fixed_format<Type>>;
template <int MostBytes, dtype Type>
inline constexpr bool may_be<any_format<MostBytes>, Type> =
Type != dtype::float4_e2m1x2 &&
(MostBytes == 8 || (fixed_format<Type>::bytes <= MostBytes && !fixed_format<Type>::wide));
template <dtype... Listed, dtype Type>
inline constexpr bool may_be<one_of<Listed...>, Type> = ((Listed == Type) || ...);
template <dtype Own, dtype Type>
inline constexpr bool may_be<settled_format<Own>, Type> = Own == Type;
template <class Format, dtype... Types>
inline constexpr bool may_be_any = (may_be<Format, Types> || ...);
template <class Format>
HIPBLIT_INLINE constexpr uint64_t sign_bit(const Format& format) {
return uint64_t{1} << (8 * format.bytes - 1);
}
template <class Format>
HIPBLIT_INLINE constexpr uint64_t largest_code(const Format& format) {
if (format.specials == float_specials::ieee)
return sign_bit(format) - (uint64_t{1} << format.fraction_bits) - 1;
return sign_bit(format) - (format.specials == float_specials::top_is_nan ? 2 : 1);
}
}
)text",
R"text(namespace hipblit::detail {
struct binary16 {
HIPBLIT_INLINE static float decode(uint16_t bits) {
#if defined(__HIP_DEVICE_COMPILE__)
return static_cast<float>(bit_cast<_Float16>(bits));
#elif defined(__CUDA_ARCH__)
float value;
asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
return value;
#else
const uint32_t sign = (bits & 0x8000U) << 16;
const uint32_t rest = bits & 0x7fffU;
if (rest >= 0x7c00) return bit_cast<float>(sign | 0x7f800000 | rest << 13);
if (rest >= 0x0400) return bit_cast<float>(sign | ((rest << 13) + (112U << 23)));
return bit_cast<float>(sign | bit_cast<uint32_t>(static_cast<float>(rest) * 0x1p-24F));
#endif
}
HIPBLIT_INLINE static uint16_t encode(float value) {
#if defined(__HIP_DEVICE_COMPILE__)
return bit_cast<uint16_t>(static_cast<_Float16>(opaque(value)));
#elif defined(__CUDA_ARCH__)
uint16_t bits;
asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
return bits;
#else
const uint32_t sign = float_bits(value) >> 16 & 0x8000;
const uint32_t rest = float_bits(value) & ~float_sign;
uint32_t bits = rest > float_infinity ? 0x7e00 : 0x7c00;
if (rest < 113U << 23) {
bits = static_cast<uint32_t>(round_to_int(bit_cast<float>(rest) * 0x1p24F));
} else if (rest < 143U << 23) {
bits = (rest - (112U << 23) + 0xfff + (rest >> 13 & 1)) >> 13;
}
return static_cast<uint16_t>(sign | bits);
#endif
}
};
struct brain16 {
HIPBLIT_INLINE static float decode(uint16_t bits) {
return bit_cast<float>(uint32_t{bits} << 16);
}
HIPBLIT_INLINE static uint16_t encode(float value) {
const uint32_t bits = float_bits(value);
const bool nan = (bits & ~float_sign) > float_infinity;
return static_cast<uint16_t>((nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}
};
inline constexpr int float_fraction_bits = 23;
template <class Format>
HIPBLIT_INLINE uint32_t as_float_bits(const Format& format, uint64_t code) {
return (static_cast<uint32_t>(code) << (float_fraction_bits - format.fraction_bits)) +
(static_cast<uint32_t>(127 - format.bias) << float_fraction_bits);
}
template <class Format>
HIPBLIT_INLINE float decode_float8(const Format& format, uint32_t code) {
const uint32_t size = code & 0x7f;
const uint32_t unit = 1U << format.fraction_bits;
uint32_t bits = as_float_bits(format, size);
if (size < unit) {
bits = float_bits(add_rounded(bit_cast<float>(as_float_bits(format, size + unit)),
bit_cast<float>(as_float_bits(format, unit) | float_sign))) &
~float_sign;
}
const auto overflow = static_cast<uint32_t>(largest_code(format) + 1);
if (format.specials == float_specials::minus_0_is_nan ? code == 0x80 : size >= overflow) {
bits = format.specials == float_specials::ieee && size == overflow ? float_infinity : float_nan;
}
return bit_cast<float>(bits | (code & 0x80) << 24);
}
template <class Format>
HIPBLIT_INLINE uint32_t encode_float8(const Format& format, float value) {
const int dropped = float_fraction_bits - format.fraction_bits;
const uint32_t bits = float_bits(value);
const uint32_t size = lesser(bits & ~float_sign, as_float_bits(format, largest_code(format) + 1));
const uint32_t least_normal = as_float_bits(format, 1U << format.fraction_bits);
const uint32_t exponent = greater(size & float_infinity, least_normal);
const uint32_t rounder = exponent + (static_cast<uint32_t>(dropped) << float_fraction_bits);
uint32_t code = float_bits(add_rounded(bit_cast<float>(size), bit_cast<float>(rounder))) -
rounder + ((exponent - least_normal) >> dropped);
if (format.specials == float_specials::ieee && (bits & ~float_sign) > float_infinity) code = 0x7e;
if (format.specials == float_specials::minus_0_is_nan && code == 0) return 0;
return code | (bits >> 24 & 0x80);
}
template <class Format>
HIPBLIT_INLINE float saturated(const Format& format, float value) {
const uint32_t size = float_bits(value) & ~float_sign;
const uint32_t most = as_float_bits(format, largest_code(format));
return size > float_infinity
? value
: bit_cast<float>((float_bits(value) & float_sign) | lesser(size, most));
}
HIPBLIT_INLINE float decode_e8m0(uint32_t code) {
const bool is_end = static_cast<uint8_t>(code + 1) < 2;
return bit_cast<float>(code << float_fraction_bits | (is_end ? 1U << 22 : 0));
}
HIPBLIT_INLINE uint32_t encode_e8m0(float value) {
const uint32_t bits = float_bits(value);
if (bits == 0 || bits >= float_infinity) return 255;
return bits <= 1U << 22 ? 0 : (bits + (1U << 22)) >> float_fraction_bits;
}
HIPBLIT_INLINE float decode_e2m1(uint32_t codes, int i) {
const uint32_t four = codes >> 4 * (i % 2);
const uint32_t bytes = (four & 0x07070707) << 1 | (four & 0x08080808) << 4;
const uint32_t halves = pick_bytes(bytes, 0, i < 4 ? 0x01040004 : 0x03040204);
const auto half = static_cast<uint16_t>(halves >> 16 * (i / 2 % 2));
return multiply_rounded(binary16::decode(half), 0x1p14F);
}
HIPBLIT_INLINE float unless_nan(float value) { return is_nan(value) ? 0 : value; }
template <int Count>
HIPBLIT_INLINE uint32_t encode_e2m1(const float (&values)[Count]) {
constexpr float rounder = 0x1p23F;
constexpr uint32_t rounder_bits = 0x4b000000;
uint32_t codes = 0, signs = 0;
HIPBLIT_EACH(i, Count) {
const float value = values[Count - 1 - i];
const auto line = [&](float slope, float start) {
return float_bits(fused(__builtin_fabsf(value), slope, rounder + start));
};
const uint32_t lowest =
lesser(lesser(line(2, 0), line(1, 2)), lesser(line(0.5F, 4), rounder_bits + 7));
codes = codes * 16 + lowest - rounder_bits;
signs = signs << 4 | float_bits(value) >> 28;
}
return codes | (signs & 0x88888888);
}
}
)text",
R"text(namespace hipblit::detail {
struct two_floats {
float low, high;
};
template <dtype Type>
struct float_pair {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
static constexpr bool decodes =
__CUDA_ARCH__ >= 890 && (Type == dtype::float8_e4m3fn || Type == dtype::float8_e5m2);
static constexpr bool encodes = decodes || Type == dtype::bfloat16 || Type == dtype::float16;
HIPBLIT_INLINE static uint32_t encode(float low, float high) {
uint32_t halves = 0;
uint16_t bytes = 0;
if constexpr (Type == dtype::bfloat16) {
asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(low), "f"(high));
} else if constexpr (Type == dtype::float16) {
asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(low), "f"(high));
} else if constexpr (Type == dtype::float8_e4m3fn) {
asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(bytes) : "f"(low), "f"(high));
} else {
asm("cvt.rn.satfinite.e5m2x2.f32 %0, %2, %1;" : "=h"(bytes) : "f"(low), "f"(high));
}
return halves | bytes;
}
HIPBLIT_INLINE static two_floats decode(uint32_t pair) {
const auto bytes = static_cast<uint16_t>(pair);
if constexpr (Type == dtype::float8_e4m3fn) {
asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(bytes));
} else {
asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(pair) : "h"(bytes));
}
return {binary16::decode(static_cast<uint16_t>(pair)),
binary16::decode(static_cast<uint16_t>(pair >> 16))};
}
#elif defined(__HIP_DEVICE_COMPILE__) && \
(defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__))
#if defined(__gfx942__)
static constexpr dtype fp8 = dtype::float8_e4m3fnuz, bf8 = dtype::float8_e5m2fnuz;
#else
static constexpr dtype fp8 = dtype::float8_e4m3fn, bf8 = dtype::float8_e5m2;
#endif
static constexpr bool decodes = Type == fp8 || Type == bf8;
#if defined(__gfx950__)
static constexpr bool encodes = decodes || Type == dtype::bfloat16;
#else
static constexpr bool encodes = decodes;
#endif
HIPBLIT_INLINE static uint32_t encode(float low, float high) {
const auto within = [](float x) {
constexpr float most =
Type == bf8 ? 57344.0F : (Type == dtype::float8_e4m3fn ? 448.0F : 240.0F);
return is_nan(x) ? x : __builtin_amdgcn_fmed3f(x, most, -most);
};
int pair = 0;
if constexpr (Type == fp8) {
pair = __builtin_amdgcn_cvt_pk_fp8_f32(within(low), within(high), 0, false);
} else if constexpr (Type == bf8) {
pair = __builtin_amdgcn_cvt_pk_bf8_f32(within(low), within(high), 0, false);
} else {
asm("v_cvt_pk_bf16_f32 %0, %1, %2" : "=v"(pair) : "v"(low), "v"(high));
}
return static_cast<uint32_t>(pair);
}
HIPBLIT_INLINE static two_floats decode(uint32_t pair) {
const int bytes = static_cast<int>(pair);
const auto both = Type == fp8 ? __builtin_amdgcn_cvt_pk_f32_fp8(bytes, false)
: __builtin_amdgcn_cvt_pk_f32_bf8(bytes, false);
return {both[0], both[1]};
}
#else
static constexpr bool decodes = false, encodes = false;
#endif
};
}
)text",
R"text(namespace hipblit::detail {
HIPBLIT_INLINE constexpr int misalignment(address at) { return to_int(at & (vector_bytes - 1)); }
HIPBLIT_INLINE void await(const vector& loaded) {
HIPBLIT_EACH(i, 4) await(loaded.word[i]);
}
HIPBLIT_INLINE vector align_words(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e,
int shift) {
return {{align_bytes(a, b, shift), align_bytes(b, c, shift), align_bytes(c, d, shift),
align_bytes(d, e, shift)}};
}
HIPBLIT_INLINE uint32_t word_holding(vector c, int at) {
const uint32_t even = (at & 8) != 0 ? +c.word[2] : +c.word[0];
const uint32_t odd = (at & 8) != 0 ? +c.word[3] : +c.word[1];
return (at & 4) != 0 ? odd : even;
}
template <class Block>
HIPBLIT_INLINE vector load_anywhere(const Block& block, address at) {
if (block.loads_unaligned || block.all(misalignment(at) == 0))
return block.template load<vector>(at);
const int skew = misalignment(at) & 3;
const address base = at - skew;
const auto b = block.template load<uint32_t>(base + 4);
const auto c = block.template load<uint32_t>(base + 8);
const auto d = block.template load<uint32_t>(base + 12);
if (block.all(skew == 0)) return {{block.template load<uint32_t>(base), b, c, d}};
const bool odd = (skew & 1) != 0;
const uint32_t first = odd ? block.template load<uint8_t>(at) : 0U;
const uint32_t last = odd ? block.template load<uint8_t>(at + 15) : 0U;
const uint32_t low = skew == 0 ? block.template load<uint16_t>(base) : 0U;
const uint32_t head = skew < 3 ? block.template load<uint16_t>(base + 2) : 0U;
const uint32_t tail = skew > 1 ? block.template load<uint16_t>(base + 16) : 0U;
return align_words(low | first << 8 * skew | head << 16, b, c, d, tail | last << 8 * (skew & 2),
skew);
}
HIPBLIT_INLINE uint64_t join_words(uint32_t low, uint32_t high) {
return low | uint64_t{high} << 32;
}
template <int Bytes>
struct size_tag {
static constexpr int bytes = Bytes;
};
template <int Least, int Most, class F>
HIPBLIT_INLINE void with_size(int bytes, F f) {
if constexpr (Least < Most) {
if (bytes != Most) return with_size<Least, Most / 2>(bytes, f);
}
f(size_tag<Most>{});
}
template <int Bytes, class Block>
HIPBLIT_INLINE vector load_aligned(const Block& block, address at) {
if constexpr (Bytes == vector_bytes) {
return block.template load<vector>(at);
} else if constexpr (Bytes == 8) {
const auto pair = block.template load<narrow_vector<uint64_t>>(at).word;
return {{static_cast<uint32_t>(pair), static_cast<uint32_t>(pair >> 32)}};
} else {
return {{block.template load<unsigned_of<Bytes>>(at)}};
}
}
template <int Bytes, class Block>
HIPBLIT_INLINE void store_aligned(const Block& block, address at, const vector& v) {
if constexpr (Bytes == vector_bytes) {
block.store(at, v);
} else if constexpr (Bytes == 8) {
block.store(at, narrow_vector<uint64_t>{join_words(v.word[0], v.word[1])});
} else {
block.store(at, static_cast<unsigned_of<Bytes>>(v.word[0]));
}
}
template <bool Pairs = false, class Block>
HIPBLIT_INLINE void store_some(const Block& block, address at, vector c, int from, int to,
int grain = 1) {
HIPBLIT_UNROLL
for (int byte = 0; byte < vector_bytes; byte += 8) {
const bool low = from <= byte && byte + 4 <= to;
const bool high = from <= byte + 4 && byte + 8 <= to;
const bool both = Pairs && low && high;
if (both) block.store(at + byte, join_words(c.word[byte / 4], c.word[byte / 4 + 1]));
if (low && !both) block.store(at + byte, c.word[byte / 4]);
if (high && !both) block.store(at + byte + 4, c.word[byte / 4 + 1]);
}
if (grain >= 4 || ((from | to) & 3) == 0) return;
const uint32_t head = word_holding(c, from);
const int pair = (from + 1) & ~1;
if (grain == 1 && (from & 1) != 0)
block.store(at + from, static_cast<uint8_t>(head >> 8 * (from & 3)));
if ((pair & 2) != 0 && pair + 2 <= to) {
block.store(at + pair, static_cast<uint16_t>(head >> 16));
}
const uint32_t tail = word_holding(c, to);
if ((to & 2) != 0 && (to & ~3) >= from) {
block.store(at + (to & ~3), static_cast<uint16_t>(tail));
}
if (grain == 1 && (to & 1) != 0)
block.store(at + to - 1, static_cast<uint8_t>(tail >> 8 * (to & 2)));
}
HIPBLIT_INLINE constexpr int64_t vectors_touched(int64_t bytes, address start,
int64_t stride_bits = 0,
int piece = vector_bytes) {
const int grain = common_alignment(stride_bits, piece);
return divide_up((start & (grain - 1)) + piece - grain + bytes, piece);
}
}
)text",
R"text(namespace hipblit::detail {
template <class T, int Count>
struct lane_group {
T lane[static_cast<unsigned>(Count)];
template <class F>
HIPBLIT_INLINE static lane_group from(F f) {
lane_group result;
HIPBLIT_UNROLL
for (int i = 0; i < Count; ++i) result.lane[i] = static_cast<T>(f(i));
return result;
}
template <class U, class F>
[[nodiscard]] HIPBLIT_INLINE lane_group<U, Count> map(F f) const {
return lane_group<U, Count>::from([&](int i) { return f(lane[i]); });
}
template <int Lanes>
[[nodiscard]] HIPBLIT_INLINE lane_group<T, Lanes> part(int v) const {
return lane_group<T, Lanes>::from([&](int i) { return lane[v * Lanes + i]; });
}
template <int Lanes>
HIPBLIT_INLINE void set_part(int v, const lane_group<T, Lanes>& values) {
HIPBLIT_EACH(i, Lanes) lane[v * Lanes + i] = values.lane[i];
}
template <int Added>
HIPBLIT_INLINE void push(const lane_group<T, Added>& last) {
*this = from([&](int i) {
return i + Added < Count ? T(lane[(i + Added) % Count])
: T(last.lane[(i + Added) % Count % Added]);
});
}
template <class F>
HIPBLIT_INLINE void replace_in_turn(F f) {
HIPBLIT_ROLLED
for (int i = 0; i < Count; ++i) push(lane_group<T, 1>{{f(i, lane[0])}});
}
};
template <class Lane>
HIPBLIT_INLINE Lane lane_of(const vector& v, int i) {
const int byte = i * to_int(sizeof(Lane));
if constexpr (sizeof(Lane) == 8) {
return join_words(v.word[byte / 4 % 4], v.word[(byte / 4 + 1) % 4]);
} else {
return static_cast<Lane>(v.word[byte / 4 % 4] >> 8 * (byte % 4));
}
}
template <class Lane, class Word, int Count>
HIPBLIT_INLINE vector pack(const lane_group<Word, Count>& bits) {
constexpr int size = sizeof(Lane);
const auto low = [&](int i) { return static_cast<uint32_t>(bits.lane[i % Count]); };
vector packed{};
HIPBLIT_EACH(w, lesser(divide_up(Count * size, 4), 4)) {
const int i = 4 * w / size;
uint32_t word = low(i);
if constexpr (size == 8) word = w % 2 == 0 ? word : static_cast<uint32_t>(bits.lane[i] >> 32);
if constexpr (size == 2 && Count > 1) word = pack_halves(word, low(i + 1));
if constexpr (size == 1 && Count > 1) word = pack_bytes(word, low(i + 1));
if constexpr (size == 1 && Count > 2)
word = pack_halves(word, pack_bytes(low(i + 2), low(i + 3)));
packed.word[w] = word;
}
return packed;
}
template <int Count, class Test>
HIPBLIT_INLINE uint32_t bits_where(Test test) {
uint32_t bits = 0;
HIPBLIT_EACH(i, Count) bits |= test(i) ? 1U << i : 0U;
return bits;
}
}
)text",
R"text(namespace hipblit::detail {
struct conversion_rules {
#if defined(HIPBLIT_conversion_rules_computes)
bool computes_room; HIPBLIT_KNOWN bool computes{HIPBLIT_conversion_rules_computes};
#else
bool computes;
#endif
#if defined(HIPBLIT_conversion_rules_toward_zero)
bool toward_zero_room; HIPBLIT_KNOWN bool toward_zero{HIPBLIT_conversion_rules_toward_zero};
#else
bool toward_zero;
#endif
#if defined(HIPBLIT_conversion_rules_saturates)
bool saturates_room; HIPBLIT_KNOWN bool saturates{HIPBLIT_conversion_rules_saturates};
#else
bool saturates;
#endif
#if defined(HIPBLIT_conversion_rules_wraps)
bool wraps_room; HIPBLIT_KNOWN bool wraps{HIPBLIT_conversion_rules_wraps};
#else
bool wraps;
#endif
#if defined(HIPBLIT_conversion_rules_narrows)
bool narrows_room; HIPBLIT_KNOWN bool narrows{HIPBLIT_conversion_rules_narrows};
#else
bool narrows;
#endif
};
struct sign_and_size {
bool negative;
uint64_t size;
template <class Format>
HIPBLIT_INLINE static sign_and_size decode(const Format& from, uint64_t bits) {
const bool below_zero = from.kind == number_kind::signed_integer && bits >= sign_bit(from);
return {below_zero, below_zero ? 2 * sign_bit(from) - bits : bits};
}
HIPBLIT_INLINE static sign_and_size round(double value, bool toward_zero) {
const uint64_t bits = double_bits(value) & ~double_sign;
return {double_bits(value) >= double_sign,
bits > double_infinity ? 0 : whole_number(bit_cast<double>(bits), toward_zero)};
}
template <class Format>
[[nodiscard]] HIPBLIT_INLINE uint64_t encode(const Format& to) const {
if (to.kind == number_kind::unsigned_integer)
return negative ? 0 : lesser(size, 2 * sign_bit(to) - 1);
return negative ? 0 - lesser(size, sign_bit(to)) : lesser(size, sign_bit(to) - 1);
}
[[nodiscard]] HIPBLIT_INLINE double to_double(bool again) const {
constexpr uint64_t lost = (1 << 11) - 1;
const auto kept = again && size >> 53 != 0 ? (size | ((size & lost) + lost)) & ~lost : size;
return bit_cast<double>(double_bits(static_cast<double>(kept)) | (negative ? double_sign : 0));
}
};
HIPBLIT_INLINE float narrowed_to_odd(double value) {
const float nearest = narrowed(value);
const uint64_t exact = double_bits(value);
const uint64_t kept = double_bits(widened(nearest));
if (kept == exact || (exact & ~double_sign) > double_infinity) return nearest;
return bit_cast<float>((float_bits(nearest) - (kept > exact ? 1 : 0)) | 1);
}
template <class Format>
struct software_float8 {
const Format& format;
};
template <dtype Type, int Lanes>
HIPBLIT_INLINE auto encode_pairs(const lane_group<float, Lanes>& in) {
return lane_group<uint32_t, divide_up(Lanes, 2)>::from([&](int i) {
return float_pair<Type>::encode(in.lane[2 * i], in.lane[(2 * i + 1) % Lanes]);
});
}
template <class Format, class F>
HIPBLIT_INLINE void with_narrow_format(const Format& format, F f) {
const auto as = [&](auto fixed) HIPBLIT_INLINE_LAMBDA {
using Fixed = decltype(fixed);
constexpr bool is_shared = Fixed::bytes == 1 && Fixed::kind == number_kind::floating &&
!float_pair<Fixed::type>::decodes;
if constexpr (may_be<Format, Fixed::type> && !is_shared) {
if (format.type == Fixed::type) return f(fixed), true;
}
return false;
};
const bool is_done =
as(fixed_format<dtype::float32>{}) || as(fixed_format<dtype::bfloat16>{}) ||
as(fixed_format<dtype::float16>{}) || as(fixed_format<dtype::uint8>{}) ||
as(fixed_format<dtype::float8_e4m3fn>{}) || as(fixed_format<dtype::float8_e4m3fnuz>{}) ||
as(fixed_format<dtype::int8>{}) || as(fixed_format<dtype::float8_e5m2>{}) ||
as(fixed_format<dtype::float8_e5m2fnuz>{}) || as(fixed_format<dtype::boolean>{}) ||
as(fixed_format<dtype::int16>{}) || as(fixed_format<dtype::uint16>{}) ||
as(fixed_format<dtype::float4_e2m1x2>{}) || as(fixed_format<dtype::float8_e8m0>{});
if constexpr (may_be_any<Format, dtype::float8_e4m3fn, dtype::float8_e4m3fnuz, dtype::float8_e5m2,
dtype::float8_e5m2fnuz>) {
if (!is_done) f(software_float8<Format>{format});
} else if (!is_done) {
__builtin_unreachable();
}
}
template <int Lanes, dtype Type>
HIPBLIT_INLINE lane_group<float, Lanes> decode_floats(fixed_format<Type> /*from*/,
const vector& in) {
using Format = fixed_format<Type>;
return lane_group<float, Lanes>::from([&](int i) {
[[maybe_unused]] const auto code = lane_of<unsigned_of<Format::bytes>>(in, i);
if constexpr (float_pair<Type>::decodes) {
const two_floats both = float_pair<Type>::decode(in.word[i / 4] >> 16 * (i / 2 % 2));
return i % 2 == 0 ? both.low : both.high;
} else if constexpr (Type == dtype::float32) {
return bit_cast<float>(code);
} else if constexpr (Type == dtype::float16) {
return binary16::decode(code);
} else if constexpr (Type == dtype::bfloat16) {
return bit_cast<float>(
finished(i % 2 == 0 ? in.word[i / 2] << 16 : in.word[i / 2] & 0xffff0000));
} else if constexpr (Type == dtype::float4_e2m1x2) {
return decode_e2m1(in.word[0], i);
} else if constexpr (Type == dtype::float8_e8m0) {
return decode_e8m0(code);
} else if constexpr (Format::bytes == 1 && Format::kind == number_kind::floating) {
return decode_float8(Format{}, code);
} else if constexpr (Type == dtype::int32) {
return to_int(code);
} else if constexpr (Format::kind == number_kind::signed_integer) {
return static_cast<conditional<Format::bytes == 1, int8_t, int16_t>>(code);
} else if constexpr (Type == dtype::uint8) {
return byte_of(in.word[i / 4], i % 4);
} else {
return Type == dtype::boolean && code != 0 ? 1 : code;
}
});
}
template <int Lanes, class Format>
HIPBLIT_INLINE lane_group<float, Lanes> decode_floats(const software_float8<Format>& from,
const vector& in) {
return lane_group<float, Lanes>::from(
[&](int i) { return decode_float8(from.format, lane_of<uint8_t>(in, i)); });
}
HIPBLIT_INLINE uint32_t with_usual_nans(uint32_t codes) {
return codes ^ (((codes & 0x7f7f7f7f) + 0x01010101) >> 7 & 0x01010101);
}
template <class Lane, int Count, int Vectors, class F>
HIPBLIT_INLINE void encode_each(const lane_group<float, Count>& in, vector (&out)[Vectors], F f) {
HIPBLIT_EACH(v, Vectors)
out[v] = pack<Lane>(in.template part<Count / Vectors>(v).template map<uint32_t>(f));
}
template <class Format, int Count, int Vectors>
HIPBLIT_INLINE void encode_floats(const software_float8<Format>& to, const conversion_rules& rules,
const lane_group<float, Count>& in, vector (&out)[Vectors]) {
encode_each<uint8_t>(in, out, [&](float x) {
return encode_float8(to.format, rules.saturates ? saturated(to.format, x) : x);
});
}
template <dtype Type, int Count, int Vectors>
HIPBLIT_INLINE void encode_floats(fixed_format<Type> to, const conversion_rules& rules,
lane_group<float, Count> in, vector (&out)[Vectors]) {
using Format = fixed_format<Type>;
constexpr int lanes = Count / Vectors;
const auto each = [&](auto f) HIPBLIT_INLINE_LAMBDA {
encode_each<unsigned_of<Format::bytes>>(in, out, f);
};
if constexpr (Type == dtype::float32) {
each([](float x) { return bit_cast<uint32_t>(x); });
} else if constexpr (Type == dtype::boolean) {
each([](float x) { return (float_bits(x) & ~float_sign) != 0; });
} else if constexpr (Format::integer) {
constexpr int all = Format::bytes == 1 ? 0xff : 0xffff;
constexpr int least = Format::kind == number_kind::signed_integer ? -(all + 1) / 2 : 0;
if (!rules.toward_zero && !rules.wraps)
return each([&](float x) { return clamped(round_to_int(x), least, least + all); });
const int slack = rules.wraps ? 1 << 16 : 0;
each([&](float x) { return clamped(truncate_to_int(x), least - slack, least + all + slack); });
} else if constexpr (Type == dtype::float4_e2m1x2) {
in = in.template map<float>([](float x) { return unless_nan(x); });
HIPBLIT_EACH(v, Vectors) out[v] = {{encode_e2m1(in.template part<lanes>(v).lane)}};
} else if constexpr (Type == dtype::float8_e8m0) {
each([](float /*x*/) { return 0; });
} else if constexpr (Format::bytes == 1) {
if (!rules.saturates)
return each([&](float x) { return encode_float8(to, x); });
HIPBLIT_EACH(v, Vectors) {
out[v] = pack<uint16_t>(encode_pairs<Type>(in.template part<lanes>(v)));
if constexpr (Type == dtype::float8_e5m2)
HIPBLIT_EACH(w, divide_up(lanes, 4)) out[v].word[w] = with_usual_nans(out[v].word[w]);
}
} else {
if (rules.saturates) in = in.template map<float>([&](float x) { return saturated(to, x); });
if constexpr (float_pair<Type>::encodes) {
HIPBLIT_EACH(v, Vectors)
out[v] = pack<uint32_t>(encode_pairs<Type>(in.template part<lanes>(v)));
} else {
each([](float x) {
return Type == dtype::float16 ? binary16::encode(x) : brain16::encode(x);
});
}
}
}
template <int Lanes, int Vectors, class Format>
HIPBLIT_INLINE auto unpack_bits(const Format& from, const vector (&vectors)[Vectors]) {
lane_group<uint64_t, Vectors * Lanes> bits;
with_size<Format::least_bytes, Format::most_bytes>(from.bytes, [&](auto size) {
using Lane = unsigned_of<size.bytes>;
bits = bits.from([&](int i) { return lane_of<Lane>(vectors[i / Lanes], i % Lanes); });
});
return bits;
}
template <int Lanes, int Vectors, class Format>
HIPBLIT_INLINE void pack_bits(const Format& to, const lane_group<uint64_t, Vectors * Lanes>& bits,
vector (&vectors)[Vectors]) {
with_size<Format::least_bytes, Format::most_bytes>(to.bytes, [&](auto size) {
HIPBLIT_EACH(v, Vectors)
vectors[v] = pack<unsigned_of<size.bytes>>(bits.template part<Lanes>(v));
});
}
template <int Lanes, int Vectors, class To, class From>
HIPBLIT_INLINE void convert_integers(const To& to, const From& from, bool wraps,
vector (&vectors)[Vectors]) {
auto bits = unpack_bits<Lanes>(from, vectors);
const uint64_t sign = from.kind == number_kind::signed_integer ? sign_bit(from) : 0;
if (wraps) {
bits = bits.template map<uint64_t>([&](uint64_t x) { return (x ^ sign) - sign; });
} else {
bits = bits.template map<uint64_t>(
[&](uint64_t x) { return sign_and_size::decode(from, x).encode(to); });
}
pack_bits<Lanes>(to, bits, vectors);
}
template <int Lanes, int Vectors, class From>
HIPBLIT_INLINE auto decode_doubles(const From& from, bool again, const vector (&vectors)[Vectors]) {
const auto bits = unpack_bits<Lanes>(from, vectors);
if (!from.integer)
return bits.template map<double>([](uint64_t x) { return bit_cast<double>(x); });
if (from.bytes == 8)
return bits.template map<double>(
[&](uint64_t x) { return sign_and_size::decode(from, x).to_double(again); });
if (from.kind == number_kind::signed_integer)
return bits.template map<double>([](uint64_t x) { return to_int(x); });
return bits.template map<double>([](uint64_t x) { return static_cast<uint32_t>(x); });
}
template <int Lanes, int Vectors, class To, class From, class Compute>
HIPBLIT_INLINE void convert_numbers(const To& to, const From& from, const conversion_rules& rules,
vector (&vectors)[Vectors], Compute compute) {
const bool narrows = may_be<From, dtype::int32> && rules.narrows;
const bool from_wide = From::may_be_wide && from.wide && !narrows;
const bool to_wide = To::may_be_wide && to.wide;
if ((from_wide || to_wide) && from.integer && to.integer && !rules.computes)
return convert_integers<Lanes>(to, from, rules.wraps, vectors);
lane_group<float, Vectors * Lanes>
floats;
lane_group<double, Vectors * Lanes> doubles{};
if (from_wide) {
doubles = decode_doubles<Lanes>(from, to.bytes < 8 && !rules.computes, vectors);
if (rules.computes) compute(doubles);
if (!to_wide && to.bytes == 4)
floats = doubles.template map<float>([](double x) { return narrowed(x); });
if (!to_wide && to.bytes < 4)
floats = doubles.template map<float>([](double x) { return narrowed_to_odd(x); });
} else {
const auto decode = [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
HIPBLIT_EACH(v, Vectors) floats.set_part(v, decode_floats<Lanes>(format, vectors[v]));
};
narrows ? decode(fixed_format<dtype::int32>{}) : with_narrow_format(from, decode);
if (rules.computes) compute(floats);
if (to_wide) doubles = floats.template map<double>([](float x) { return widened(x); });
}
if (to_wide) {
auto bits = doubles.template map<uint64_t>([](double x) { return bit_cast<uint64_t>(x); });
if (to.integer) {
bits = doubles.template map<uint64_t>(
[&](double x) { return sign_and_size::round(x, rules.toward_zero).encode(to); });
}
return pack_bits<Lanes>(to, bits, vectors);
}
with_narrow_format(to, [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
constexpr int together = Lanes <= 2 ? Vectors : 1;
HIPBLIT_EACH(group, Vectors / together) {
vector codes[together];
encode_floats(format, rules, floats.template part<together * Lanes>(group), codes);
HIPBLIT_EACH(v, together) vectors[group * together + v] = codes[v];
}
});
}
}
)text",
R"text(namespace hipblit::detail {
struct division {
int quotient, remainder;
};
struct divider {
int value;
uint32_t multiplier;
int shift;
[[nodiscard]] HIPBLIT_INLINE division divide(int n) const {
const int quotient = to_int(uint64_t{static_cast<uint32_t>(n)} * multiplier >> shift);
return {quotient, n - quotient * value};
}
HIPBLIT_INLINE int take_digit(int& n) const {
const division split = divide(n);
n = split.quotient;
return split.remainder;
}
};
struct small_divider {
int value;
uint32_t multiplier;
HIPBLIT_INLINE static small_divider of(int value) {
return {value, (1U << 31) / static_cast<uint32_t>(value) + 1};
}
HIPBLIT_INLINE int take_digit(int& n) const {
const int all = n;
n = to_int(multiply_high(2 * static_cast<uint32_t>(n), multiplier));
return all - multiply_short(n, value);
}
};
struct digit {
divider weight, extent;
[[nodiscard]] HIPBLIT_INLINE int of(int n) const {
return extent.divide(weight.divide(n).quotient).remainder;
}
};
}
)text",
R"text(namespace hipblit::detail {
struct border_constant {
static constexpr int max_words = 72;
#if defined(HIPBLIT_border_constant_is_used)
bool is_used_room; HIPBLIT_KNOWN bool is_used{HIPBLIT_border_constant_is_used};
#else
bool is_used;
#endif
#if defined(HIPBLIT_border_constant_is_uniform)
bool is_uniform_room; HIPBLIT_KNOWN bool is_uniform{HIPBLIT_border_constant_is_uniform};
#else
bool is_uniform;
#endif
#if defined(HIPBLIT_border_constant_is_converted)
bool is_converted_room; HIPBLIT_KNOWN bool is_converted{HIPBLIT_border_constant_is_converted};
#else
bool is_converted;
#endif
#if defined(HIPBLIT_border_constant_lane_bytes)
int lane_bytes_room; HIPBLIT_KNOWN int lane_bytes{HIPBLIT_border_constant_lane_bytes};
#else
int lane_bytes;
#endif
#if defined(HIPBLIT_border_constant_period)
divider period_room; HIPBLIT_KNOWN divider period{HIPBLIT_border_constant_period};
#else
divider period;
#endif
#if defined(HIPBLIT_border_constant_plane)
digit plane_room; HIPBLIT_KNOWN digit plane{HIPBLIT_border_constant_plane};
#else
digit plane;
#endif
#if defined(HIPBLIT_border_constant_plane_words)
int plane_words_room; HIPBLIT_KNOWN int plane_words{HIPBLIT_border_constant_plane_words};
#else
int plane_words;
#endif
uint32_t words[max_words];
[[nodiscard]] HIPBLIT_INLINE int offset_of(int number) const {
const int phase = period.divide(period.divide(number).remainder * lane_bytes).remainder;
return 4 * plane_words * plane.of(number) + phase;
}
[[nodiscard]] HIPBLIT_INLINE vector at(int number) const {
if (is_uniform) return {{words[0], words[1], words[2], words[3]}};
const int offset = offset_of(number);
const uint32_t* own = words + offset / 4;
return align_words(own[0], own[1], own[2], own[3], own[4], offset);
}
};
}
)text",
R"text(namespace hipblit {
enum class border_mode {
constant,
replicate,
symmetric,
reflect101,
wrap,
};
namespace detail {
template <class Index>
struct stretch {
Index index;
int step;
unsigned_of<sizeof(Index)> count;
};
template <class Unsigned>
HIPBLIT_INLINE constexpr Unsigned border_period(Unsigned n, border_mode mode) {
if (mode == border_mode::wrap) return n;
if (mode == border_mode::symmetric) return 2 * n;
return mode == border_mode::reflect101 ? 2 * n - 2 : 0;
}
template <class Index, class Unsigned>
HIPBLIT_INLINE constexpr Unsigned floor_modulo(Index p, Unsigned period) {
auto rest = static_cast<Unsigned>(p < 0 ? ~p : p);
if (rest >= period) rest %= period;
return p < 0 ? period - 1 - rest : rest;
}
template <class Index>
HIPBLIT_INLINE constexpr stretch<Index> border_stretch(Index p, Index n, border_mode mode) {
using Unsigned = unsigned_of<sizeof(Index)>;
const auto extent = static_cast<Unsigned>(n);
const auto position = static_cast<Unsigned>(p);
if (position < extent) return {p, 1, extent - position};
const Unsigned period = border_period(extent, mode);
if (period == 0) {
return p < 0 ? stretch<Index>{0, 0, 0 - position} : stretch<Index>{n - 1, 0, ~Unsigned{0}};
}
const Unsigned q = floor_modulo(p, period);
if (q < extent) return {static_cast<Index>(q), 1, extent - q};
const Unsigned mirrored = period - q - (mode == border_mode::symmetric ? 1 : 0);
return {static_cast<Index>(mirrored), -1, mirrored + 1};
}
}
}
)text",
R"text(namespace hipblit::detail {
template <class Index>
HIPBLIT_INLINE bool is_within(Index p, Index n) {
return static_cast<unsigned_of<sizeof(Index)>>(p) < static_cast<unsigned_of<sizeof(Index)>>(n);
}
HIPBLIT_INLINE uint64_t far_modulo(int64_t p, bool below_zero, uint64_t period) {
auto rest = static_cast<uint64_t>(below_zero ? ~p : p);
HIPBLIT_ROLLED
while (rest >= period) {
const uint64_t multiple = period << (leading_zeros(period) - leading_zeros(rest));
rest -= multiple <= rest ? multiple : multiple >> 1;
}
return below_zero ? period - 1 - rest : rest;
}
HIPBLIT_INLINE int64_t far_index(int64_t p, bool below_zero, int64_t n, border_mode mode) {
if (mode == border_mode::constant || n < 1) return -1;
const uint64_t period = border_period(static_cast<uint64_t>(n), mode);
if (period == 0) return below_zero ? 0 : n - 1;
const auto q = static_cast<int64_t>(far_modulo(p, below_zero, period));
return q < n ? q : static_cast<int64_t>(period) - q - (mode == border_mode::symmetric ? 1 : 0);
}
template <class Index>
struct window {
Index before, extent, stride;
[[nodiscard]] HIPBLIT_INLINE Index source_index(int index, border_mode mode) const {
const Index p = index - before;
return mode == border_mode::constant || is_within(p, extent) ? p : through_border(p, mode);
}
template <int Count>
[[nodiscard]] HIPBLIT_INLINE lane_group<Index, Count> source_indices(
const lane_group<int, Count>& indices, border_mode mode, uint32_t live,
uint32_t& missing) const {
auto p = indices.template map<Index>([&](int index) { return index - before; });
missing = live & bits_where<Count>([&](int i) { return !is_within(p.lane[i], extent); });
if (mode == border_mode::constant || extent < 1 || missing == 0) return p;
p.replace_in_turn(
[&](int i, Index own) { return has_bit(missing, i) ? through_border(own, mode) : own; });
missing = 0;
return p;
}
[[nodiscard]] HIPBLIT_INLINE address advance(address start, Index index) const {
if constexpr (sizeof(Index) == 4) return finished(start + wide_product(index, stride));
return static_cast<address>(static_cast<uint64_t>(start) +
static_cast<uint64_t>(index) * static_cast<uint64_t>(stride));
}
private:
[[nodiscard]] HIPBLIT_INLINE Index through_border(Index p, border_mode mode) const {
if constexpr (sizeof(Index) == 4) {
return border_stretch(p, extent, mode).index;
} else {
return far_index(p, p < 0, extent, mode);
}
}
};
}
)text",
R"text(namespace hipblit::detail {
inline constexpr int max_job_axes = 17;
inline constexpr int max_list_axes = 9;
inline constexpr int max_indexed_axes = 8;
enum operand : int { scale_operand, zero_operand, operand_count };
enum class operand_use : uint8_t { none, multiplies, quantizes, dequantizes, computes };
}
)text",
R"text(namespace hipblit::detail {
struct location {
address dense = 0, mapped = 0;
bool exists = true;
int part = 0;
int entry = 0;
uint32_t operand[operand_count] = {};
int repeat_index = 0;
bool is_skipped = false;
};
template <class Column>
struct alignas(8) axis {
#if defined(HIPBLIT_axis_extent)
divider extent_room; HIPBLIT_KNOWN divider extent{HIPBLIT_axis_extent};
#else
divider extent;
#endif
#if defined(HIPBLIT_axis_dense_stride)
int dense_stride_room; HIPBLIT_KNOWN int dense_stride{HIPBLIT_axis_dense_stride};
#else
int dense_stride;
#endif
#if defined(HIPBLIT_axis_stride)
Column stride_room; HIPBLIT_KNOWN Column stride{HIPBLIT_axis_stride};
#else
Column stride;
#endif
#if defined(HIPBLIT_axis_is_mapped)
int is_mapped_room; HIPBLIT_KNOWN int is_mapped{HIPBLIT_axis_is_mapped};
#else
int is_mapped;
#endif
#if defined(HIPBLIT_axis_entry_stride)
int entry_stride_room; HIPBLIT_KNOWN int entry_stride{HIPBLIT_axis_entry_stride};
#else
int entry_stride;
#endif
#if defined(HIPBLIT_axis_operand_stride)
partly_known<int, operand_count, HIPBLIT_axis_operand_stride> operand_stride;
#else
int operand_stride[operand_count];
#endif
};
template <class Column>
struct alignas(8) repeated_axis {
#if defined(HIPBLIT_repeated_axis_axis)
int axis_room; HIPBLIT_KNOWN int axis{HIPBLIT_repeated_axis_axis};
#else
int axis;
#endif
#if defined(HIPBLIT_repeated_axis_group_mask)
int group_mask_room; HIPBLIT_KNOWN int group_mask{HIPBLIT_repeated_axis_group_mask};
#else
int group_mask;
#endif
#if defined(HIPBLIT_repeated_axis_is_mapped)
int is_mapped_room; HIPBLIT_KNOWN int is_mapped{HIPBLIT_repeated_axis_is_mapped};
#else
int is_mapped;
#endif
#if defined(HIPBLIT_repeated_axis_extent)
Column extent_room; HIPBLIT_KNOWN Column extent{HIPBLIT_repeated_axis_extent};
#else
Column extent;
#endif
#if defined(HIPBLIT_repeated_axis_spacing)
Column spacing_room; HIPBLIT_KNOWN Column spacing{HIPBLIT_repeated_axis_spacing};
#else
Column spacing;
#endif
#if defined(HIPBLIT_repeated_axis_stride)
Column stride_room; HIPBLIT_KNOWN Column stride{HIPBLIT_repeated_axis_stride};
#else
Column stride;
#endif
#if defined(HIPBLIT_repeated_axis_dense_shift)
Column dense_shift_room; HIPBLIT_KNOWN Column dense_shift{HIPBLIT_repeated_axis_dense_shift};
#else
Column dense_shift;
#endif
#if defined(HIPBLIT_repeated_axis_dense_stride)
int dense_stride_room; HIPBLIT_KNOWN int dense_stride{HIPBLIT_repeated_axis_dense_stride};
#else
int dense_stride;
#endif
#if defined(HIPBLIT_repeated_axis_entry_stride)
int entry_stride_room; HIPBLIT_KNOWN int entry_stride{HIPBLIT_repeated_axis_entry_stride};
#else
int entry_stride;
#endif
#if defined(HIPBLIT_repeated_axis_scale_stride)
int scale_stride_room; HIPBLIT_KNOWN int scale_stride{HIPBLIT_repeated_axis_scale_stride};
#else
int scale_stride;
#endif
};
struct first_lane {
int number, part;
uint32_t operand[operand_count];
uint32_t reads;
int scale_step = 0;
};
template <int Count>
struct transfers {
first_lane first;
address dst[Count], src[Count];
uint32_t reads, writes;
[[nodiscard]] HIPBLIT_INLINE bool is_read(int i) const { return has_bit(reads, i); }
[[nodiscard]] HIPBLIT_INLINE bool is_written(int i) const { return has_bit(writes, i); }
};
template <class Map>
struct job_geometry {
using column = typename Map::column;
address dense;
int count;
#if defined(HIPBLIT_job_geometry_rank)
int rank_room; HIPBLIT_KNOWN int rank{HIPBLIT_job_geometry_rank};
#else
int rank;
#endif
#if defined(HIPBLIT_job_geometry_writes_mapped)
int writes_mapped_room; HIPBLIT_KNOWN int writes_mapped{HIPBLIT_job_geometry_writes_mapped};
#else
int writes_mapped;
#endif
#if defined(HIPBLIT_job_geometry_has_operands)
int has_operands_room; HIPBLIT_KNOWN int has_operands{HIPBLIT_job_geometry_has_operands};
#else
int has_operands;
#endif
repeated_axis<column> repeat;
#if defined(HIPBLIT_job_geometry_axes)
partly_known<axis<column>, Map::max_axes, HIPBLIT_job_geometry_axes> axes;
#else
axis<column> axes[Map::max_axes];
#endif
Map map;
[[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
return map.parts.read(own, part);
}
[[nodiscard]] HIPBLIT_INLINE location start(int part) const {
location at;
at.dense = dense;
at.part = part;
map.start(at);
return at;
}
template <class Block>
HIPBLIT_INLINE void walk(const Block& block, int number, int first, int end, location& at) const {
HIPBLIT_STRUCTURAL
for (int a = first; a < end; ++a) {
const axis<column>& along = axes[a];
int index = along.extent.take_digit(number);
if (a == repeat.axis) at.repeat_index = index;
at.dense += wide_product(index, along.dense_stride);
at.mapped += wide_product(index, read(along.stride, at.part));
if constexpr (Map::has_indices) {
at.entry += index * along.entry_stride;
} else if (along.is_mapped != 0) {
const auto own = map.window_of(block, a, at);
const auto found = own.source_index(index, map.mode);
at.exists = at.exists && is_within(found, own.extent);
at.mapped = own.advance(at.mapped, found);
if (writes_mapped == 0) index = to_int(found);
}
if (has_operands == 0) continue;
HIPBLIT_EACH(o, operand_count)
at.operand[o] += wrapping_product(index, along.operand_stride[o]);
}
}
template <int Count, class Block>
[[nodiscard]] HIPBLIT_INLINE transfers<Count> spread(const Block& block, location at, int number,
int taken, bool is_written) const {
if (is_specialized) taken = Count;
const int skipped = (at.repeat_index & repeat.group_mask) * (taken - 1),
first = at.repeat_index + skipped;
const int spacing = read(repeat.spacing, at.part);
const int room = read(repeat.extent, at.part) - first;
if constexpr (Map::is_list)
at.dense += wide_product(read(repeat.dense_shift, at.part), repeat.dense_stride);
const auto step_from = [&](address start, int stride, address(&found)[Count]) {
HIPBLIT_EACH(i, Count)
found[i] = finished(start + wide_product(skipped + i * spacing, stride));
};
transfers<Count> found;
uint32_t live = bits_where<Count>([&](int i) { return i == 0 || i * spacing < room; }) &
((1U << taken) - 1);
uint32_t missing = 0;
if (Map::may_skip || repeat.is_mapped == 0) {
if constexpr (Map::has_indices) map.look_up(block, at);
if (Map::may_skip && at.is_skipped) live = 0;
const int stride = read(repeat.stride, at.part), dense_stride = repeat.dense_stride;
step_from(is_written ? +at.mapped : +at.dense, is_written ? +stride : +dense_stride,
found.dst);
step_from(is_written ? +at.dense : +at.mapped, is_written ? +dense_stride : +stride,
found.src);
} else if constexpr (!Map::may_skip) {
address mapped[Count], dense_side[Count];
if constexpr (Map::has_indices) {
const int first_entry = at.entry + skipped * repeat.entry_stride;
const auto entries = lane_group<int, Count>::from([&](int i) {
return first_entry + lesser(i * spacing, room - 1) * repeat.entry_stride;
});
missing = map.look_up(block, at, entries, mapped);
} else {
const auto own = map.window_of(block, repeat.axis, at);
const auto indices = own.source_indices(
lane_group<int, Count>::from([&](int i) { return first + i * spacing; }), map.mode,
live, missing);
HIPBLIT_EACH(i, Count) mapped[i] = own.advance(at.mapped, indices.lane[i]);
}
step_from(at.dense, repeat.dense_stride, dense_side);
HIPBLIT_EACH(i, Count) {
found.dst[i] = is_written ? +mapped[i] : +dense_side[i];
found.src[i] = is_written ? +dense_side[i] : +mapped[i];
}
}
at.operand[scale_operand] += wrapping_product(skipped, repeat.scale_stride);
found.reads = at.exists ? live & ~missing : 0;
found.writes = is_written ? +found.reads : +live;
found.first = {number,
at.part,
{at.operand[scale_operand], at.operand[zero_operand]},
found.reads,
to_int(wrapping_product(spacing, repeat.scale_stride))};
return found;
}
};
}
)text",
R"text(namespace hipblit::detail {
struct operand_arrays {
address data[operand_count];
#if defined(HIPBLIT_operand_arrays_lane_step)
partly_known<int, operand_count, HIPBLIT_operand_arrays_lane_step> lane_step;
#else
int lane_step[operand_count];
#endif
};
template <class Op>
inline constexpr int threads_for = Op::has_table ? 256 : 128;
template <class Map>
struct job_arguments {
operand_arrays operands;
job_geometry<Map> geometry;
[[nodiscard]] HIPBLIT_INLINE bool writes_mapped() const {
return Map::may_be_written && geometry.writes_mapped != 0;
}
};
template <class Op>
inline constexpr bool has_pairs = false;
template <int Lanes, int Bytes, class Block, class Op>
HIPBLIT_INLINE vector load_lanes(const Block& block, [[maybe_unused]] const Op& op, address at) {
if constexpr (has_pairs<Op> && Lanes == 1 && Bytes > 1) {
using Element = unsigned_of<Bytes / 2>;
return pack<Element>(lane_group<lane_word<Element>, 2>::from(
[&](int i) { return block.template load<Element>(at + i * op.pair_stride); }));
} else {
return load_aligned<Bytes>(block, at);
}
}
template <int Lanes, int Bytes, class Block, class Op>
HIPBLIT_INLINE void store_lanes(const Block& block, [[maybe_unused]] const Op& op, address at,
const vector& v) {
if constexpr (has_pairs<Op> && Lanes == 1 && Bytes > 1) {
HIPBLIT_EACH(i, 2) block.store(at + i * op.pair_stride, lane_of<unsigned_of<Bytes / 2>>(v, i));
} else {
store_aligned<Bytes>(block, at, v);
}
}
template <int Lanes, int LeastBytes, int MostBytes, class Block, class Op, int Count>
HIPBLIT_INLINE void convert_and_store(const Block& block, const Op& op,
const operand_arrays& operands,
const border_constant& constant, int stored_bytes,
vector (&vectors)[Count], const transfers<Count>& moves) {
const auto fill = [&] {
if (moves.reads == moves.writes) return;
const vector value = constant.at(moves.first.number);
HIPBLIT_EACH(i, Count) {
if (!moves.is_read(i)) vectors[i] = value;
}
};
if (Op::converts && constant.is_converted) fill();
op.template apply<Lanes>(block, vectors, moves.first, operands);
if (!Op::converts || !constant.is_converted) fill();
HIPBLIT_EACH(i, Count)
HIPBLIT_EACH(w, divide_up(MostBytes, 4)) await(vectors[i].word[w]);
with_size<LeastBytes, MostBytes>(stored_bytes, [&](auto size) {
HIPBLIT_EACH(i, Count) {
if (moves.is_written(i)) store_lanes<Lanes, size.bytes>(block, op, moves.dst[i], vectors[i]);
}
});
}
template <class Op, int Lanes, int Count>
struct aligned_move {
using From = decltype(Op::from);
using To = decltype(Op::to);
transfers<Count> moves;
vector vectors[Count] = {};
template <class Block>
HIPBLIT_INLINE void load(const Block& block, const Op& op) {
with_size<Lanes * From::least_bytes, Lanes * From::most_bytes>(
Lanes * op.from.bytes, [&](auto size) {
HIPBLIT_EACH(i, Count) {
if (moves.is_read(i))
vectors[i] = load_lanes<Lanes, size.bytes>(block, op, moves.src[i]);
}
});
}
template <class Block>
HIPBLIT_INLINE void store(const Block& block, const Op& op, const operand_arrays& operands,
const border_constant& constant) {
convert_and_store<Lanes, Lanes * To::least_bytes, Lanes * To::most_bytes>(
block, op, operands, constant, Lanes * op.to.bytes, vectors, moves);
}
};
}
)text",
R"text(namespace hipblit::detail {
template <int Least, int Most>
struct sized_lanes {
static constexpr int least_bytes = Least, most_bytes = Most;
#if defined(HIPBLIT_sized_lanes_bytes)
int bytes_room; HIPBLIT_KNOWN int bytes{HIPBLIT_sized_lanes_bytes};
#else
int bytes;
#endif
};
template <int Least, int Most>
struct verbatim {
static constexpr bool converts = false, has_table = false;
sized_lanes<Least, Most> to, from;
HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
template <class Block>
HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}
template <int Lanes, class... Any>
HIPBLIT_INLINE static void apply(const Any&... /*unused*/) {}
};
HIPBLIT_INLINE constexpr int square_side(int bytes) { return lesser(vector_bytes / bytes, 8); }
template <int Bytes>
struct transposing : verbatim<square_side(Bytes) * Bytes, square_side(Bytes) * Bytes> {
template <int Lanes, class Block, int Side, class... Any>
HIPBLIT_INLINE static void apply(const Block& /*block*/, vector (&vectors)[Side],
const Any&... /*unused*/) {
using Lane = unsigned_of<Bytes>;
const auto rows = lane_group<vector, Side>::from([&](int i) { return vectors[i]; });
HIPBLIT_EACH(j, Side) {
vectors[j] = pack<Lane>(
rows.template map<uint32_t>([&](const vector& row) { return lane_of<Lane>(row, j); }));
}
}
};
struct requantization {
float scale_in, scale_out;
int8_t least;
uint8_t zero_in, zero_out;
bool rounds_first;
[[nodiscard]] HIPBLIT_INLINE uint8_t of(int code) const {
const float real =
multiply_rounded(static_cast<float>(((code - least) & 255) - zero_in), scale_in);
const int late = rounds_first ? least + zero_out : 0;
const float sum =
add_rounded(divide_rounded(real, scale_out), static_cast<float>(least + zero_out - late));
return static_cast<uint8_t>(clamped(round_to_int(sum), least - late, least + 255 - late) +
late);
}
};
template <int Least, int Most>
struct requantizing_op {
static constexpr bool converts = false, has_table = true;
static constexpr int most_parts = 64;
sized_lanes<Least, Most> to, from;
#if defined(HIPBLIT_requantizing_op_count)
int count_room; HIPBLIT_KNOWN int count{HIPBLIT_requantizing_op_count};
#else
int count;
#endif
requantization parts[most_parts];
[[nodiscard]] HIPBLIT_INLINE int table_bytes() const { return 256 * count; }
template <class Block>
HIPBLIT_INLINE void prepare(const Block& block, int threads) const {
block.threads([&](int thread) {
HIPBLIT_ROLLED
for (int i = thread; i < table_bytes(); i += threads) block.put(i, parts[i >> 8].of(i & 255));
});
block.barrier();
}
template <int Lanes, class Block, int Count>
HIPBLIT_INLINE static void apply(const Block& block, vector (&vectors)[Count],
const first_lane& first, const operand_arrays& /*operands*/) {
constexpr int bytes = lesser(Lanes * Most, vector_bytes);
HIPBLIT_EACH(v, Count) {
vectors[v] = pack<uint8_t>(lane_group<uint32_t, bytes>::from([&](int i) {
const uint32_t offset =
pick_bytes(vectors[v].word[i / 4], static_cast<uint32_t>(first.part),
0x05050400U + static_cast<uint32_t>(i % 4));
return block.template get<uint8_t>(to_int(offset));
}));
}
}
};
}
)text",
R"text(namespace hipblit::detail {
template <class Format>
inline constexpr bool may_be_integer_code =
may_be_any<Format, dtype::int8, dtype::uint8, dtype::int16, dtype::uint16>;
template <class Format>
inline constexpr bool may_be_code =
may_be_integer_code<Format> ||
may_be_any<Format, dtype::float8_e4m3fn, dtype::float8_e5m2, dtype::float8_e4m3fnuz,
dtype::float8_e5m2fnuz, dtype::float4_e2m1x2>;
template <class Format>
inline constexpr bool may_be_real =
may_be_any<Format, dtype::float16, dtype::bfloat16, dtype::float32>;
template <class Real>
HIPBLIT_INLINE Real as_real(float factor) {
if constexpr (sizeof(Real) == 8) {
return widened(factor);
} else {
return factor;
}
}
struct alignas(8) affine {
float scale, bias;
template <class Real>
[[nodiscard]] HIPBLIT_INLINE Real of(Real x) const {
return add_rounded(multiply_rounded(x, as_real<Real>(scale)), as_real<Real>(bias));
}
};
HIPBLIT_INLINE vector convert_one(const any_format<8>& to, const any_format<8>& from,
const conversion_rules& rules, affine factors,
const vector& bits) {
vector one[] = {bits};
convert_numbers<1>(to, from, rules, one,
[&](auto& values) { values.lane[0] = factors.of(values.lane[0]); });
return one[0];
}
struct conversion_steps {
static constexpr int max_channels = 128, most_lanes = 8;
conversion_rules rules;
#if defined(HIPBLIT_conversion_steps_use)
operand_use use_room; HIPBLIT_KNOWN operand_use use{HIPBLIT_conversion_steps_use};
#else
operand_use use;
#endif
#if defined(HIPBLIT_conversion_steps_scale_type)
dtype scale_type_room; HIPBLIT_KNOWN dtype scale_type{HIPBLIT_conversion_steps_scale_type};
#else
dtype scale_type;
#endif
#if defined(HIPBLIT_conversion_steps_scale_bytes)
int scale_bytes_room; HIPBLIT_KNOWN int scale_bytes{HIPBLIT_conversion_steps_scale_bytes};
#else
int scale_bytes;
#endif
#if defined(HIPBLIT_conversion_steps_has_zero)
bool has_zero_room; HIPBLIT_KNOWN bool has_zero{HIPBLIT_conversion_steps_has_zero};
#else
bool has_zero;
#endif
#if defined(HIPBLIT_conversion_steps_is_affine)
bool is_affine_room; HIPBLIT_KNOWN bool is_affine{HIPBLIT_conversion_steps_is_affine};
#else
bool is_affine;
#endif
bool constant_has[operand_count];
#if defined(HIPBLIT_conversion_steps_has_channels)
bool has_channels_room; HIPBLIT_KNOWN bool has_channels{HIPBLIT_conversion_steps_has_channels};
#else
bool has_channels;
#endif
#if defined(HIPBLIT_conversion_steps_channels_alternate)
bool channels_alternate_room; HIPBLIT_KNOWN bool channels_alternate{HIPBLIT_conversion_steps_channels_alternate};
#else
bool channels_alternate;
#endif
#if defined(HIPBLIT_conversion_steps_channel)
digit channel_room; HIPBLIT_KNOWN digit channel{HIPBLIT_conversion_steps_channel};
#else
digit channel;
#endif
affine factors[max_channels + most_lanes];
};
template <class To, class From>
struct conversion_op {
static constexpr bool converts = true, has_table = false;
static constexpr int vector_lanes = lesser(
vector_bytes / greater(To::most_bytes, From::most_bytes), +conversion_steps::most_lanes);
To to;
From from;
conversion_steps steps;
HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
template <class Block>
HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}
template <int Lanes, class Block, int Vectors>
HIPBLIT_INLINE void apply(const Block& block, vector (&vectors)[Vectors], const first_lane& first,
const operand_arrays& operands) const {
constexpr int width = Lanes == 1 ? Vectors : Lanes;
auto scales = lane_group<float, width>::from([](int /*i*/) { return 1.0F; });
const bool is_by_vector = (may_dequantize || Lanes == 1) && Vectors > 1 && width >= Vectors &&
first.scale_step != 0 && renewed(first.scale_step) != 0;
if (is_by_vector) {
constexpr int count = lesser(Vectors, width);
scales.set_part(0, load_scales<count>(block, operands, first, first.scale_step, first.reads));
HIPBLIT_EACH(i, count) await(bit_cast<uint32_t>(scales.lane[i]));
HIPBLIT_EACH(i, width - count) scales.lane[count + i] = scales.lane[0];
} else if (steps.use != operand_use::none && uses(first, scale_operand)) {
const auto own = scales_of<Lanes>(block, operands, first);
HIPBLIT_EACH(i, Lanes) await(bit_cast<uint32_t>(own.lane[i]));
scales = scales.from([&](int i) { return own.lane[i % Lanes]; });
}
convert_numbers<Lanes>(to, from, steps.rules, vectors, [&](auto& values) HIPBLIT_INLINE_LAMBDA {
using Real = decltype(+values.lane[0]);
const auto each_lane = [&](auto f) HIPBLIT_INLINE_LAMBDA {
HIPBLIT_EACH(i, Lanes) {
const auto change = f(i);
HIPBLIT_EACH(v, Vectors) values.lane[v * Lanes + i] = change(values.lane[v * Lanes + i]);
}
};
const auto add_zeros = [&](bool negates) HIPBLIT_INLINE_LAMBDA {
Real zero = 0;
each_lane([&](int i) {
if (uses(first, zero_operand) && (i == 0 || operands.lane_step[zero_operand] != 0))
zero = static_cast<Real>(zero_of(block, operands, first, i));
return [term = negates ? -zero : zero](Real x) { return add_rounded(x, term); };
});
};
if constexpr (sizeof(Real) == 4 && may_dequantize &&
(may_be_integer_code<From> || may_be<From, dtype::int32>)) {
if (steps.use == operand_use::dequantizes && steps.has_zero) add_zeros(true);
}
const bool multiplies = steps.use != operand_use::none && steps.use != operand_use::quantizes;
if (Lanes == 1 ? multiplies : is_by_vector) {
values = values.from([&](int i) {
return multiply_rounded(values.lane[i], as_real<Real>(scales.lane[i / Lanes % width]));
});
} else if (multiplies) {
each_lane([&](int i) {
return [scale = as_real<Real>(scales.lane[i])](Real x) {
return multiply_rounded(x, scale);
};
});
}
if (steps.is_affine) {
const affine* factors =
steps.factors + (steps.has_channels ? steps.channel.of(first.number) : 0);
if (Lanes > 1 && steps.channels_alternate) {
each_lane([&](int i) { return [own = read(factors[i])](Real x) { return own.of(x); }; });
} else {
const affine own = steps.has_channels ? read(*factors) : steps.factors[0];
values = values.template map<Real>([&](Real x) { return own.of(x); });
}
}
if constexpr (sizeof(Real) == 4 && may_quantize) {
if (steps.use != operand_use::quantizes) return;
divide(values, scales, Lanes == 1 ? is_by_vector : operands.lane_step[scale_operand] != 0);
if (!may_be_integer_code<To> || !steps.has_zero) return;
values = values.template map<float>([](float q) { return round_to_whole(q); });
add_zeros(false);
}
});
}
private:
static constexpr bool may_quantize = may_be_real<From> && may_be_code<To>;
static constexpr bool may_dequantize =
(may_be_code<From> || may_be<From, dtype::int32>) && may_be_real<To>;
[[nodiscard]] HIPBLIT_INLINE bool uses(const first_lane& first, int operand) const {
return first.reads != 0 || steps.constant_has[operand];
}
HIPBLIT_INLINE static affine read(const affine& factors) {
const affine own = read_scattered(factors);
await(static_cast<uint32_t>(bit_cast<uint64_t>(own)));
return own;
}
HIPBLIT_INLINE static address address_of(const operand_arrays& operands, int operand,
const first_lane& first, int lane, int bytes) {
return operands.data[operand] +
wide_product(to_int(first.operand[operand]) + lane * operands.lane_step[operand], bytes);
}
template <int Lanes, class Block>
[[nodiscard]] HIPBLIT_INLINE lane_group<float, Lanes> scales_of(const Block& block,
const operand_arrays& operands,
const first_lane& first) const {
const int step = operands.lane_step[scale_operand];
if (Lanes > 1 && step != 0) return load_scales<Lanes>(block, operands, first, step);
const float scale = load_scales<1>(block, operands, first, 0).lane[0];
return lane_group<float, Lanes>::from([&](int /*i*/) { return scale; });
}
template <int Count, class Block>
[[nodiscard]] HIPBLIT_INLINE lane_group<float, Count> load_scales(const Block& block,
const operand_arrays& operands,
const first_lane& first,
int step,
uint32_t wanted = ~0U) const {
constexpr int least_bytes = may_quantize || may_dequantize ? 1 : 4;
lane_group<float, Count> scales;
with_size<least_bytes, 4>(steps.scale_bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
using Scale = unsigned_of<size.bytes>;
constexpr int bytes = size.bytes;
constexpr int lanes = lesser(Count, vector_bytes / bytes);
const address at = address_of(operands, scale_operand, first, 0, size.bytes);
const bool is_one_run =
Count > 1 && wanted == ~0U && step == 1 && at % (lanes * size.bytes) == 0;
HIPBLIT_EACH(v, Count / lanes) {
const auto load_lane = [&](int i) {
const address own = at + wide_product((v * lanes + i) * bytes, step);
return has_bit(wanted, v * lanes + i) ? block.template load<Scale>(own) : 0;
};
const vector bits = is_one_run
? load_aligned<lanes * size.bytes>(block, at + v * vector_bytes)
: pack<Scale>(lane_group<uint32_t, lanes>::from(load_lane));
const auto decode = [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
scales.set_part(v, decode_floats<lanes>(format, bits));
};
if constexpr (size.bytes == 4) {
decode(fixed_format<dtype::float32>{});
} else if constexpr (size.bytes == 2) {
steps.scale_type == dtype::bfloat16 ? decode(fixed_format<dtype::bfloat16>{})
: decode(fixed_format<dtype::float16>{});
} else {
steps.scale_type == dtype::float8_e8m0 ? decode(fixed_format<dtype::float8_e8m0>{})
: decode(fixed_format<dtype::float8_e4m3fn>{});
}
}
});
return scales;
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE int zero_of(const Block& block, const operand_arrays& operands,
const first_lane& first, int lane) const {
const bool quantizes = steps.use == operand_use::quantizes;
const int bytes = quantizes ? +to.bytes : +from.bytes;
const bool has_sign = (quantizes ? +(to.kind == number_kind::signed_integer)
: +(from.kind == number_kind::signed_integer)) != 0;
const int sign = has_sign ? 1 << (8 * lesser(bytes, 2) - 1) : 0;
const address own = address_of(operands, zero_operand, first, lane, bytes);
if (may_be<From, dtype::int32> && bytes == 4) return block.template load<int>(own);
const int code =
bytes == 1 ? block.template load<uint8_t>(own) : block.template load<uint16_t>(own);
return (code ^ sign) - sign;
}
template <int Count, int Lanes>
HIPBLIT_INLINE static void divide(lane_group<float, Count>& values,
lane_group<float, Lanes> scales, bool scales_vary) {
uint32_t lowest = float_bits(scales.lane[0]), highest = lowest;
if (scales_vary) {
HIPBLIT_EACH(i, Lanes) {
lowest = lesser(lowest, float_bits(scales.lane[i]));
highest = greater(highest, float_bits(scales.lane[i]));
}
}
float squares = 0;
HIPBLIT_EACH(i, Count) squares = fused(values.lane[i], values.lane[i], squares);
if (__builtin_expect(
!divisor::is_moderate(lowest, highest) || float_bits(squares) >= float_infinity,
false)) {
return values.replace_in_turn([&](int /*i*/, float x) {
scales.push(scales.template part<1>(0));
return divide_rounded(x, scales.lane[Lanes - 1]);
});
}
if (Lanes == 1 || !scales_vary) {
values = values.template map<float>(
[by = divisor::of(scales.lane[0])](float x) { return by.quotient(x); });
} else {
HIPBLIT_EACH(i, Lanes) {
const divisor by = divisor::of(scales.lane[i]);
HIPBLIT_EACH(v, Count / Lanes)
values.lane[v * Lanes + i] = by.quotient(values.lane[v * Lanes + i]);
}
}
}
};
template <class To, class From>
struct paired_op {
static constexpr bool converts = true, has_table = false;
static constexpr int vector_lanes = conversion_op<To, From>::vector_lanes / 2;
template <class Format>
using lanes_of = sized_lanes<may_be<Format, dtype::float4_e2m1x2> ? 1 : 2 * Format::least_bytes,
Format::most_bytes == 1 ? 1 : 2 * Format::most_bytes>;
lanes_of<To> to;
lanes_of<From> from;
#if defined(HIPBLIT_paired_op_pair_stride)
int64_t pair_stride_room; HIPBLIT_KNOWN int64_t pair_stride{HIPBLIT_paired_op_pair_stride};
#else
int64_t pair_stride;
#endif
conversion_op<To, From> elements;
HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
template <class Block>
HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}
template <int Lanes, class Block, int Vectors>
HIPBLIT_INLINE void apply(const Block& block, vector (&vectors)[Vectors], const first_lane& first,
const operand_arrays& operands) const {
elements.template apply<2 * Lanes>(block, vectors, first, operands);
}
};
template <class To, class From>
inline constexpr bool has_pairs<paired_op<To, From>> = true;
}
)text",
R"text(namespace hipblit::detail {
template <class Map, class Op, int Lanes, int Count, int Jobs = 1>
struct elementwise_kernel {
static constexpr const char* name = "elementwise";
int first_job_blocks;
int planned_count = Count;
int rounds = 1;
#if defined(HIPBLIT_elementwise_kernel_skips_in_place)
bool skips_in_place_room; HIPBLIT_KNOWN bool skips_in_place{HIPBLIT_elementwise_kernel_skips_in_place};
#else
bool skips_in_place;
#endif
#if defined(HIPBLIT_elementwise_kernel_gapped_run)
divider gapped_run_room; HIPBLIT_KNOWN divider gapped_run{HIPBLIT_elementwise_kernel_gapped_run};
#else
divider gapped_run;
#endif
job_arguments<Map> jobs[Jobs];
border_constant constant;
Op op;
template <class Block>
HIPBLIT_INLINE void operator()(const Block& block) const {
const bool is_second = Jobs > 1 && to_int(block.index) >= first_job_blocks;
const job_arguments<Map>& job = jobs[is_second ? Jobs - 1 : 0];
const int index = to_int(block.index) - (is_second ? first_job_blocks : 0);
op.prepare(block, threads_for<Op>);
if constexpr (Op::has_table) {
HIPBLIT_ROLLED
for (int i = 0; i < rounds; ++i) move_round(block, job, index * rounds + i);
} else {
move_round(block, job, index);
}
}
private:
template <class Block>
HIPBLIT_INLINE void move_round(const Block& block, const job_arguments<Map>& job,
int round) const {
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
const job_geometry<Map>& geometry = job.geometry;
const int number = (round * threads_for<Op> + thread) * Lanes;
if (number >= geometry.count) return;
location at = geometry.start(geometry.map.part_of(number));
geometry.walk(block, number, 0, geometry.rank, at);
transfers<Count> moves = geometry.template spread<Count>(block, at, number, planned_count,
Jobs > 1 || job.writes_mapped());
if (Jobs > 1) moves.first.scale_step = 0;
if (!Op::converts && !Map::may_be_written && skips_in_place) {
moves.writes &=
~moves.reads | bits_where<Count>([&](int i) { return moves.dst[i] != moves.src[i]; });
moves.reads &= moves.writes;
}
aligned_move<Op, Lanes, Count> all{moves};
all.load(block, op);
if (gapped_run.value != 0) prefetch_ends(block, number, moves);
all.store(block, op, job.operands, constant);
});
}
template <class Block>
HIPBLIT_INLINE void prefetch_ends(const Block& block, int number,
const transfers<Count>& moves) const {
const int lane = gapped_run.divide(number).remainder;
HIPBLIT_EACH(i, Count) {
const address start = lane == 0 ? moves.dst[i] : 0;
const address end = lane + Lanes == gapped_run.value ? moves.dst[i] + Lanes * op.to.bytes : 0;
if (moves.is_written(i) && ((start | end) & (sector_bytes - 1)) != 0)
block.prefetch(moves.dst[i]);
}
}
};
template <class Map, class Op, int Lanes, int Count, int Jobs>
inline constexpr int register_budget<elementwise_kernel<Map, Op, Lanes, Count, Jobs>> = [] {
constexpr int bytes = Count * decltype(Op::from)::most_bytes;
return bytes > 64 ? 96 : (Op::converts && bytes == 64 ? 72 : 64);
}();
template <class Map, class Op, int Lanes, int Count, int Jobs>
inline constexpr int most_threads<elementwise_kernel<Map, Op, Lanes, Count, Jobs>> =
threads_for<Op>;
}
)text",
R"text(namespace hipblit::detail {
struct index_array {
address data;
#if defined(HIPBLIT_index_array_narrow_sign)
uint32_t narrow_sign_room; HIPBLIT_KNOWN uint32_t narrow_sign{HIPBLIT_index_array_narrow_sign};
#else
uint32_t narrow_sign;
#endif
#if defined(HIPBLIT_index_array_bytes)
int bytes_room; HIPBLIT_KNOWN int bytes{HIPBLIT_index_array_bytes};
#else
int bytes;
#endif
#if defined(HIPBLIT_index_array_is_signed)
bool is_signed_room; HIPBLIT_KNOWN bool is_signed{HIPBLIT_index_array_is_signed};
#else
bool is_signed;
#endif
#if defined(HIPBLIT_index_array_from_end)
bool from_end_room; HIPBLIT_KNOWN bool from_end{HIPBLIT_index_array_from_end};
#else
bool from_end;
#endif
template <int Count, class Block, class Offset>
[[nodiscard]] HIPBLIT_INLINE lane_group<uint64_t, Count> load(const Block& block,
Offset offset) const {
lane_group<uint64_t, Count> bits;
with_size<1, 8>(bytes, [&](auto size) {
using Entry = unsigned_of<size.bytes>;
bits = bits.from([&](int i) { return block.template load<Entry>(data + offset(i)); });
});
return bits;
}
[[nodiscard]] HIPBLIT_INLINE int64_t value_of(uint64_t bits) const {
return static_cast<int64_t>((bits ^ narrow_sign) - narrow_sign);
}
[[nodiscard]] HIPBLIT_INLINE bool is_negative(int64_t entry) const {
return entry < 0 && is_signed;
}
[[nodiscard]] HIPBLIT_INLINE int64_t row_of(uint64_t bits, int64_t n, border_mode mode) const {
const int64_t index = value_of(bits);
if (is_within(index, n)) return index;
if (from_end && is_negative(index) && index >= -n) return index + n;
return far_index(index, is_negative(index), n, mode);
}
[[nodiscard]] HIPBLIT_INLINE int64_t offset_within(uint64_t bits, int64_t n) const {
const int64_t offset = value_of(bits);
return is_within(offset, n) ? offset : (is_negative(offset) ? 0 : n);
}
[[nodiscard]] HIPBLIT_INLINE int64_t origin_near(uint64_t bits, int64_t n, int64_t reach,
border_mode mode) const {
const int64_t origin = value_of(bits);
if (__builtin_expect(is_within(origin, n), true)) return origin;
const bool below_zero = is_negative(origin);
if (below_zero && origin >= -reach) return origin;
const uint64_t period = border_period(static_cast<uint64_t>(n), mode);
if (period == 0) return below_zero ? -reach : n;
return static_cast<int64_t>(far_modulo(origin, below_zero, period));
}
};
}
)text",
R"text(namespace hipblit::detail {
struct one_part {
using column = int;
static constexpr int max_axes = max_job_axes;
static constexpr bool is_list = false;
HIPBLIT_INLINE static int read(int value, int /*part*/) { return value; }
HIPBLIT_INLINE static int find(int /*number*/) { return 0; }
};
struct alignas(8) list_column {
static constexpr int listed = 1 << 30;
int value, step;
};
template <int Words>
struct part_table {
using column = list_column;
static constexpr int max_axes = max_list_axes;
static constexpr int capacity = Words;
static constexpr bool is_list = true;
#if defined(HIPBLIT_part_table_join)
digit join_room; HIPBLIT_KNOWN digit join{HIPBLIT_part_table_join};
#else
digit join;
#endif
#if defined(HIPBLIT_part_table_starts)
column starts_room; HIPBLIT_KNOWN column starts{HIPBLIT_part_table_starts};
#else
column starts;
#endif
#if defined(HIPBLIT_part_table_last_part)
int last_part_room; HIPBLIT_KNOWN int last_part{HIPBLIT_part_table_last_part};
#else
int last_part;
#endif
#if defined(HIPBLIT_part_table_first_step)
int first_step_room; HIPBLIT_KNOWN int first_step{HIPBLIT_part_table_first_step};
#else
int first_step;
#endif
int words[Words];
[[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
return (own.step == column::listed
? words[own.value + part]
: to_int(static_cast<uint32_t>(own.value) + wrapping_product(part, own.step)));
}
[[nodiscard]] HIPBLIT_INLINE int find(int number) const {
const int index = join.of(number);
return starts.step == 1 ? lesser(index, last_part) : search(starts, index);
}
[[nodiscard]] HIPBLIT_INLINE int search(column ascending, int key) const {
int part = 0;
HIPBLIT_STRUCTURAL
for (int step = first_step; step > 0; step >>= 1) {
const int next = lesser(part + step, last_part);
if (read(ascending, next) <= key) part = next;
}
return part;
}
};
template <class Parts>
struct view_map {
using column = typename Parts::column;
static constexpr int max_axes = Parts::max_axes;
static constexpr bool is_list = Parts::is_list, may_be_written = is_list, has_indices = false,
may_skip = false;
struct view_axis {
#if defined(HIPBLIT_view_axis_before)
column before_room; HIPBLIT_KNOWN column before{HIPBLIT_view_axis_before};
#else
column before;
#endif
#if defined(HIPBLIT_view_axis_extent)
column extent_room; HIPBLIT_KNOWN column extent{HIPBLIT_view_axis_extent};
#else
column extent;
#endif
#if defined(HIPBLIT_view_axis_stride)
column stride_room; HIPBLIT_KNOWN column stride{HIPBLIT_view_axis_stride};
#else
column stride;
#endif
};
column address_low, address_high;
column operand_offset[operand_count];
#if defined(HIPBLIT_view_map_mode)
border_mode mode_room; HIPBLIT_KNOWN border_mode mode{HIPBLIT_view_map_mode};
#else
border_mode mode;
#endif
#if defined(HIPBLIT_view_map_has_source)
int has_source_room; HIPBLIT_KNOWN int has_source{HIPBLIT_view_map_has_source};
#else
int has_source;
#endif
#if defined(HIPBLIT_view_map_axes)
partly_known<view_axis, max_axes, HIPBLIT_view_map_axes> axes;
#else
view_axis axes[max_axes];
#endif
Parts parts;
[[nodiscard]] HIPBLIT_INLINE int part_of(int number) const { return parts.find(number); }
HIPBLIT_INLINE void start(location& at) const {
const auto word = [&](column own) { return static_cast<uint32_t>(parts.read(own, at.part)); };
at.mapped = static_cast<address>(join_words(word(address_low), word(address_high)));
at.exists = has_source != 0;
HIPBLIT_EACH(o, operand_count) at.operand[o] = word(operand_offset[o]);
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE window<int> window_of(const Block& /*block*/, int a,
const location& at) const {
return {parts.read(axes[a].before, at.part), parts.read(axes[a].extent, at.part),
parts.read(axes[a].stride, at.part)};
}
};
using single_map = view_map<one_part>;
}
)text",
R"text(namespace hipblit::detail {
template <bool HasIndices, bool MayBeWritten>
struct lookup_map {
using column = int;
static constexpr int max_axes = max_job_axes;
static constexpr bool is_list = false, has_indices = HasIndices, may_be_written = MayBeWritten,
may_skip = false;
address data;
int operand_offset[operand_count];
index_array array;
#if defined(HIPBLIT_lookup_map_mode)
border_mode mode_room; HIPBLIT_KNOWN border_mode mode{HIPBLIT_lookup_map_mode};
#else
border_mode mode;
#endif
#if defined(HIPBLIT_lookup_map_item)
digit item_room; HIPBLIT_KNOWN digit item{HIPBLIT_lookup_map_item};
#else
digit item;
#endif
one_part parts;
[[nodiscard]] HIPBLIT_INLINE int part_of(int number) const {
return HasIndices ? 0 : item.of(number);
}
HIPBLIT_INLINE void start(location& at) const {
at.mapped = data;
HIPBLIT_EACH(o, operand_count) at.operand[o] = static_cast<uint32_t>(operand_offset[o]);
}
};
struct index_map : lookup_map<true, true> {
struct indexed_axis {
int64_t stride;
divider extent;
int operand_stride[operand_count];
HIPBLIT_INLINE void advance(int64_t index, location& at) const {
at.mapped += index * stride;
HIPBLIT_EACH(o, operand_count)
at.operand[o] += wrapping_product(to_int(index), operand_stride[o]);
}
};
int64_t rows;
uint64_t plain_rows;
#if defined(HIPBLIT_index_map_indexed_rank)
int indexed_rank_room; HIPBLIT_KNOWN int indexed_rank{HIPBLIT_index_map_indexed_rank};
#else
int indexed_rank;
#endif
int prefetch_ahead, prefetch_end;
#if defined(HIPBLIT_index_map_outermost)
indexed_axis outermost_room; HIPBLIT_KNOWN indexed_axis outermost{HIPBLIT_index_map_outermost};
#else
indexed_axis outermost;
#endif
#if defined(HIPBLIT_index_map_inner)
partly_known<indexed_axis, max_indexed_axes - 1, HIPBLIT_index_map_inner> inner;
#else
indexed_axis inner[max_indexed_axes - 1];
#endif
template <class Block>
HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
go_to(load_entry(block, at.entry, 1), at);
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE lane_group<uint64_t, 1> load_entry(const Block& block, int entry,
int64_t stride) const {
const auto bits = array.load<1>(block, [&](int /*i*/) { return entry * stride; });
if (entry < prefetch_end) block.prefetch(array.data + (entry + prefetch_ahead) * stride);
return bits;
}
HIPBLIT_INLINE void go_to(lane_group<uint64_t, 1> row, location& at) const {
at.exists = resolve(row) == 0;
for_each_digit(row, [&](int /*i*/, const indexed_axis& along, int64_t index) {
along.advance(index, at);
});
}
template <class Block, int Count>
HIPBLIT_INLINE uint32_t look_up(const Block& block, const location& at,
const lane_group<int, Count>& entries,
address (&found)[Count]) const {
auto row = array.load<Count>(block, [&](int i) { return entries.lane[i]; });
const uint32_t missing = resolve(row);
if (indexed_rank == 1) {
HIPBLIT_EACH(i, Count)
found[i] = at.mapped + static_cast<int64_t>(row.lane[i]) * outermost.stride;
return missing;
}
HIPBLIT_EACH(i, Count) found[i] = at.mapped;
for_each_digit(row, [&](int i, const indexed_axis& along, int64_t index) {
found[i] += index * along.stride;
});
return missing;
}
private:
template <int Count>
HIPBLIT_INLINE uint32_t resolve(lane_group<uint64_t, Count>& row) const {
bool are_plain = true;
HIPBLIT_EACH(i, Count) are_plain &= row.lane[i] < plain_rows;
uint32_t missing = 0;
if (__builtin_expect(are_plain, true)) return 0;
row.replace_in_turn([&](int i, uint64_t bits) {
const int64_t found = array.row_of(bits, rows, mode);
missing |= found < 0 ? 1U << i : 0U;
return static_cast<uint64_t>(greater(found, 0));
});
return missing;
}
template <int Count, class F>
HIPBLIT_INLINE void for_each_digit(lane_group<uint64_t, Count> row, F f) const {
HIPBLIT_STRUCTURAL
for (int k = 0; k + 1 < indexed_rank; ++k) {
HIPBLIT_EACH(i, Count) {
const division split = inner[k].extent.divide(to_int(row.lane[i]));
f(i, inner[k], static_cast<uint32_t>(split.remainder));
row.lane[i] = static_cast<uint32_t>(split.quotient);
}
}
HIPBLIT_EACH(i, Count) f(i, outermost, static_cast<int64_t>(row.lane[i]));
}
};
struct sequence_map : lookup_map<false, true> {
int64_t rows;
#if defined(HIPBLIT_sequence_map_row_stride)
int64_t row_stride_room; HIPBLIT_KNOWN int64_t row_stride{HIPBLIT_sequence_map_row_stride};
#else
int64_t row_stride;
#endif
#if defined(HIPBLIT_sequence_map_entry_stride)
int64_t entry_stride_room; HIPBLIT_KNOWN int64_t entry_stride{HIPBLIT_sequence_map_entry_stride};
#else
int64_t entry_stride;
#endif
#if defined(HIPBLIT_sequence_map_first_position)
int64_t first_position_room; HIPBLIT_KNOWN int64_t first_position{HIPBLIT_sequence_map_first_position};
#else
int64_t first_position;
#endif
#if defined(HIPBLIT_sequence_map_padded_length)
int64_t padded_length_room; HIPBLIT_KNOWN int64_t padded_length{HIPBLIT_sequence_map_padded_length};
#else
int64_t padded_length;
#endif
#if defined(HIPBLIT_sequence_map_row_operand_stride)
partly_known<int, operand_count, HIPBLIT_sequence_map_row_operand_stride> row_operand_stride;
#else
int row_operand_stride[operand_count];
#endif
template <class Block>
[[nodiscard]] HIPBLIT_INLINE window<int64_t> window_of(const Block& block, int /*a*/,
location& at) const {
const auto ends = array.load<2>(block, [&](int i) { return (at.part + i) * entry_stride; });
const int64_t begin = array.offset_within(ends.lane[0], rows);
const int64_t length = greater(array.offset_within(ends.lane[1], rows) - begin, 0);
at.mapped += begin * row_stride;
HIPBLIT_EACH(o, operand_count)
at.operand[o] += wrapping_product(to_int(begin), row_operand_stride[o]);
return {(array.from_end ? padded_length - length : 0) - first_position, length, row_stride};
}
};
struct crop_map : lookup_map<false, false> {
struct cropped_axis {
#if defined(HIPBLIT_cropped_axis_stride)
int64_t stride_room; HIPBLIT_KNOWN int64_t stride{HIPBLIT_cropped_axis_stride};
#else
int64_t stride;
#endif
int64_t extent;
#if defined(HIPBLIT_cropped_axis_first)
int64_t first_room; HIPBLIT_KNOWN int64_t first{HIPBLIT_cropped_axis_first};
#else
int64_t first;
#endif
#if defined(HIPBLIT_cropped_axis_reach)
int64_t reach_room; HIPBLIT_KNOWN int64_t reach{HIPBLIT_cropped_axis_reach};
#else
int64_t reach;
#endif
#if defined(HIPBLIT_cropped_axis_column)
int64_t column_room; HIPBLIT_KNOWN int64_t column{HIPBLIT_cropped_axis_column};
#else
int64_t column;
#endif
};
#if defined(HIPBLIT_crop_map_entry_stride)
int64_t entry_stride_room; HIPBLIT_KNOWN int64_t entry_stride{HIPBLIT_crop_map_entry_stride};
#else
int64_t entry_stride;
#endif
#if defined(HIPBLIT_crop_map_axes)
partly_known<cropped_axis, max_axes, HIPBLIT_crop_map_axes> axes;
#else
cropped_axis axes[max_axes];
#endif
template <class Block>
[[nodiscard]] HIPBLIT_INLINE window<int64_t> window_of(const Block& block, int a,
const location& at) const {
const cropped_axis& own = axes[a];
const auto origin =
array.load<1>(block, [&](int /*i*/) { return own.column + at.part * entry_stride; });
return {-array.origin_near(origin.lane[0], own.extent, own.reach, mode) - own.first, own.extent,
own.stride};
}
};
}
)text",
R"text(namespace hipblit::detail {
struct index_pair_map : index_map {
static constexpr bool may_be_written = false, may_skip = true;
index_map destination;
#if defined(HIPBLIT_index_pair_map_entry_strides)
partly_known<int64_t, 2, HIPBLIT_index_pair_map_entry_strides> entry_strides;
#else
int64_t entry_strides[2];
#endif
template <class Block>
HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
const auto from = load_entry(block, at.entry, entry_strides[0]);
const auto to = destination.load_entry(block, at.entry, entry_strides[1]);
location written;
go_to(from, at);
destination.go_to(to, written);
at.dense += written.mapped;
at.is_skipped = !at.exists || !written.exists;
}
};
struct page_map : lookup_map<true, false> {
static constexpr bool may_skip = true;
index_array table;
#if defined(HIPBLIT_page_map_offset_stride)
int64_t offset_stride_room; HIPBLIT_KNOWN int64_t offset_stride{HIPBLIT_page_map_offset_stride};
#else
int64_t offset_stride;
#endif
int64_t table_strides[2];
int64_t pages, table_width;
int first_row, rows, sequences;
#if defined(HIPBLIT_page_map_fills_gaps)
bool fills_gaps_room; HIPBLIT_KNOWN bool fills_gaps{HIPBLIT_page_map_fills_gaps};
#else
bool fills_gaps;
#endif
#if defined(HIPBLIT_page_map_page)
index_map::indexed_axis page_room; HIPBLIT_KNOWN index_map::indexed_axis page{HIPBLIT_page_map_page};
#else
index_map::indexed_axis page;
#endif
#if defined(HIPBLIT_page_map_slot)
index_map::indexed_axis slot_room; HIPBLIT_KNOWN index_map::indexed_axis slot{HIPBLIT_page_map_slot};
#else
index_map::indexed_axis slot;
#endif
template <class Block>
HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
const int row = first_row + at.entry;
int sequence = -1, begin = 0;
with_size<1, 8>(array.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
using Entry = unsigned_of<size.bytes>;
const auto offset = [&](int i) {
const auto bits = block.template load<Entry>(array.data + i * offset_stride);
return to_int(array.offset_within(bits, rows));
};
sequence = sequence_of(block, row, offset);
if (sequence >= 0) begin = offset(sequence);
});
at.is_skipped = sequence < 0 && !fills_gaps;
const division place = slot.extent.divide(row - begin);
at.exists = sequence >= 0 && place.quotient < table_width;
if (!at.exists) return;
const int64_t number = table.value_of(table
.load<1>(block,
[&](int /*i*/) {
return sequence * table_strides[0] +
place.quotient * table_strides[1];
})
.lane[0]);
at.exists = is_within(number, pages);
if (!at.exists) return;
page.advance(number, at);
slot.advance(place.remainder, at);
}
private:
template <class Block, class Offset>
HIPBLIT_INLINE int sequence_of(const Block& block, int row, Offset offset) const {
int low = 0, high = sequences;
if (offset(low) <= row && row < offset(high)) {
HIPBLIT_ROLLED
while (high - low > 1) {
const int middle = low + ((high - low) >> 1);
const bool is_later = offset(middle) <= row;
low = is_later ? middle : low;
high = is_later ? high : middle;
}
return low;
}
if (block.all_of(sequences, [&](int i) { return offset(i) <= offset(i + 1); })) return -1;
HIPBLIT_ROLLED
while (low < high && (offset(low) > row || row >= offset(low + 1))) ++low;
return low < high ? low : -1;
}
};
}
)text",
R"text(namespace hipblit::detail {
inline constexpr int row_thread_vectors = 4;
struct lane_range {
int begin, end;
[[nodiscard]] HIPBLIT_INLINE bool has(int lane) const {
return is_within(lane - begin, end - begin);
}
[[nodiscard]] HIPBLIT_INLINE int skip(int lane) const {
return lane < begin ? lane : lane + end - begin;
}
[[nodiscard]] HIPBLIT_INLINE lane_range whole(int mask, int spare_before = 0,
int spare_after = 0) const {
const int first = lesser((begin + spare_before + mask) & ~mask, end);
return {first, greater((end - spare_after) & ~mask, first)};
}
};
template <class Column>
struct alignas(8) row_layout {
#if defined(HIPBLIT_row_layout_threads)
divider threads_room; HIPBLIT_KNOWN divider threads{HIPBLIT_row_layout_threads};
#else
divider threads;
#endif
#if defined(HIPBLIT_row_layout_axes)
int axes_room; HIPBLIT_KNOWN int axes{HIPBLIT_row_layout_axes};
#else
int axes;
#endif
#if defined(HIPBLIT_row_layout_length)
int length_room; HIPBLIT_KNOWN int length{HIPBLIT_row_layout_length};
#else
int length;
#endif
#if defined(HIPBLIT_row_layout_pixel_lanes)
int pixel_lanes_room; HIPBLIT_KNOWN int pixel_lanes{HIPBLIT_row_layout_pixel_lanes};
#else
int pixel_lanes;
#endif
#if defined(HIPBLIT_row_layout_lane_shift)
int lane_shift_room; HIPBLIT_KNOWN int lane_shift{HIPBLIT_row_layout_lane_shift};
#else
int lane_shift;
#endif
#if defined(HIPBLIT_row_layout_dst_shift)
int dst_shift_room; HIPBLIT_KNOWN int dst_shift{HIPBLIT_row_layout_dst_shift};
#else
int dst_shift;
#endif
#if defined(HIPBLIT_row_layout_skew_mask)
int skew_mask_room; HIPBLIT_KNOWN int skew_mask{HIPBLIT_row_layout_skew_mask};
#else
int skew_mask;
#endif
#if defined(HIPBLIT_row_layout_lane_stride)
int lane_stride_room; HIPBLIT_KNOWN int lane_stride{HIPBLIT_row_layout_lane_stride};
#else
int lane_stride;
#endif
#if defined(HIPBLIT_row_layout_is_strided)
int is_strided_room; HIPBLIT_KNOWN int is_strided{HIPBLIT_row_layout_is_strided};
#else
int is_strided;
#endif
#if defined(HIPBLIT_row_layout_repeats_within)
int repeats_within_room; HIPBLIT_KNOWN int repeats_within{HIPBLIT_row_layout_repeats_within};
#else
int repeats_within;
#endif
#if defined(HIPBLIT_row_layout_is_joined)
int is_joined_room; HIPBLIT_KNOWN int is_joined{HIPBLIT_row_layout_is_joined};
#else
int is_joined;
#endif
#if defined(HIPBLIT_row_layout_part_starts)
Column part_starts_room; HIPBLIT_KNOWN Column part_starts{HIPBLIT_row_layout_part_starts};
#else
Column part_starts;
#endif
#if defined(HIPBLIT_row_layout_spare_lanes)
int spare_lanes_room; HIPBLIT_KNOWN int spare_lanes{HIPBLIT_row_layout_spare_lanes};
#else
int spare_lanes;
#endif
uint32_t source_low, source_high;
};
template <class Map, class Op>
inline constexpr bool defers_leftovers =
!Op::converts && !(has_few_registers && (Map::is_list || is_same<Map, crop_map>));
template <class Map, class Op, int MostLanes, int Count = row_thread_vectors>
struct rows_kernel {
static constexpr const char* name = "rows";
int planned_count = Count;
row_layout<typename Map::column> row;
job_arguments<Map> job;
border_constant constant;
Op op;
template <class Block>
HIPBLIT_INLINE void operator()(const Block& block) const {
op.prepare(block, threads_for<Op>);
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
const int number = to_int(block.index) * threads_for<Op> + thread;
if (number >= job.geometry.count) return;
thread_rows own = find_rows(block, number);
leftover last = start_leftovers(block, own);
move_middle(block, own, last);
if (defers && last.moves.writes != 0) last.store(block, op, job.operands, constant);
});
}
private:
using From = decltype(Op::from);
using To = decltype(Op::to);
static constexpr int least_stored = Op::converts ? MostLanes * To::least_bytes : 8;
static constexpr int most_stored = lesser(MostLanes * To::most_bytes, vector_bytes);
static constexpr int most_loaded = lesser(MostLanes * From::most_bytes, vector_bytes);
static constexpr int least_loaded = Op::converts ? greater(MostLanes * From::least_bytes, 4) : 16;
using leftover = aligned_move<Op, 1, Count>;
static constexpr bool defers = defers_leftovers<Map, Op>;
struct thread_rows {
transfers<Count> at;
int lane = 0;
int64_t dst_offset = 0, src_offset = 0;
int thread, threads;
int skew;
lane_range all, middle;
lane_range margins[2];
int64_t middle_offset;
uint32_t middle_operand[operand_count];
};
[[nodiscard]] HIPBLIT_INLINE int shift() const {
return Op::converts ? log2_of(MostLanes) : row.lane_shift;
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE bool loads_at_once(const Block& block) const {
return block.loads_unaligned && op.from.bytes << shift() == vector_bytes;
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE thread_rows find_rows(const Block& block, int number) const {
const job_geometry<Map>& geometry = job.geometry;
location at = geometry.start(geometry.map.part_of(number));
thread_rows own;
own.thread = row.threads.take_digit(number);
own.threads = row.threads.value;
own.all = {0, row.length};
if constexpr (Map::is_list) {
if (row.is_joined != 0) {
const int first_thread = geometry.read(geometry.map.parts.starts, at.part);
own.thread -= first_thread;
own.threads = geometry.read(geometry.map.parts.starts, at.part + 1) - first_thread;
own.all = {geometry.read(row.part_starts, at.part),
geometry.read(row.part_starts, at.part + 1)};
}
}
geometry.walk(block, number, row.axes, geometry.rank, at);
own.at = geometry.template spread<Count>(block, at, number * row.length, planned_count,
job.writes_mapped());
own.at.first.scale_step = 0;
bool has_margins = false;
lane_range inside = own.all;
own.middle_offset = 0;
HIPBLIT_EACH(o, operand_count) own.middle_operand[o] = 0;
if constexpr (!Map::has_indices) {
if (row.pixel_lanes != 0) inside = interior(block, own, has_margins);
}
const address dst = own.at.dst[0] + (job.writes_mapped() ? own.middle_offset : 0);
own.skew =
(((to_int(dst & (line_bytes - 1)) >> row.dst_shift) + own.all.begin) & row.skew_mask) -
own.all.begin;
const int mask = (1 << shift()) - 1;
const int spare = overreads(block, own, inside) ? row.spare_lanes : 0;
own.all = {own.all.begin + own.skew, own.all.end + own.skew};
inside = {inside.begin + own.skew, inside.end + own.skew};
own.middle = inside.whole(mask, spare, spare);
own.margins[0] = own.margins[1] = {};
if (has_margins) {
own.margins[0] = lane_range{own.all.begin, inside.begin}.whole(mask);
own.margins[1] = lane_range{inside.end, own.all.end}.whole(mask);
}
return own;
}
template <class Block>
HIPBLIT_INLINE lane_range interior(const Block& block, thread_rows& own,
bool& has_margins) const {
const job_geometry<Map>& geometry = job.geometry;
location at;
at.part = own.at.first.part;
const auto along = [&](int a, int lanes) HIPBLIT_INLINE_LAMBDA {
const auto found = geometry.map.window_of(block, a, at);
const int extent = geometry.axes[a].extent.value;
at.mapped -= found.before *
(lanes * (job.writes_mapped() ? 1 << row.dst_shift : int64_t{row.lane_stride}));
HIPBLIT_EACH(o, operand_count) {
if (!job.writes_mapped())
at.operand[o] -=
wrapping_product(to_int(found.before), geometry.axes[a].operand_stride[o]);
}
has_margins = geometry.map.mode == border_mode::constant || found.extent < 1;
return lane_range{to_int(clamped(found.before, 0, extent)) * lanes,
to_int(clamped(found.before + found.extent, 0, extent)) * lanes};
};
const lane_range pixel =
is_same<Map, crop_map> && row.axes > 1 && geometry.axes[0].is_mapped != 0
? along(0, 1)
: lane_range{0, row.pixel_lanes};
const lane_range inside = along(row.axes - 1, row.pixel_lanes);
own.middle_offset = at.mapped;
HIPBLIT_EACH(o, operand_count) own.middle_operand[o] = at.operand[o];
if (pixel.end - pixel.begin == row.pixel_lanes) return inside;
has_margins = false;
return {};
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE bool overreads(const Block& block, const thread_rows& own,
lane_range inside) const {
if (row.spare_lanes == 0 || loads_at_once(block)) return false;
if (Map::is_list) return true;
const auto offset = static_cast<uint32_t>(job.writes_mapped() ? 0 : own.middle_offset);
const uint32_t low = row.source_low - offset - wrapping_product(inside.begin, row.lane_stride);
const uint32_t high = row.source_high - offset - wrapping_product(inside.end, row.lane_stride);
bool is_near = false;
HIPBLIT_EACH(i, Count) {
const auto start = static_cast<uint32_t>(own.at.src[i]);
is_near |= lesser(start - low, high - start) < 3;
}
return is_near;
}
HIPBLIT_INLINE void advance(thread_rows& own, int lanes, int64_t dense, int64_t mapped) const {
const int64_t dst = job.writes_mapped() ? mapped : dense,
src = job.writes_mapped() ? dense : mapped;
own.at.first.number += lanes - own.lane;
HIPBLIT_EACH(i, Count)
own.at.dst[i] += dst - own.dst_offset, own.at.src[i] += src - own.src_offset;
own.lane = lanes, own.dst_offset = dst, own.src_offset = src;
}
template <class Block>
HIPBLIT_INLINE void move_middle(const Block& block, thread_rows& own,
const leftover& last) const {
const int first = own.thread << shift(), lane = first - own.skew;
const int spacing = row.repeats_within != 0 ? own.threads << shift() : 0;
const int64_t dst = wide_product(lane, 1 << row.dst_shift),
src = wide_product(lane, row.lane_stride);
advance(own, lane, job.writes_mapped() ? src : dst,
own.middle_offset + (job.writes_mapped() ? dst : src));
if (spacing != 0) {
HIPBLIT_EACH(i, Count) {
own.at.dst[i] = own.at.dst[0] + wide_product(i * spacing, 1 << row.dst_shift);
own.at.src[i] = own.at.src[0] + wide_product(i * spacing, row.lane_stride);
}
}
transfers<Count> moves = own.at;
HIPBLIT_EACH(o, operand_count) {
moves.first.operand[o] +=
own.middle_operand[o] + wrapping_product(lane, job.operands.lane_step[o]);
}
const auto is_filled = [&](int at) { return own.margins[0].has(at) || own.margins[1].has(at); };
uint32_t in_middle = own.middle.has(first) ? ~0U : 0, filled = is_filled(first) ? ~0U : 0;
if (spacing != 0) {
in_middle = bits_where<Count>([&](int i) { return own.middle.has(first + i * spacing); });
filled = bits_where<Count>([&](int i) { return is_filled(first + i * spacing); });
moves.reads = moves.reads != 0 ? ~0U : 0;
moves.writes = moves.writes != 0 ? ~0U : 0;
moves.first.number += lane < 0 ? spacing : 0;
}
moves.reads &= in_middle;
moves.writes &= in_middle | (job.writes_mapped() ? 0 : filled);
moves.first.reads = moves.reads;
vector vectors[Count] = {};
row.is_strided != 0 ? load_strided(block, moves, vectors) : load_words(block, moves, vectors);
if constexpr (defers)
HIPBLIT_EACH(i, Count) await(last.vectors[i].word[0]), await(vectors[i]);
if (moves.writes == 0) return;
convert_and_store<MostLanes, least_stored, most_stored>(block, op, job.operands, constant,
op.to.bytes << shift(), vectors, moves);
}
template <class Block>
HIPBLIT_INLINE leftover start_leftovers(const Block& block, thread_rows& own) const {
leftover last{};
HIPBLIT_ROLLED
for (int i = own.all.begin + own.thread;; i += own.threads) {
const int lane = own.margins[1].skip(own.middle.skip(own.margins[0].skip(i))) - own.skew;
if (lane + own.skew >= own.all.end) return last;
if (defers && last.moves.writes != 0) last.store(block, op, job.operands, constant);
location at;
at.part = own.at.first.part;
job.geometry.walk(block, lane, 0, row.axes, at);
advance(own, lane, at.dense, at.mapped);
transfers<Count> moves = own.at;
HIPBLIT_EACH(o, operand_count) moves.first.operand[o] += at.operand[o];
if (!at.exists) moves.reads = moves.first.reads = 0;
if (job.writes_mapped()) moves.writes = moves.reads;
last = {moves};
last.load(block, op);
if (!defers) last.store(block, op, job.operands, constant);
}
}
template <class Block>
HIPBLIT_INLINE void load_strided(const Block& block, const transfers<Count>& moves,
vector (&vectors)[Count]) const {
with_size<From::least_bytes, From::most_bytes>(
op.from.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
using Lane = unsigned_of<size.bytes>;
lane_group<lane_word<Lane>, lesser(MostLanes, vector_bytes / size.bytes)> loaded[Count] =
{};
HIPBLIT_EACH(v, Count) {
if (!moves.is_read(v)) continue;
loaded[v] = loaded[v].from([&](int i) {
return block.template load<Lane>(moves.src[v] + wide_product(i, row.lane_stride));
});
}
HIPBLIT_EACH(v, Count) vectors[v] = pack<Lane>(loaded[v]);
});
}
template <class Block>
HIPBLIT_INLINE void load_words(const Block& block, const transfers<Count>& moves,
vector (&vectors)[Count]) const {
if (loads_at_once(block)) {
HIPBLIT_EACH(v, Count) {
if (moves.is_read(v)) vectors[v] = block.template load<vector>(moves.src[v]);
}
return;
}
with_size<least_loaded, greater(most_loaded, 4)>(
op.from.bytes << shift(), [&](auto size) HIPBLIT_INLINE_LAMBDA {
constexpr int words = size.bytes / 4;
uint32_t loaded[Count][words + 1] = {};
HIPBLIT_EACH(v, Count) {
const address first = moves.src[v] & ~address{3};
if (!moves.is_read(v)) continue;
HIPBLIT_EACH(w, words) loaded[v][w] = block.template load<uint32_t>(first + 4 * w);
if ((moves.src[v] & 3) != 0)
loaded[v][words] = block.template load<uint32_t>(first + size.bytes);
}
HIPBLIT_EACH(v, Count)
HIPBLIT_EACH(w, words) {
vectors[v].word[w] =
align_bytes(loaded[v][w], loaded[v][w + 1], to_int(moves.src[v]));
}
});
}
};
template <class Map, class Op, int MostLanes, int Count>
inline constexpr int register_budget<rows_kernel<Map, Op, MostLanes, Count>> =
Op::converts ? 80 : (defers_leftovers<Map, Op> ? 64 : 56);
template <class Map, class Op, int MostLanes, int Count>
inline constexpr int most_threads<rows_kernel<Map, Op, MostLanes, Count>> = threads_for<Op>;
}
)text",
R"text(namespace hipblit::detail {
inline constexpr int max_tile_axes = 6, max_tile_threads = 1024;
inline constexpr int usual_tile_loads = 4, max_tile_loads = 6;
HIPBLIT_INLINE constexpr int most_tile_threads(bool is_list, int lanes) {
return lanes * (is_list ? 2 : 1) > 8 ? 768 : max_tile_threads;
}
struct tile_rounds {
#if defined(HIPBLIT_tile_rounds_axis)
int axis_room; HIPBLIT_KNOWN int axis{HIPBLIT_tile_rounds_axis};
#else
int axis;
#endif
#if defined(HIPBLIT_tile_rounds_leading)
int leading_room; HIPBLIT_KNOWN int leading{HIPBLIT_tile_rounds_leading};
#else
int leading;
#endif
int length, whole, whole_blocks;
digit block_number;
struct share {
int first, count;
};
[[nodiscard]] HIPBLIT_INLINE share share_of(int block) const {
if (axis < 0) return {0, 1};
const int own = block_number.of(block), group = own - leading;
return {own + lesser(greater(group, 0) * (length - 1), whole - whole_blocks),
group >= 0 && group < whole_blocks ? lesser(length, whole - group * length) : 1};
}
};
template <class Column>
struct alignas(8) part_divider {
Column value;
uint32_t multiplier;
};
template <class Column>
struct alignas(8) tile_axis {
#if defined(HIPBLIT_tile_axis_tiles)
divider tiles_room; HIPBLIT_KNOWN divider tiles{HIPBLIT_tile_axis_tiles};
#else
divider tiles;
#endif
#if defined(HIPBLIT_tile_axis_count)
int count_room; HIPBLIT_KNOWN int count{HIPBLIT_tile_axis_count};
#else
int count;
#endif
#if defined(HIPBLIT_tile_axis_extent)
int extent_room; HIPBLIT_KNOWN int extent{HIPBLIT_tile_axis_extent};
#else
int extent;
#endif
#if defined(HIPBLIT_tile_axis_before)
int before_room; HIPBLIT_KNOWN int before{HIPBLIT_tile_axis_before};
#else
int before;
#endif
#if defined(HIPBLIT_tile_axis_last_window)
int last_window_room; HIPBLIT_KNOWN int last_window{HIPBLIT_tile_axis_last_window};
#else
int last_window;
#endif
#if defined(HIPBLIT_tile_axis_runs)
small_divider runs_room; HIPBLIT_KNOWN small_divider runs{HIPBLIT_tile_axis_runs};
#else
small_divider runs;
#endif
#if defined(HIPBLIT_tile_axis_source_stride)
Column source_stride_room; HIPBLIT_KNOWN Column source_stride{HIPBLIT_tile_axis_source_stride};
#else
Column source_stride;
#endif
#if defined(HIPBLIT_tile_axis_destination_stride)
Column destination_stride_room; HIPBLIT_KNOWN Column destination_stride{HIPBLIT_tile_axis_destination_stride};
#else
Column destination_stride;
#endif
#if defined(HIPBLIT_tile_axis_shared_stride)
Column shared_stride_room; HIPBLIT_KNOWN Column shared_stride{HIPBLIT_tile_axis_shared_stride};
#else
Column shared_stride;
#endif
#if defined(HIPBLIT_tile_axis_run_stride)
Column run_stride_room; HIPBLIT_KNOWN Column run_stride{HIPBLIT_tile_axis_run_stride};
#else
Column run_stride;
#endif
#if defined(HIPBLIT_tile_axis_run_weight)
int run_weight_room; HIPBLIT_KNOWN int run_weight{HIPBLIT_tile_axis_run_weight};
#else
int run_weight;
#endif
#if defined(HIPBLIT_tile_axis_job_weight)
int job_weight_room; HIPBLIT_KNOWN int job_weight{HIPBLIT_tile_axis_job_weight};
#else
int job_weight;
#endif
#if defined(HIPBLIT_tile_axis_level)
int level_room; HIPBLIT_KNOWN int level{HIPBLIT_tile_axis_level};
#else
int level;
#endif
#if defined(HIPBLIT_tile_axis_source_extent)
int source_extent_room; HIPBLIT_KNOWN int source_extent{HIPBLIT_tile_axis_source_extent};
#else
int source_extent;
#endif
};
template <class Column>
struct alignas(8) stacked_axis {
#if defined(HIPBLIT_stacked_axis_runs)
small_divider runs_room; HIPBLIT_KNOWN small_divider runs{HIPBLIT_stacked_axis_runs};
#else
small_divider runs;
#endif
#if defined(HIPBLIT_stacked_axis_stride)
Column stride_room; HIPBLIT_KNOWN Column stride{HIPBLIT_stacked_axis_stride};
#else
Column stride;
#endif
#if defined(HIPBLIT_stacked_axis_shared_stride)
Column shared_stride_room; HIPBLIT_KNOWN Column shared_stride{HIPBLIT_stacked_axis_shared_stride};
#else
Column shared_stride;
#endif
};
template <class Column>
struct alignas(8) pick_level {
#if defined(HIPBLIT_pick_level_stride)
Column stride_room; HIPBLIT_KNOWN Column stride{HIPBLIT_pick_level_stride};
#else
Column stride;
#endif
#if defined(HIPBLIT_pick_level_table)
int table_room; HIPBLIT_KNOWN int table{HIPBLIT_pick_level_table};
#else
int table;
#endif
#if defined(HIPBLIT_pick_level_entries)
int entries_room; HIPBLIT_KNOWN int entries{HIPBLIT_pick_level_entries};
#else
int entries;
#endif
#if defined(HIPBLIT_pick_level_first_axis)
int first_axis_room; HIPBLIT_KNOWN int first_axis{HIPBLIT_pick_level_first_axis};
#else
int first_axis;
#endif
#if defined(HIPBLIT_pick_level_end_axis)
int end_axis_room; HIPBLIT_KNOWN int end_axis{HIPBLIT_pick_level_end_axis};
#else
int end_axis;
#endif
#if defined(HIPBLIT_pick_level_origin_weight)
int origin_weight_room; HIPBLIT_KNOWN int origin_weight{HIPBLIT_pick_level_origin_weight};
#else
int origin_weight;
#endif
int last_number;
#if defined(HIPBLIT_pick_level_bias)
Column bias_room; HIPBLIT_KNOWN Column bias{HIPBLIT_pick_level_bias};
#else
Column bias;
#endif
};
struct alignas(8) shared_padding {
#if defined(HIPBLIT_shared_padding_shift)
int shift_room; HIPBLIT_KNOWN int shift{HIPBLIT_shared_padding_shift};
#else
int shift;
#endif
#if defined(HIPBLIT_shared_padding_bytes)
int bytes_room; HIPBLIT_KNOWN int bytes{HIPBLIT_shared_padding_bytes};
#else
int bytes;
#endif
[[nodiscard]] HIPBLIT_INLINE int operator()(int offset) const {
return offset + multiply_short(offset >> shift, bytes);
}
};
template <class Column>
struct tile_layout {
divider tiles;
#if defined(HIPBLIT_tile_layout_threads)
int threads_room; HIPBLIT_KNOWN int threads{HIPBLIT_tile_layout_threads};
#else
int threads;
#endif
#if defined(HIPBLIT_tile_layout_rank)
int rank_room; HIPBLIT_KNOWN int rank{HIPBLIT_tile_layout_rank};
#else
int rank;
#endif
#if defined(HIPBLIT_tile_layout_level_axes)
int level_axes_room; HIPBLIT_KNOWN int level_axes{HIPBLIT_tile_layout_level_axes};
#else
int level_axes;
#endif
#if defined(HIPBLIT_tile_layout_maps_in_tile)
int maps_in_tile_room; HIPBLIT_KNOWN int maps_in_tile{HIPBLIT_tile_layout_maps_in_tile};
#else
int maps_in_tile;
#endif
#if defined(HIPBLIT_tile_layout_run_axis)
int run_axis_room; HIPBLIT_KNOWN int run_axis{HIPBLIT_tile_layout_run_axis};
#else
int run_axis;
#endif
#if defined(HIPBLIT_tile_layout_steps_along_run)
int steps_along_run_room; HIPBLIT_KNOWN int steps_along_run{HIPBLIT_tile_layout_steps_along_run};
#else
int steps_along_run;
#endif
#if defined(HIPBLIT_tile_layout_prefetches)
int prefetches_room; HIPBLIT_KNOWN int prefetches{HIPBLIT_tile_layout_prefetches};
#else
int prefetches;
#endif
tile_rounds rounds;
#if defined(HIPBLIT_tile_layout_source_round)
Column source_round_room; HIPBLIT_KNOWN Column source_round{HIPBLIT_tile_layout_source_round};
#else
Column source_round;
#endif
#if defined(HIPBLIT_tile_layout_destination_round)
Column destination_round_room; HIPBLIT_KNOWN Column destination_round{HIPBLIT_tile_layout_destination_round};
#else
Column destination_round;
#endif
shared_padding padded;
#if defined(HIPBLIT_tile_layout_shares_words)
int shares_words_room; HIPBLIT_KNOWN int shares_words{HIPBLIT_tile_layout_shares_words};
#else
int shares_words;
#endif
#if defined(HIPBLIT_tile_layout_loading_threads)
Column loading_threads_room; HIPBLIT_KNOWN Column loading_threads{HIPBLIT_tile_layout_loading_threads};
#else
Column loading_threads;
#endif
#if defined(HIPBLIT_tile_layout_loads)
int loads_room; HIPBLIT_KNOWN int loads{HIPBLIT_tile_layout_loads};
#else
int loads;
#endif
#if defined(HIPBLIT_tile_layout_stacked_rank)
int stacked_rank_room; HIPBLIT_KNOWN int stacked_rank{HIPBLIT_tile_layout_stacked_rank};
#else
int stacked_rank;
#endif
#if defined(HIPBLIT_tile_layout_load_spacing)
int load_spacing_room; HIPBLIT_KNOWN int load_spacing{HIPBLIT_tile_layout_load_spacing};
#else
int load_spacing;
#endif
#if defined(HIPBLIT_tile_layout_is_skewed)
int is_skewed_room; HIPBLIT_KNOWN int is_skewed{HIPBLIT_tile_layout_is_skewed};
#else
int is_skewed;
#endif
#if defined(HIPBLIT_tile_layout_first_thread)
Column first_thread_room; HIPBLIT_KNOWN Column first_thread{HIPBLIT_tile_layout_first_thread};
#else
Column first_thread;
#endif
#if defined(HIPBLIT_tile_layout_source_threads)
part_divider<Column> source_threads_room; HIPBLIT_KNOWN part_divider<Column> source_threads{HIPBLIT_tile_layout_source_threads};
#else
part_divider<Column> source_threads;
#endif
#if defined(HIPBLIT_tile_layout_source_bytes)
Column source_bytes_room; HIPBLIT_KNOWN Column source_bytes{HIPBLIT_tile_layout_source_bytes};
#else
Column source_bytes;
#endif
#if defined(HIPBLIT_tile_layout_source_start)
Column source_start_room; HIPBLIT_KNOWN Column source_start{HIPBLIT_tile_layout_source_start};
#else
Column source_start;
#endif
#if defined(HIPBLIT_tile_layout_shared_start)
Column shared_start_room; HIPBLIT_KNOWN Column shared_start{HIPBLIT_tile_layout_shared_start};
#else
Column shared_start;
#endif
#if defined(HIPBLIT_tile_layout_pick_start)
Column pick_start_room; HIPBLIT_KNOWN Column pick_start{HIPBLIT_tile_layout_pick_start};
#else
Column pick_start;
#endif
Column low_end, high_end;
#if defined(HIPBLIT_tile_layout_destination_threads)
part_divider<Column> destination_threads_room; HIPBLIT_KNOWN part_divider<Column> destination_threads{HIPBLIT_tile_layout_destination_threads};
#else
part_divider<Column> destination_threads;
#endif
#if defined(HIPBLIT_tile_layout_storing_threads)
Column storing_threads_room; HIPBLIT_KNOWN Column storing_threads{HIPBLIT_tile_layout_storing_threads};
#else
Column storing_threads;
#endif
#if defined(HIPBLIT_tile_layout_unit)
Column unit_room; HIPBLIT_KNOWN Column unit{HIPBLIT_tile_layout_unit};
#else
Column unit;
#endif
#if defined(HIPBLIT_tile_layout_run_count)
int run_count_room; HIPBLIT_KNOWN int run_count{HIPBLIT_tile_layout_run_count};
#else
int run_count;
#endif
#if defined(HIPBLIT_tile_layout_step_count)
int step_count_room; HIPBLIT_KNOWN int step_count{HIPBLIT_tile_layout_step_count};
#else
int step_count;
#endif
#if defined(HIPBLIT_tile_layout_run_span)
int run_span_room; HIPBLIT_KNOWN int run_span{HIPBLIT_tile_layout_run_span};
#else
int run_span;
#endif
#if defined(HIPBLIT_tile_layout_halo)
int halo_room; HIPBLIT_KNOWN int halo{HIPBLIT_tile_layout_halo};
#else
int halo;
#endif
#if defined(HIPBLIT_tile_layout_skew_mask)
int skew_mask_room; HIPBLIT_KNOWN int skew_mask{HIPBLIT_tile_layout_skew_mask};
#else
int skew_mask;
#endif
#if defined(HIPBLIT_tile_layout_steps)
int steps_room; HIPBLIT_KNOWN int steps{HIPBLIT_tile_layout_steps};
#else
int steps;
#endif
#if defined(HIPBLIT_tile_layout_destination_step)
Column destination_step_room; HIPBLIT_KNOWN Column destination_step{HIPBLIT_tile_layout_destination_step};
#else
Column destination_step;
#endif
#if defined(HIPBLIT_tile_layout_shared_step)
Column shared_step_room; HIPBLIT_KNOWN Column shared_step{HIPBLIT_tile_layout_shared_step};
#else
Column shared_step;
#endif
#if defined(HIPBLIT_tile_layout_period)
small_divider period_room; HIPBLIT_KNOWN small_divider period{HIPBLIT_tile_layout_period};
#else
small_divider period;
#endif
#if defined(HIPBLIT_tile_layout_is_linear)
int is_linear_room; HIPBLIT_KNOWN int is_linear{HIPBLIT_tile_layout_is_linear};
#else
int is_linear;
#endif
#if defined(HIPBLIT_tile_layout_table_count)
int table_count_room; HIPBLIT_KNOWN int table_count{HIPBLIT_tile_layout_table_count};
#else
int table_count;
#endif
#if defined(HIPBLIT_tile_layout_inner_level)
part_divider<Column> inner_level_room; HIPBLIT_KNOWN part_divider<Column> inner_level{HIPBLIT_tile_layout_inner_level};
#else
part_divider<Column> inner_level;
#endif
#if defined(HIPBLIT_tile_layout_levels)
partly_known<pick_level<Column>, 2, HIPBLIT_tile_layout_levels> levels;
#else
pick_level<Column> levels[2];
#endif
#if defined(HIPBLIT_tile_layout_part_starts)
Column part_starts_room; HIPBLIT_KNOWN Column part_starts{HIPBLIT_tile_layout_part_starts};
#else
Column part_starts;
#endif
#if defined(HIPBLIT_tile_layout_row_lanes)
int row_lanes_room; HIPBLIT_KNOWN int row_lanes{HIPBLIT_tile_layout_row_lanes};
#else
int row_lanes;
#endif
#if defined(HIPBLIT_tile_layout_entry_level)
int entry_level_room; HIPBLIT_KNOWN int entry_level{HIPBLIT_tile_layout_entry_level};
#else
int entry_level;
#endif
#if defined(HIPBLIT_tile_layout_inverse_lanes)
int inverse_lanes_room; HIPBLIT_KNOWN int inverse_lanes{HIPBLIT_tile_layout_inverse_lanes};
#else
int inverse_lanes;
#endif
#if defined(HIPBLIT_tile_layout_inverse_group)
int inverse_group_room; HIPBLIT_KNOWN int inverse_group{HIPBLIT_tile_layout_inverse_group};
#else
int inverse_group;
#endif
#if defined(HIPBLIT_tile_layout_axes)
partly_known<tile_axis<Column>, max_tile_axes, HIPBLIT_tile_layout_axes> axes;
#else
tile_axis<Column> axes[max_tile_axes];
#endif
#if defined(HIPBLIT_tile_layout_stacked)
partly_known<stacked_axis<Column>, max_tile_axes, HIPBLIT_tile_layout_stacked> stacked;
#else
stacked_axis<Column> stacked[max_tile_axes];
#endif
};
}
)text",
R"text(namespace hipblit::detail {
template <class Map, class Op, int Lanes>
struct tiled_kernel {
static constexpr const char* name = "tiled";
using column = typename Map::column;
tile_layout<column> tile;
job_arguments<Map> job;
border_constant constant;
Op op;
template <class Block>
HIPBLIT_INLINE void operator()(const Block& block) const {
const tile_rounds::share rounds = tile.rounds.share_of(to_int(block.index));
op.prepare(block, tile.threads);
if constexpr (Map::has_indices) clear_inverse(block);
auto states = block.template registers<thread_state, max_tile_threads>();
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
thread_state& own = states[thread];
const thread_tile placed = place(block, thread, rounds.first, own);
find_loads(thread, placed, own);
find_ends(own);
load(block, own);
share(block, own);
if (tile.table_count != 0) fill_tables(block, thread, placed, own.part);
});
block.barrier();
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { find_picks(block, states[thread]); });
HIPBLIT_ROLLED
for (int left = rounds.count - 1;; --left) {
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
thread_state& own = states[thread];
renew(own.src_step), renew(own.shared_step), renew(own.part);
if (left == 0) own.loads = 0;
own.src += read(tile.source_round, own.part);
find_ends(own);
address at = own.src;
HIPBLIT_ROLLED
for (uint32_t rest = tile.prefetches != 0 ? own.loads : 0; rest != 0;
rest >>= 1, at += own.src_step)
block.prefetch(at);
const int round_bytes = read(tile.destination_round, own.part);
await(static_cast<uint32_t>(round_bytes)), await(own.ends);
store(block, own);
own.dst += round_bytes;
});
if (left == 0) return;
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { load(block, states[thread]); });
block.barrier();
block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { share(block, states[thread]); });
block.barrier();
}
}
private:
using From = decltype(Op::from);
using To = decltype(Op::to);
static constexpr int no_source = 0xffff;
struct thread_tile {
address src;
bool has_source;
int origin;
int level_origin[2], level_offset[2];
};
struct thread_state {
int part;
address src;
int shared, byte;
int src_step, shared_step;
uint32_t loads;
uint32_t ends;
vector loaded[max_tile_loads];
address dst;
int origin;
int lane, run_number;
int from, to;
int room;
int job_number;
lane_group<int, Lanes> picks, steps;
vector missing;
};
[[nodiscard]] HIPBLIT_INLINE int to_bytes() const {
return To::least_bytes == To::most_bytes ? To::most_bytes : op.to.bytes;
}
[[nodiscard]] HIPBLIT_INLINE bool splits() const {
return Map::is_list && tile.maps_in_tile != 0 && job.writes_mapped();
}
[[nodiscard]] HIPBLIT_INLINE bool joins() const {
return Map::is_list && tile.maps_in_tile != 0 && !job.writes_mapped();
}
[[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
return job.geometry.read(own, part);
}
[[nodiscard]] HIPBLIT_INLINE small_divider read(const part_divider<column>& own, int part) const {
const int value = read(own.value, part);
return Map::is_list && own.multiplier == 0 ? small_divider::of(value)
: small_divider{value, own.multiplier};
}
[[nodiscard]] HIPBLIT_INLINE int mapped_window(const tile_axis<column>& along,
int position) const {
const border_mode mode = job.geometry.map.mode;
if (mode > border_mode::replicate && along.last_window > 0) {
const stretch<int> first = border_stretch(position, along.source_extent, mode);
position = first.index - (first.step < 0 ? along.source_extent - along.last_window - 1 : 0);
}
return clamped(position, 0, along.last_window);
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE thread_tile place(const Block& block, int thread, int first_round,
thread_state& own) const {
const job_geometry<Map>& geometry = job.geometry;
int outer = to_int(block.index), number = tile.tiles.take_digit(outer), part = 0;
if constexpr (Map::is_list)
part = tile.maps_in_tile != 0 ? geometry.map.parts.search(tile.first_thread, thread)
: geometry.map.part_of(outer);
location at = geometry.start(part);
geometry.walk(block, outer, tile.level_axes, geometry.rank, at);
if constexpr (Map::has_indices) {
if (tile.maps_in_tile == 0) geometry.map.look_up(block, at);
}
thread_tile placed{(job.writes_mapped() ? at.dense : at.mapped) + read(tile.source_start, part),
at.exists,
0,
{},
{}};
own.part = part;
own.dst = job.writes_mapped() ? at.mapped : at.dense;
own.origin = own.run_number = own.job_number = 0;
int run = thread - (splits() ? read(tile.first_thread, part) : 0);
const int run_thread = read(tile.destination_threads, part).take_digit(run);
int run_origin = 0, run_room = 1, room = 1;
int least_room =
at.exists || !job.writes_mapped() ? read(tile.storing_threads, part) - thread : 0;
HIPBLIT_STRUCTURAL
for (int a = 0; a < tile.rank; ++a) {
const tile_axis<column>& along = tile.axes[a];
const int tile_number = along.tiles.take_digit(number), digit = along.runs.take_digit(run);
const int origin = (a == tile.rounds.axis ? first_round : tile_number) * along.count,
index = origin + digit;
const int shared_stride = read(along.shared_stride, part);
int window = clamped(origin - along.before, 0, along.last_window);
if (along.level < 0) {
placed.origin += (origin - along.before - window) * shared_stride;
} else {
window = mapped_window(along, origin - along.before);
HIPBLIT_EACH(l, 2) {
placed.level_origin[l] += along.level == l ? origin * tile.levels[l].origin_weight : 0;
placed.level_offset[l] +=
along.level == l ? to_int(wrapping_product(window, shared_stride)) : 0;
}
}
placed.src += wide_product(window, read(along.source_stride, part));
own.dst += wide_product(index, read(along.destination_stride, part));
own.origin += digit * read(along.run_stride, part);
own.run_number += digit * along.run_weight;
own.job_number += index * along.job_weight;
room = along.extent - index;
least_room = lesser(least_room, room);
if (a == tile.run_axis) run_origin = origin, run_room = room;
}
placed.origin +=
read(tile.shared_start, part) + misalignment(placed.src) + read(tile.pick_start, part);
own.origin = !placed.has_source ? 2 * no_source : own.origin + (joins() ? 0 : placed.origin);
const int unit = read(tile.unit, part);
const int skew =
to_int(static_cast<uint32_t>(own.dst & tile.skew_mask) / static_cast<uint32_t>(to_bytes()));
const int lane = run_thread * Lanes - skew;
own.dst += lane * to_bytes();
own.lane = lane + tile.halo * unit;
own.from = -lesser(run_origin, tile.halo) * unit - lane;
own.to = lesser(run_room - tile.halo, tile.run_count + tile.halo) * unit - lane;
own.room = least_room <= 0 || own.to <= 0 ? 0 : (tile.steps_along_run != 0 ? own.to : room);
int periods = greater(own.from, 0) + tile.period.value - 1;
tile.period.take_digit(periods);
own.job_number += lane + periods * tile.period.value;
return placed;
}
HIPBLIT_INLINE void find_loads(int thread, const thread_tile& placed, thread_state& own) const {
int run = thread - (joins() ? read(tile.first_thread, own.part) : 0);
const small_divider run_threads = read(tile.source_threads, own.part);
const int run_thread = run_threads.take_digit(run), bytes = read(tile.source_bytes, own.part);
own.src = placed.src;
own.shared = read(tile.shared_start, own.part) + misalignment(own.src);
int room = 0, stride = 0, shared_stride = 0;
HIPBLIT_STRUCTURAL
for (int a = 0; a < tile.stacked_rank; ++a) {
const stacked_axis<column>& along = tile.stacked[a];
const int digit = along.runs.take_digit(run);
stride = read(along.stride, own.part);
shared_stride = read(along.shared_stride, own.part);
own.src += wide_product(digit, stride);
own.shared += digit * shared_stride;
room = along.runs.value - digit;
}
own.byte = run_thread * vector_bytes - misalignment(own.src);
own.src += own.byte;
own.shared += own.byte;
const bool is_along = tile.load_spacing == 0;
const int spacing = is_along ? run_threads.value * vector_bytes : tile.load_spacing;
own.src_step = is_along ? spacing : to_int(wrapping_product(spacing, stride));
own.shared_step = is_along ? spacing : spacing * shared_stride;
if (is_along) room = bytes - own.byte;
if (own.byte >= bytes || thread >= read(tile.loading_threads, own.part) || !placed.has_source)
room = 0;
own.loads = bits_where<max_tile_loads>(
[&](int i) { return i * spacing < room && (!is_specialized || i < tile.loads); });
}
HIPBLIT_INLINE void find_ends(thread_state& own) const {
own.ends = 0;
if (tile.is_skewed != 0) {
const auto low = static_cast<uint32_t>(read(tile.low_end, own.part)),
high = static_cast<uint32_t>(read(tile.high_end, own.part));
own.ends = own.loads & bits_where<max_tile_loads>([&](int i) {
const uint32_t at =
static_cast<uint32_t>(own.src) + wrapping_product(i, own.src_step);
return at == low || at == high;
});
}
}
template <class Block>
HIPBLIT_INLINE void load(const Block& block, thread_state& own) const {
HIPBLIT_EACH(i, max_tile_loads) {
forget(own.loaded[i]);
if (has_bit(own.loads ^ own.ends, i))
own.loaded[i] = block.template load<vector>(own.src + wide_product(i, own.src_step));
}
}
template <class Block>
HIPBLIT_INLINE void share(const Block& block, thread_state& own) const {
const auto put_each = [&](auto put) HIPBLIT_INLINE_LAMBDA {
HIPBLIT_EACH(i, max_tile_loads) {
if (i == usual_tile_loads && tile.loads <= i) return;
if (has_bit(own.loads ^ own.ends, i))
put(own.shared + i * own.shared_step, changed(block, own.loaded[i], own.part));
}
};
if (tile.shares_words == 0) {
put_each([&](int at, const vector& v) { block.put(at, v); });
} else {
put_each([&](int at, const vector& v) {
HIPBLIT_EACH(w, 4) block.put(tile.padded(at) + 4 * w, v.word[w]);
});
}
HIPBLIT_ROLLED
for (int i = 0; own.ends >> i != 0; ++i) {
const int first = own.byte + (tile.load_spacing == 0 ? i * own.src_step : 0);
const int end = has_bit(own.ends, i)
? lesser(read(tile.source_bytes, own.part) - first, vector_bytes)
: 0;
HIPBLIT_ROLLED
for (int b = greater(-first, 0); b < end; ++b) {
const vector one{
{block.template load<uint8_t>(own.src + wide_product(i, own.src_step) + b)}};
block.put(tile.padded(own.shared + i * own.shared_step) + b,
static_cast<uint8_t>(changed(block, one, own.part).word[0]));
}
}
}
template <class Block>
[[nodiscard]] HIPBLIT_INLINE vector changed(const Block& block, const vector& loaded,
int part) const {
vector one[] = {loaded};
if constexpr (!Op::converts)
op.template apply<vector_bytes / From::most_bytes>(block, one, first_lane{0, part, {}, 1},
job.operands);
return one[0];
}
template <class Block>
HIPBLIT_INLINE void clear_inverse(const Block& block) const {
if (tile.inverse_lanes == 0) return;
const pick_level<column>& level = tile.levels[tile.entry_level];
block.threads([&](int thread) {
HIPBLIT_ROLLED
for (int i = thread; i < level.entries; i += tile.threads)
block.put(level.table + 2 * i, uint16_t{no_source});
});
block.barrier();
}
template <class Block>
HIPBLIT_INLINE void fill_tables(const Block& block, int thread, const thread_tile& own,
int part) const {
const job_geometry<Map>& geometry = job.geometry;
if constexpr (Map::is_list) {
if (joins()) return fill_part(block, thread, own, part);
}
HIPBLIT_STRUCTURAL
for (int l = 0; l < tile.table_count; ++l) {
const pick_level<column>& level = tile.levels[l];
const int origin = l == 0 ? +own.level_origin[0] : +own.level_origin[1];
const int offset =
read(level.bias, part) - (l == 0 ? +own.level_offset[0] : +own.level_offset[1]);
const bool inverts = Map::has_indices && l == tile.entry_level && tile.inverse_lanes > 0;
HIPBLIT_ROLLED
for (int i = l == 0 ? thread : tile.threads - 1 - thread;
i < (inverts ? tile.inverse_lanes : level.entries); i += tile.threads) {
location at;
at.part = splits() ? 0 : part;
geometry.walk(block, inverts ? i : lesser(origin + i, level.last_number), level.first_axis,
level.end_axis, at);
int entry = i;
if constexpr (Map::has_indices) {
location named{0, 0, true, 0, at.entry};
if (l == tile.entry_level) geometry.map.look_up(block, named);
if (inverts) {
entry = to_int(named.mapped) + i - at.repeat_index * tile.inverse_group - origin;
if (!named.exists || !is_within(entry, level.entries)) continue;
} else {
at.mapped += named.mapped;
at.exists = named.exists;
}
}
block.put(level.table + 2 * entry,
static_cast<uint16_t>(at.exists ? at.mapped + offset : no_source));
}
}
}
template <class Block>
HIPBLIT_INLINE void fill_part(const Block& block, int thread, const thread_tile& own,
int part) const {
if (thread >= read(tile.loading_threads, part)) return;
const pick_level<column>& level = tile.levels[0];
const int first_thread = read(tile.first_thread, part),
threads = read(tile.first_thread, part + 1) - first_thread;
const int first = read(tile.part_starts, part),
lanes = read(tile.part_starts, part + 1) - first;
const small_divider row =
level.entries > tile.row_lanes ? small_divider::of(lanes) : small_divider{lanes, 0};
const int stride = read(tile.levels[1].stride, part), step = read(tile.shared_step, part);
HIPBLIT_ROLLED
for (int i = thread - first_thread;; i += threads) {
int rows = i;
const int lane = row.take_digit(rows), entry = rows * tile.row_lanes + first + lane;
if (lane >= lanes || entry >= level.entries) return;
location at;
at.part = part;
job.geometry.walk(block, entry, 0, level.end_axis, at);
block.put(
level.table + 8 * entry,
join_words(static_cast<uint32_t>(own.origin + to_int(at.mapped)),
pack_halves(static_cast<uint32_t>(stride), static_cast<uint32_t>(step))));
}
}
template <class Block>
HIPBLIT_INLINE lane_group<int, Lanes> offsets_of_lanes(const Block& block,
thread_state& own) const {
const int last = tile.run_span * read(tile.unit, own.part) - 1;
const auto lanes = own.picks.from([&](int i) { return clamped(own.lane + i, 0, last); });
const int inner_stride = read(tile.levels[0].stride, own.part),
outer_stride = read(tile.levels[1].stride, own.part);
if (tile.is_linear != 0)
return lanes.template map<int>(
[&](int lane) { return own.origin + multiply_short(lane, inner_stride); });
const small_divider by = read(tile.inner_level, own.part);
lane_group<int, Lanes> inner, outer;
HIPBLIT_EACH(i, Lanes) {
const int twice = 2 * (own.run_number + lanes.lane[i]);
outer.lane[i] = to_int(multiply_high(static_cast<uint32_t>(twice), by.multiplier));
inner.lane[i] = twice + multiply_short(outer.lane[i], -2 * by.value);
}
if (joins()) {
return inner.from([&](int i) {
const auto entry = block.template get<uint64_t>(tile.levels[0].table + 4 * inner.lane[i]);
own.steps.lane[i] = to_int(static_cast<int64_t>(entry) >> 48);
return to_int(entry) + multiply_short(outer.lane[i], static_cast<int16_t>(entry >> 32));
});
}
lane_group<int, Lanes> offsets;
if (tile.levels[1].entries > 0) {
offsets = outer.template map<int>([&](int digit) {
return own.origin + block.template get<uint16_t>(tile.levels[1].table + 2 * digit);
});
} else {
offsets = outer.template map<int>(
[&](int digit) { return own.origin + multiply_short(digit, outer_stride); });
}
if (tile.levels[0].entries > 0) {
HIPBLIT_EACH(i, Lanes)
offsets.lane[i] += block.template get<uint16_t>(tile.levels[0].table + inner.lane[i]);
} else {
HIPBLIT_EACH(i, Lanes) offsets.lane[i] += multiply_short(inner.lane[i] >> 1, inner_stride);
}
return offsets;
}
[[nodiscard]] HIPBLIT_INLINE bool has_holes() const {
return Map::has_indices && tile.inverse_lanes > 0;
}
template <class Block>
HIPBLIT_INLINE void find_picks(const Block& block, thread_state& own) const {
own.missing = {};
own.steps = own.steps.from([&](int /*i*/) { return read(tile.shared_step, own.part); });
own.picks = own.steps;
if (own.room <= 0) return;
own.picks = offsets_of_lanes(block, own);
const lane_group<int, Lanes> offsets = own.picks;
if (tile.padded.bytes != 0)
own.picks = offsets.template map<int>([&](int offset) { return tile.padded(offset); });
if (!constant.is_used && !has_holes()) return;
with_size<To::least_bytes, To::most_bytes>(op.to.bytes, [&](auto size) {
using Lane = unsigned_of<size.bytes>;
own.missing = pack<Lane>(offsets.template map<lane_word<Lane>>(
[](int offset) { return (max_shared_bytes - offset) >> 31; }));
});
const int spare = tile.padded(read(tile.shared_start, own.part)) +
greater(-read(tile.shared_step, own.part), 0) * (tile.steps - 1);
own.picks = own.picks.from(
[&](int i) { return offsets.lane[i] > max_shared_bytes ? spare : own.picks.lane[i]; });
}
template <class Block>
HIPBLIT_INLINE void store(const Block& block, const thread_state& own) const {
const int lane_step =
tile.steps_along_run != 0 ? tile.step_count * read(tile.unit, own.part) : 0;
const int room_step = tile.steps_along_run != 0 ? lane_step : tile.step_count;
const bool is_whole = own.from <= 0 && own.to >= Lanes + (tile.steps - 1) * lane_step &&
!(has_holes() && (own.missing.word[0] | own.missing.word[1] |
own.missing.word[2] | own.missing.word[3]) != 0);
const int dst_step = read(tile.destination_step, own.part);
vector value{};
if (constant.is_used && own.room > 0) value = constant.at(own.job_number);
const operand_arrays operands{
{job.operands.data[scale_operand], job.operands.data[zero_operand]}, {}};
const auto vector_of = [&](int step) HIPBLIT_INLINE_LAMBDA {
vector one[1];
with_size<From::least_bytes, From::most_bytes>(
op.from.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
one[0] = pick_vector<unsigned_of<size.bytes>>(block, own, step);
});
if constexpr (Op::converts)
op.template apply<Lanes>(block, one, first_lane{own.job_number, 0, {}, 1}, operands);
HIPBLIT_EACH(w, 4) one[0].word[w] ^= (one[0].word[w] ^ value.word[w]) & own.missing.word[w];
return one[0];
};
if constexpr (is_specialized) {
if (own.room <= 0) return;
if (block.all(is_whole && (tile.steps - 1) * room_step < own.room)) {
HIPBLIT_EACH(step, tile.steps)
store_whole(block, own.dst + wide_product(step, dst_step), vector_of(step));
return;
}
}
address at = own.dst;
HIPBLIT_ROLLED
for (int step = 0; step < tile.steps; ++step, at += dst_step) {
if (step * room_step >= own.room || own.from - step * lane_step >= Lanes) continue;
const vector picked = vector_of(step);
if (is_whole) {
store_whole(block, at, picked);
} else {
store_part(block, at, picked, own.from - step * lane_step, own.to - step * lane_step,
own.missing);
}
}
}
template <class Lane, class Block>
HIPBLIT_INLINE vector pick_vector(const Block& block, const thread_state& own, int step) const {
return pack<Lane>(lane_group<lane_word<Lane>, Lanes>::from([&](int i) {
if constexpr (Map::is_list) {
return pick<Lane>(block, own.picks.lane[i] + multiply_short(step, own.steps.lane[i]), 0);
} else {
return pick<Lane>(block, own.picks.lane[i], step * tile.shared_step);
}
}));
}
template <class Lane, class Block>
HIPBLIT_INLINE static lane_word<Lane> pick(const Block& block, int at, int shift) {
if constexpr (sizeof(Lane) == 8) {
return join_words(block.template get<uint32_t>(at, shift),
block.template get<uint32_t>(at + 4, shift));
} else {
return block.template get<Lane>(at, shift);
}
}
template <class Block>
HIPBLIT_INLINE void store_whole(const Block& block, address at, const vector& v) const {
with_size<Lanes * To::least_bytes, Lanes * To::most_bytes>(
Lanes * to_bytes(), [&](auto size) { store_aligned<size.bytes>(block, at, v); });
}
template <class Block>
HIPBLIT_INLINE void store_part(const Block& block, address at, const vector& v, int from, int to,
const vector& holes) const {
if (has_holes()) {
with_size<To::least_bytes, To::most_bytes>(to_bytes(), [&](auto size) {
using Lane = unsigned_of<size.bytes>;
HIPBLIT_EACH(i, Lanes) {
if (i >= from && i < to && lane_of<Lane>(holes, i) == 0)
block.store(at + i * size.bytes, lane_of<Lane>(v, i));
}
});
} else if (from <= 0 && to >= Lanes) {
store_whole(block, at, v);
} else {
store_some<true>(block, at, v, greater(from, 0) * to_bytes(), lesser(to, Lanes) * to_bytes(),
To::least_bytes);
}
}
};
template <class Map, class Op, int Lanes>
inline constexpr int most_threads<tiled_kernel<Map, Op, Lanes>> =
most_tile_threads(Map::is_list, Lanes);
}
)text",
R"text(#if defined(HIPBLIT_SPECIALIZED)
namespace hipblit::detail {
using specialized_body = HIPBLIT_SPECIALIZED;
static_assert(sizeof(arguments<specialized_body>) == HIPBLIT_ARGUMENT_BYTES);
extern "C" HIPBLIT_KERNEL HIPBLIT_KERNEL_BOUNDS(specialized_body) void hipblit_specialized(
HIPBLIT_KERNEL_ARGUMENT arguments<specialized_body> parameter) {
HIPBLIT_IN_PLACE(parameter).run();
}
}
#endif
)text",
};
// clang-format on

}  // namespace hipblit::detail
