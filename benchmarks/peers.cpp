// The runtime's own copies, and the vendors' libraries where they are installed.

#include <memory>

#include "contenders.hpp"

#if defined(HIPBLIT_CUDA) && __has_include(<cub/device/device_memcpy.cuh>)
#include <cub/device/device_memcpy.cuh>
#define BATCHED_MEMCPY cub::DeviceMemcpy::Batched
#elif defined(HIPBLIT_HIP) && __has_include(<rocprim/device/device_memcpy.hpp>)
#include <rocprim/device/device_memcpy.hpp>
#define BATCHED_MEMCPY rocprim::batch_memcpy
#endif

#if defined(HAVE_NPP)
#include <npp.h>
#endif

namespace bench {
namespace {

using support::check;

action with_memcpy(const workload& job, arenas at) {
  const tensor dst = job.dsts[0];
  const tensor src = job.srcs[0];
  const auto bytes = [&](std::int64_t elements) {
    return static_cast<std::size_t>(elements * job.element);
  };
  if (job.kind == operation::buffer) {
    return [=, size = bytes(dst.size())] {
      check(hipMemcpyAsync(at.dst + dst.offset, at.src + src.offset, size, hipMemcpyDeviceToDevice,
                           nullptr));
    };
  }
  if (job.kind != operation::copy || job.converts() || src.shape.size() != 2 ||
      src.strides[0] <= 0 || src.strides[1] != 1)
    return {};
  return
      [=, to = bytes(dst.strides[0]), from = bytes(src.strides[0]), width = bytes(src.shape[1])] {
        check(hipMemcpy2DAsync(at.dst + dst.offset, to, at.src + src.offset, from, width,
                               static_cast<std::size_t>(src.shape[0]), hipMemcpyDeviceToDevice,
                               nullptr));
      };
}

#if defined(BATCHED_MEMCPY)
action with_batched_memcpy(const workload& job, arenas at) {
  if (job.kind != operation::batch) return {};
  const auto arrays = std::make_shared<batch_arrays>(job, at);
  // It is much faster with sizes of 32 bits.
  std::vector<std::uint32_t> narrow;
  for (const batch_entry& entry : job.entries)
    narrow.push_back(static_cast<std::uint32_t>(entry.size));
  const auto sizes = std::make_shared<support::buffer<std::uint32_t>>(narrow.size());
  sizes->write(narrow);
  const auto call = [arrays, sizes](void* scratch, std::size_t& bytes) {
    check(BATCHED_MEMCPY(scratch, bytes, const_cast<void**>(arrays->srcs.data()),
                         arrays->dsts.data(), sizes->data(),
                         static_cast<std::uint32_t>(arrays->sizes.size())));
  };
  std::size_t bytes = 0;
  call(nullptr, bytes);
  return [call, scratch = std::make_shared<support::buffer<char>>(bytes)] {
    std::size_t size = scratch->size();
    call(scratch->data(), size);
  };
}
constexpr auto batched_memcpy = with_batched_memcpy;
#else
constexpr contender batched_memcpy = nullptr;
#endif

#if defined(HAVE_NPP)
NppStreamContext npp_context() {
  hipDeviceProp_t device;
  check(hipGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

/// One call for each image. NPP has no reflecting border.
action with_npp(const workload& job, arenas at) {
  using mode = hipblit::border_mode;
  if (!job.is_image) return {};
  const tensor dst = job.dsts[0];
  const tensor src = job.srcs[0];
  const auto each_image = [&](auto* type, auto function, auto... constant) -> action {
    using T = std::remove_pointer_t<decltype(type)>;
    const auto size = [](const tensor& t) {
      return NppiSize{static_cast<int>(t.shape[2]), static_cast<int>(t.shape[1])};
    };
    const auto pitch = [](const tensor& t) {
      return static_cast<int>(t.strides[1]) * static_cast<int>(sizeof(T));
    };
    return [=, top = static_cast<int>(job.before[1]), left = static_cast<int>(job.before[2]),
            context = npp_context()] {
      for (std::int64_t i = 0; i < src.shape[0]; ++i) {
        const NppStatus result = function(
            reinterpret_cast<const T*>(at.src + src.offset) + i * src.strides[0], pitch(src),
            size(src), reinterpret_cast<T*>(at.dst + dst.offset) + i * dst.strides[0], pitch(dst),
            size(dst), top, left, constant..., context);
        if (result != NPP_SUCCESS)
          throw std::runtime_error("NPP failed with status " + std::to_string(result));
      }
    };
  };
  const auto is = [&](std::int64_t element, std::int64_t channels, mode how) {
    return job.element == element && src.shape[3] == channels && job.mode == how;
  };
  static const Npp8u gray[] = {114, 114, 114};
  Npp8u* u8 = nullptr;
  Npp32f* f32 = nullptr;
  if (is(1, 3, mode::constant)) return each_image(u8, nppiCopyConstBorder_8u_C3R_Ctx, +gray);
  if (is(1, 1, mode::replicate)) return each_image(u8, nppiCopyReplicateBorder_8u_C1R_Ctx);
  if (is(4, 3, mode::wrap)) return each_image(f32, nppiCopyWrapBorder_32f_C3R_Ctx);
  if (is(4, 1, mode::constant)) return each_image(f32, nppiCopyConstBorder_32f_C1R_Ctx, 0.0F);
  return {};
}
constexpr auto npp = with_npp;
#else
constexpr contender npp = nullptr;
#endif

}  // namespace

std::vector<peer> native_peers() {
#if defined(HIPBLIT_CUDA)
  const char* batched = "CUB";
#else
  const char* batched = "rocPRIM";
#endif
  return {{"per-element", with_naive_kernel},
          {"per-pixel", with_pixel_kernel},
          {"memcpy", with_memcpy},
          {batched, batched_memcpy},
          {"NPP", npp}};
}

}  // namespace bench
