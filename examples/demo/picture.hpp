#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Packed RGB pixels in host memory. Failures throw, and name the file.
struct picture {
  int height = 0, width = 0;
  std::vector<std::uint8_t> pixels;
  // How the pixels become upright, by a photo's EXIF data: first flipped, then transposed.
  bool flips_rows = false, flips_columns = false, transposed = false;

  [[nodiscard]] int upright_height() const { return transposed ? width : height; }
  [[nodiscard]] int upright_width() const { return transposed ? height : width; }

  /// All but the pixels, which is quick.
  static picture open(const std::string& path);
  /// What is transparent becomes light grey.
  void decode(const std::string& path);
  /// A letter F on a gradient, which looks different under every flip and shift.
  static picture test_card();

  /// Throws unless a picture of this size can be written in the format that `path` ends with.
  static void check_output(const std::string& path, std::int64_t height, std::int64_t width);
  void write(const std::string& path) const;
};
