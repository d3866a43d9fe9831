#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Packed RGB pixels in host memory. Failures throw, and name the file.
struct picture {
  int height = 0, width = 0;
  std::vector<std::uint8_t> pixels;

  static picture read(const std::string& path);
  /// A letter F on a gradient, which looks different under every flip and shift.
  static picture test_card();
  void write(const std::string& path) const;
};
