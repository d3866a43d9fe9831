#pragma once

// Macros, so that `#if` can test them. CMake reads the version from here.
#define HIPBLIT_VERSION_MAJOR 0
#define HIPBLIT_VERSION_MINOR 4
#define HIPBLIT_VERSION_PATCH 0

/// One number that grows with each release: 1.2.3 is 10203.
#define HIPBLIT_VERSION \
  (HIPBLIT_VERSION_MAJOR * 10000 + HIPBLIT_VERSION_MINOR * 100 + HIPBLIT_VERSION_PATCH)
