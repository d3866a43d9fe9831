// The results, with enough of each job for pytorch_peer.py to repeat it.

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "suites.hpp"

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(tensor, offset, shape, strides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(quantization, scale, zero_point)

void write_json(const std::string& path, const std::vector<result>& results) {
  const char* steps[] = {"none", "multiplies", "quantizes", "dequantizes", "computes"};
  nlohmann::json rows;
  for (const result& row : results) {
    const workload& job = row.job;
    std::vector<quantization> quantizations = {output_quantization};
    for (std::size_t i = 0; job.kind == operation::requantize && i < job.srcs.size(); ++i)
      quantizations.push_back(input_quantization(i));
    // Random indices are many, and any others that are drawn alike will do.
    const bool is_drawn = job.kind == operation::gather || job.kind == operation::scatter ||
                          job.kind >= operation::copy_indexed;
    rows.push_back({{"name", job.name},
                    {"family", job.family},
                    {"bytes", row.bytes},
                    {"microseconds", row.microseconds},
                    {"ceiling_microseconds", row.ceiling_microseconds},
                    {"share", row.share()},
                    {"first_call_seconds", row.first_call_seconds},
                    {"kernel", row.tiling.kernel},
                    {"peers", std::map(row.peers.begin(), row.peers.end())},
                    {"earlier", std::map(row.earlier.begin(), row.earlier.end())},
                    {"operation", name_of(job.kind)},
                    {"description", job.describe()},
                    {"element", job.element},
                    {"to", job.converts() ? hipblit::detail::name_of(job.to) : ""},
                    {"from", job.converts() ? hipblit::detail::name_of(job.from) : ""},
                    {"axis", job.axis},
                    {"inner_axis", job.inner_axis},
                    {"mode", name_of(job.mode)},
                    {"constant", job.constant},
                    {"scale", job.scale},
                    {"on_device", steps[static_cast<int>(job.on_device)]},
                    {"scale_type", hipblit::detail::name_of(job.scale_type)},
                    {"scales_shape", job.scales_shape},
                    {"quantizations", quantizations},
                    {"is_image", job.is_image},
                    {"before", job.before},
                    {"indices", is_drawn ? ints() : job.indices},
                    {"index_bytes", job.index_bytes},
                    {"sorted", std::is_sorted(job.indices.begin(), job.indices.end())},
                    {"dsts", job.dsts},
                    {"srcs", job.srcs}});
  }
  std::ofstream out(path);
  out << nlohmann::json{{"device", device_name()}, {"rows", rows}} << '\n';
  if (!out.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
