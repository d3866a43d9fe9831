// The results, with enough of each job for pytorch_peer.py to repeat it.

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "suites.hpp"

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(tensor, offset, shape, strides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(quantization, scale, zero_point)

void write_json(const std::string& path, const std::vector<result>& results) {
  const char* operations[] = {"buffer",  "copy",  "pad",      "concat",     "split",
                              "ragged",  "batch", "convert",  "requantize", "gather",
                              "scatter", "crop",  "sequences"};
  nlohmann::json rows;
  for (const result& row : results) {
    const workload& job = row.job;
    std::vector<quantization> quantizations = {output_quantization};
    for (std::size_t i = 0; job.kind == operation::requantize && i < job.srcs.size(); ++i)
      quantizations.push_back(input_quantization(i));
    rows.push_back({{"name", job.name},
                    {"family", job.family},
                    {"bytes", row.bytes},
                    {"microseconds", row.microseconds},
                    {"ceiling_microseconds", row.ceiling_microseconds},
                    {"share", row.share()},
                    {"kernel", row.tiling.kernel},
                    {"peers", std::map(row.peers.begin(), row.peers.end())},
                    {"operation", operations[static_cast<int>(job.kind)]},
                    {"description", job.describe()},
                    {"element", job.element},
                    {"dst_element", job.dst_element},
                    {"axis", job.axis},
                    {"mode", name_of(job.mode)},
                    {"constant", job.constant},
                    {"scale", job.scale()},
                    {"quantizations", quantizations},
                    {"is_image", job.is_image},
                    {"before", job.before},
                    {"indices", job.indices},
                    {"dsts", job.dsts},
                    {"srcs", job.srcs}});
  }
  std::ofstream out(path);
  out << nlohmann::json{{"device", device_name()}, {"rows", rows}} << '\n';
  if (!out.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
