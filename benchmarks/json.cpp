// The results, with enough of each job for pytorch_peer.py to repeat it. Written by hand, because
// the benchmark must build on a machine where nothing can be installed.

#include <fstream>

#include "suites.hpp"

namespace bench {
namespace {

template <class Items, class Write>
void write_list(std::ostream& out, const Items& items, Write write, const char* brackets = "[]") {
  const char* separator = "";
  out << brackets[0];
  for (const auto& item : items) {
    out << separator;
    write(item);
    separator = ", ";
  }
  out << brackets[1];
}

void write_ints(std::ostream& out, const ints& values) {
  write_list(out, values, [&](std::int64_t value) { out << value; });
}

void write_tensors(std::ostream& out, const std::vector<tensor>& tensors) {
  write_list(out, tensors, [&](const tensor& t) {
    out << R"({"offset": )" << t.offset << R"(, "shape": )";
    write_ints(out, t.shape);
    out << R"(, "strides": )";
    write_ints(out, t.strides);
    out << "}";
  });
}

}  // namespace

void write_json(const std::string& path, const std::vector<result>& results) {
  const char* kinds[] = {"buffer", "copy", "pad", "concat", "split", "ragged", "batch", "convert"};
  std::ofstream out(path);
  out << R"({"device": ")" << device_name() << R"(", "rows": )";
  write_list(out, results, [&](const result& row) {
    const workload& job = row.job;
    out << "\n"
        << R"({"name": ")" << job.name << R"(", "bytes": )" << row.bytes << R"(, "microseconds": )"
        << row.microseconds << R"(, "ceiling_microseconds": )" << row.ceiling_microseconds
        << R"(, "share": )" << row.share() << R"(, "kernel": ")" << row.tiling.kernel
        << R"(", "peers": )";
    write_list(
        out, row.peers,
        [&](const auto& peer) { out << '"' << peer.first << R"(": )" << peer.second; }, "{}");
    out << R"(, "operation": ")" << kinds[static_cast<int>(job.kind)] << R"(", "description": ")"
        << job.describe() << R"(", "element": )" << job.element << R"(, "axis": )" << job.axis
        << R"(, "mode": ")" << name_of(job.mode) << R"(", "constant": )" << +job.constant
        << R"(, "is_image": )" << (job.is_image ? "true" : "false") << R"(, "before": )";
    write_ints(out, job.before);
    out << R"(, "dsts": )";
    write_tensors(out, job.dsts);
    out << R"(, "srcs": )";
    write_tensors(out, job.srcs);
    out << "}";
  });
  out << "}\n";
  if (!out.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
