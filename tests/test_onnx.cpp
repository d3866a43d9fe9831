// ONNX's published vectors for Pad, Concat, Split and Gather.

#include <onnx/onnx_pb.h>

#include <filesystem>
#include <fstream>
#include <hipblit/hipblit.hpp>
#include <map>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

template <class Message>
Message parse(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  Message message;
  REQUIRE(message.ParseFromIstream(&file));
  return message;
}

struct onnx_tensor {
  ints shape;
  std::string bytes;

  /// All the data in these vectors has 32-bit elements.
  hb::view<std::uint32_t> view() { return {reinterpret_cast<std::uint32_t*>(bytes.data()), shape}; }
};

std::vector<onnx_tensor> tensors_in(const std::filesystem::path& folder,
                                    const std::string& prefix) {
  std::vector<onnx_tensor> tensors;
  for (std::filesystem::path path;
       exists(path = folder / "test_data_set_0" /
                     (prefix + std::to_string(tensors.size()) + ".pb"));) {
    const auto proto = parse<onnx::TensorProto>(path);
    tensors.push_back({{proto.dims().begin(), proto.dims().end()}, proto.raw_data()});
  }
  return tensors;
}

hb::status run_node(const onnx::NodeProto& node, std::vector<onnx_tensor>& inputs,
                    std::vector<onnx_tensor>& outputs) {
  int axis = 0;
  std::string name = "constant";
  for (const auto& attribute : node.attribute()) {
    if (attribute.name() == "axis") axis = static_cast<int>(attribute.i());
    if (attribute.name() == "mode") name = attribute.s();
  }
  if (node.op_type() == "Pad") {
    const std::size_t rank = inputs[0].shape.size();
    const auto* pads = reinterpret_cast<const std::int64_t*>(inputs[1].bytes.data());
    const std::map<std::string, hb::border> rules = {
        {"constant", hb::constant(inputs.size() > 2 ? *inputs[2].view().data() : 0)},
        {"edge", mode::replicate},
        {"reflect", mode::reflect101}};
    return hb::pad(outputs[0].view(), inputs[0].view(), ints(pads, pads + rank),
                   ints(pads + rank, pads + 2 * rank), rules.at(name), hb::host);
  }
  if (node.op_type() == "Gather") {
    const hb::view indices(reinterpret_cast<const std::int64_t*>(inputs[1].bytes.data()),
                           inputs[1].shape);
    return hb::gather(outputs[0].view(), inputs[0].view(), hb::from_end(indices), axis,
                      mode::constant, hb::host);
  }
  const bool splits = node.op_type() == "Split";
  std::vector<hb::view<std::uint32_t>> pieces;
  for (onnx_tensor& piece : splits ? outputs : inputs) pieces.push_back(piece.view());
  return splits ? hb::split(pieces, inputs[0].view(), axis, hb::host)
                : hb::concat(outputs[0].view(), pieces, axis, hb::host);
}

TEST_CASE("pad, concat, split and gather give ONNX's outputs", "[onnx]") {
  std::map<std::string, int> checked;
  for (const auto& entry : std::filesystem::directory_iterator(ONNX_NODE_DATA)) {
    const onnx::GraphProto graph = parse<onnx::ModelProto>(entry.path() / "model.onnx").graph();
    const std::string type = graph.node_size() == 1 ? graph.node(0).op_type() : "";
    if (type != "Pad" && type != "Concat" && type != "Split" && type != "Gather") continue;
    CAPTURE(entry.path());
    std::vector<onnx_tensor> inputs = tensors_in(entry.path(), "input_");
    const std::vector<onnx_tensor> expected = tensors_in(entry.path(), "output_");
    std::vector<onnx_tensor> outputs = expected;
    for (onnx_tensor& output : outputs) output.bytes.assign(output.bytes.size(), '?');
    REQUIRE_OK(run_node(graph.node(0), inputs, outputs));
    for (std::size_t i = 0; i < outputs.size(); ++i) CHECK((outputs[i].bytes == expected[i].bytes));
    ++checked[type];
  }
  CHECK(checked["Concat"] >= 12);
  CHECK(checked["Gather"] >= 4);
  CHECK(checked["Pad"] >= 3);
  CHECK(checked["Split"] >= 7);
}

}  // namespace
}  // namespace test
