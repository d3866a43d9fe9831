# shellcheck shell=bash
# What the scripts share: finding a GPU, installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hipblit
PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin:/usr/local/cuda/bin

fail() {
  echo "error: $*" >&2
  exit 1
}

# Each prints the architectures of a vendor's GPUs, one to a line.
hip_gpus() {
  # The kernel gives gfx90a as 90010: a major, and two digits each of minor and stepping.
  cat /sys/class/kfd/kfd/topology/nodes/*/properties 2>/dev/null |
    awk '$1 == "gfx_target_version" && $2 > 0 { printf "gfx%d%x%x\n", $2 / 10000, $2 / 100 % 100, $2 % 100 }' | sort -u || true
}
cuda_gpus() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^[0-9.]+$' | tr -d . | sort -u || true
}
host_gpus() { :; }

has_command() { command -v "$1" >/dev/null; }
has_header() { echo "#if !__has_include(<$1>)"$'\n#error\n#endif' | c++ -x c++ -E - >/dev/null 2>&1; }

# Installs Debian packages, unless HIPBLIT_INSTALL_PACKAGES=no.
install_packages() {
  [[ ${HIPBLIT_INSTALL_PACKAGES:-yes} != no ]] && has_command apt-get || return 1
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
  echo "Installing $*"
  [[ -n ${lists_updated:-} ]] || "${as_root[@]}" apt-get update -qq || return 1
  lists_updated=yes
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# want PROBE NAME PACKAGE...: installs the packages if `PROBE NAME` fails. `need` insists.
want() { "$1" "$2" || { install_packages "${@:3}" && "$1" "$2"; }; }
need() { want "$@" || fail "$2 is missing, and could not be installed. On Debian it comes with: ${*:3}"; }

# What the oracles, the adapters and the MPI example are built on. Fails if any cannot be had.
want_optional_packages() {
  local result=0
  want has_header opencv4/opencv2/core.hpp libopencv-core-dev || result=1
  want has_header onnx/onnx_pb.h libonnx-dev libonnx-testdata libprotobuf-dev || result=1
  want has_header dlpack/dlpack.h libdlpack-dev || result=1
  want has_command mpicxx libopenmpi-dev openmpi-bin || result=1
  return $result
}

has_clang_file() { [[ -e $(clang++-22 -print-resource-dir)/$1 ]]; }
need_fuzzer() {
  need has_command clang++-22 clang-22
  need has_clang_file include/fuzzer/FuzzedDataProvider.h libclang-rt-22-dev
}

need_compiler() {
  need has_command c++ g++
  case $1 in
    hip) need has_command hipcc hipcc libamdhip64-dev rocm-device-libs ;;
    cuda) need has_command nvcc nvidia-cuda-toolkit ;;
  esac
}

# Sets `backend` to HIPBLIT_BACKEND, or else to the best that this machine has.
choose_backend() {
  backend=${HIPBLIT_BACKEND:-}
  local why="set by HIPBLIT_BACKEND"
  if [[ -n $backend ]]; then
    [[ $backend =~ ^(hip|cuda|host)$ ]] || fail "HIPBLIT_BACKEND is '$backend', but it must be hip, cuda or host"
  elif [[ -n $(hip_gpus) ]]; then
    backend=hip why="found an AMD GPU"
  elif [[ -n $(cuda_gpus) ]]; then
    backend=cuda why="found an NVIDIA GPU"
  else
    backend=host why="found no GPU"
  fi
  echo "Back end: $backend ($why)"
}

# build PART [TARGET]: configures build/$backend with PART (TESTS, EXAMPLES or BENCHMARKS) turned
# on and the tests otherwise off, since only they need Catch2, and builds.
build() {
  need_compiler "$backend"
  need has_command cmake cmake
  need has_command ninja ninja-build
  local architectures=${HIPBLIT_ARCHITECTURES:-$("${backend}_gpus" | paste -sd';')}
  cmake -S "$root" --preset "$backend" --log-level=WARNING -DHIPBLIT_BUILD_TESTS=OFF "-DHIPBLIT_BUILD_$1=ON" \
    "-DHIPBLIT_ARCHITECTURES=$architectures" "-DHIPBLIT_WERROR=${CI:-OFF}" >/dev/null
  cmake --build "$root/build/$backend" --parallel "$(nproc)" --target "${2:-all}"
}

# Puts the pinned Python tools on the PATH.
use_python_tools() {
  local tools=$cache/python
  if ! cmp -s "$root/scripts/requirements.txt" "$tools/requirements.txt"; then
    need has_command python3 python3
    python3 -m venv "$tools" || { install_packages python3-venv && python3 -m venv "$tools"; }
    "$tools/bin/pip" install -q --disable-pip-version-check -r "$root/scripts/requirements.txt"
    cp "$root/scripts/requirements.txt" "$tools/"
  fi
  PATH=$tools/bin:$PATH
}
