#include "contenders.hpp"
#include "source_index.hpp"

namespace bench {
namespace {

using mode = hipblit::border_mode;

/// Packed images.
struct images {
  int height, width, src_height, src_width, top, left;
  std::uint8_t constant;
};

template <class Channel, int Channels>
struct pixel {
  Channel channel[static_cast<unsigned>(Channels)];
};

template <class Channel, int Channels, mode How>
__global__ void border_pixels(void* dst, const void* src, const images all) {
  using pixel_type = pixel<Channel, Channels>;
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (x >= all.width || y >= all.height) return;
  const int from_x = source_index(x - all.left, all.src_width, How);
  const int from_y = source_index(y - all.top, all.src_height, How);
  const std::int64_t image = blockIdx.z;
  pixel_type value;
  for (Channel& each : value.channel) each = static_cast<Channel>(all.constant * 0x01010101U);
  if (from_x >= 0 && from_y >= 0)
    value = static_cast<const pixel_type*>(
        src)[(image * all.src_height + from_y) * all.src_width + from_x];
  static_cast<pixel_type*>(dst)[(image * all.height + y) * all.width + x] = value;
}

template <class Channel, int Channels>
auto* kernel_for(mode how) {
  if (how == mode::constant) return border_pixels<Channel, Channels, mode::constant>;
  if (how == mode::replicate) return border_pixels<Channel, Channels, mode::replicate>;
  if (how == mode::symmetric) return border_pixels<Channel, Channels, mode::symmetric>;
  return how == mode::wrap ? border_pixels<Channel, Channels, mode::wrap>
                           : border_pixels<Channel, Channels, mode::reflect101>;
}

template <class Channel>
auto* kernel_for(mode how, std::int64_t channels) {
  return channels == 1 ? kernel_for<Channel, 1>(how) : kernel_for<Channel, 3>(how);
}

}  // namespace

action with_pixel_kernel(const workload& job, arenas at) {
  constexpr std::int64_t most_images = 65535;  // in a grid
  const ints& to = job.dsts[0].shape;
  const ints& from = job.srcs[0].shape;
  if (!job.is_image || to[0] > most_images) return {};
  auto* kernel = kernel_for<std::uint8_t>(job.mode, to[3]);
  if (job.element == 2) kernel = kernel_for<std::uint16_t>(job.mode, to[3]);
  if (job.element == 4) kernel = kernel_for<std::uint32_t>(job.mode, to[3]);

  const auto whole = [](std::int64_t value) { return static_cast<int>(value); };
  const images all{whole(to[1]),         whole(to[2]),         whole(from[1]), whole(from[2]),
                   whole(job.before[1]), whole(job.before[2]), job.constant};
  const dim3 threads(32, 8);
  const dim3 blocks(static_cast<unsigned>(to[2] - 1) / threads.x + 1,
                    static_cast<unsigned>(to[1] - 1) / threads.y + 1, static_cast<unsigned>(to[0]));
  return [=, dst = at.dst + job.dsts[0].offset, src = at.src + job.srcs[0].offset] {
    kernel<<<blocks, threads>>>(dst, src, all);
  };
}

}  // namespace bench
