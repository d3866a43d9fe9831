// The only file that needs the GPU's compiler. It is quick to build, since it has no PyTorch.

#include <hipblit/concat.hpp>
#include <hipblit/pad.hpp>

namespace hb = hipblit;

hb::status run_on_gpu(const hb::concat_plan& plan, void* dst,
                      const hb::pointer_list<const void>& src, void* stream) {
  return plan.run(dst, src, static_cast<hb::stream_t>(stream));
}

hb::status run_on_gpu(const hb::copy_plan& plan, void* dst, const void* src, void* stream) {
  return plan.run(dst, src, static_cast<hb::stream_t>(stream));
}
