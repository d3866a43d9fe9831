#include "picture.hpp"

#include <libexif/exif-data.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace {

std::runtime_error unreadable(const std::string& path) {
  return std::runtime_error(path +
                            " is not a PNG or JPEG that can be read: " + stbi_failure_reason());
}

/// From 1, which is upright, to 8.
int orientation_of(const std::string& path) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new_from_file(path.c_str()),
                                                            exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2
             ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
             : 1;
}

bool is_jpeg(const std::string& path) {
  std::string ending = std::filesystem::path(path).extension();
  for (char& letter : ending)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (ending == ".jpg" || ending == ".jpeg" || ending == ".png") return ending != ".png";
  throw std::runtime_error("cannot write " + path + ": its name must end in .png, .jpg or .jpeg");
}

}  // namespace

picture picture::open(const std::string& path) {
  if (!std::ifstream(path))
    throw std::runtime_error("cannot open " + path + ": " + std::generic_category().message(errno));
  picture image;
  if (stbi_info(path.c_str(), &image.width, &image.height, nullptr) == 0) throw unreadable(path);
  const int turn = orientation_of(path);
  image.flips_rows = turn == 3 || turn == 4 || turn == 6 || turn == 7;
  image.flips_columns = turn == 2 || turn == 3 || turn == 7 || turn == 8;
  image.transposed = turn >= 5 && turn <= 8;
  return image;
}

void picture::decode(const std::string& path) {
  constexpr int ground = 200;
  const std::unique_ptr<stbi_uc[], void (*)(void*)> rgba(
      stbi_load(path.c_str(), &width, &height, nullptr, 4), stbi_image_free);
  if (!rgba) throw unreadable(path);
  pixels.resize(static_cast<std::size_t>(std::int64_t{3} * width * height));
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const int alpha = rgba[i / 3 * 4 + 3];
    pixels[i] = static_cast<std::uint8_t>(
        (rgba[i / 3 * 4 + i % 3] * alpha + ground * (255 - alpha) + 127) / 255);
  }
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

void picture::check_output(const std::string& path, std::int64_t height, std::int64_t width) {
  const std::int64_t longest = is_jpeg(path) ? 65535 : 1 << 24;
  if (std::max(height, width) <= longest && 3 * height * width <= 1'000'000'000) return;
  throw std::runtime_error("the result, " + std::to_string(width) + " x " + std::to_string(height) +
                           ", would be too large for " + path + "; give fewer or smaller images");
}

void picture::write(const std::string& path) const {
  std::ofstream file(path, std::ios::binary);
  const auto append = [](void* out, void* bytes, int size) {
    static_cast<std::ofstream*>(out)->write(static_cast<const char*>(bytes), size);
  };
  const auto encode = [&] {
    return is_jpeg(path)
               ? stbi_write_jpg_to_func(append, &file, width, height, 3, pixels.data(), 95)
               : stbi_write_png_to_func(append, &file, width, height, 3, pixels.data(), 0);
  };
  if (!file || encode() == 0 || !file.flush()) throw std::runtime_error("cannot write " + path);
}
