#pragma once

// Streams and graphs for the tests, examples and benchmarks. Failures throw.

#include "support/memory.hpp"

namespace support {

struct owned_stream {
  hipStream_t handle = nullptr;

  explicit owned_stream(unsigned flags = hipStreamNonBlocking) {
    check(hipStreamCreateWithFlags(&handle, flags));
  }
  owned_stream(const owned_stream&) = delete;
  owned_stream& operator=(const owned_stream&) = delete;
  ~owned_stream() { static_cast<void>(hipStreamDestroy(handle)); }
};

/// What `work()` enqueues on a stream, ready to be replayed.
class captured_graph {
 public:
  template <class Work>
  captured_graph(hipStream_t stream, Work work) {
    check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    work();
    check(hipStreamEndCapture(stream, &graph_));
    check(hipGraphInstantiate(&executable_, graph_, nullptr, nullptr, 0));
  }
  captured_graph(const captured_graph&) = delete;
  captured_graph& operator=(const captured_graph&) = delete;
  ~captured_graph() {
    static_cast<void>(hipGraphExecDestroy(executable_));
    static_cast<void>(hipGraphDestroy(graph_));
  }

  void launch(hipStream_t stream) const { check(hipGraphLaunch(executable_, stream)); }

  [[nodiscard]] std::size_t nodes() const {
    std::size_t count = 0;
    check(hipGraphGetNodes(graph_, nullptr, &count));
    return count;
  }

 private:
  hipGraph_t graph_ = nullptr;
  hipGraphExec_t executable_ = nullptr;
};

}  // namespace support
