#pragma once

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/conversion.hpp"
#include "hipblit/detail/join_plan.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Code q stands for `(q - zero_point) * scale`.
struct quantization {
  float scale;     ///< finite and positive
  int zero_point;  ///< a value of the element type
};

namespace detail {

template <class T>
struct requantizations : small_vector<requantization<T>, 8> {
  requantization<T> operator()(std::int64_t piece) const { return (*this)[piece]; }

  status prepare(const quantization& out, const list<quantization>& in, std::int64_t inputs) {
    if (in.size() != inputs) {
      return failure(errc::shape_mismatch, "there are {} inputs but {} quantizations", inputs,
                     in.size());
    }
    HIPBLIT_TRY(check_one({"the output"}, out));
    HIPBLIT_TRY(this->reset(inputs));
    for (std::int64_t i = 0; i < inputs; ++i) {
      HIPBLIT_TRY(check_one({"input", i}, in[i]));
      (*this)[i] = {in[i].scale, out.scale, static_cast<std::int16_t>(in[i].zero_point),
                    static_cast<std::int16_t>(out.zero_point)};
    }
    return {};
  }

  static status check_one(label name, const quantization& q) {
    if (float_bits(q.scale) == 0 || float_bits(q.scale) >= float_infinity) {
      return failure(errc::invalid_argument, "{} has scale {}, which is not finite and positive",
                     name, q.scale);
    }
    if (q.zero_point >= lowest<T> && q.zero_point <= highest<T>) {
      return {};
    }
    return failure(errc::invalid_argument, "{} has zero point {}, which its type cannot hold", name,
                   q.zero_point);
  }
};

}  // namespace detail

/// The plan of a concat_requantize.
template <class T>
class concat_requantize_plan : public detail::join_plan<detail::requantizations<T>> {
  static_assert(detail::is_one_of<T, std::uint8_t, std::int8_t>,
                "hipblit: concat_requantize writes a view of uint8_t or int8_t");

 public:
  /// For the library's own use.
  concat_requantize_plan(const detail::geometry& dst, const quantization& out,
                         const detail::raw_view_list& sources, const list<quantization>& in,
                         int axis)
      : detail::join_plan<detail::requantizations<T>>("concat_requantize") {
    this->conclude(this->shape_.prepare(detail::join::kind::concat, dst, sources, axis));
    if (this->ok()) this->conclude(this->op_of_.prepare(out, in, sources.size()));
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(T* dst, const pointer_list<const void>& sources, On on = {}) const {
    return this->template run_join<File>(on, dst, sources);
  }
};

/// Plans a concat_requantize.
template <class T>
concat_requantize_plan<T> plan_concat_requantize(const view<T>& dst, const quantization& out,
                                                 const detail::sources_of<T>& sources,
                                                 const list<quantization>& in, int axis) {
  return {raw(dst).form, out, sources, in, axis};
}

/// A concat of 8-bit codes that each have a quantization of their own. Each becomes
/// `saturate(round_half_even((q - zp_in) * scale_in / scale_out + zp_out))`, every step in float.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat_requantize(const view<T>& dst, const quantization& out,
                         const detail::sources_of<T>& sources, const list<quantization>& in,
                         int axis, On on = {}) {
  return plan_concat_requantize(dst, out, sources, in, axis)
      .run(dst.data(), sources.pointers(), on);
}

}  // namespace hipblit
