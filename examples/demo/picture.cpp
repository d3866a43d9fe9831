#include "picture.hpp"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

picture picture::read(const std::string& path) {
  if (!std::ifstream(path))
    throw std::runtime_error("cannot open " + path + ": " + std::generic_category().message(errno));
  picture image;
  stbi_uc* pixels = stbi_load(path.c_str(), &image.width, &image.height, nullptr, 3);
  if (pixels == nullptr)
    throw std::runtime_error(path +
                             " is not a PNG or JPEG that can be read: " + stbi_failure_reason());
  image.pixels.assign(pixels, pixels + std::ptrdiff_t{3} * image.width * image.height);
  stbi_image_free(pixels);
  return image;
}

picture picture::test_card() {
  picture card{96, 96, {}};
  for (int y = 0; y < card.height; ++y) {
    for (int x = 0; x < card.width; ++x) {
      const auto in_box = [&](int top, int bottom, int right) {
        return y >= top && y < bottom && x >= 14 && x < right;
      };
      const bool letter = in_box(10, 86, 30) || in_box(10, 26, 80) || in_box(42, 56, 64);
      const bool stripe = (x + y) / 12 % 2 == 0;
      for (const int value : {30 + 2 * x, 30 + 2 * y, stripe ? 200 : 130})
        card.pixels.push_back(static_cast<std::uint8_t>(letter ? 255 : value));
    }
  }
  return card;
}

void picture::write(const std::string& path) const {
  std::ofstream file(path, std::ios::binary);
  const auto append = [](void* out, void* bytes, int size) {
    static_cast<std::ofstream*>(out)->write(static_cast<const char*>(bytes), size);
  };
  if (!file || stbi_write_png_to_func(append, &file, width, height, 3, pixels.data(), 0) == 0 ||
      !file.flush())
    throw std::runtime_error("cannot write " + path);
}
