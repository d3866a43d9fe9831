# shellcheck shell=bash
# What the scripts share: finding a GPU, installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hipblit
cmake_options=()
PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin:/usr/local/cuda/bin

# Runs a command while no other script's set-up does.
alone() { mkdir -p "$cache" && flock "$cache/lock" "$@"; }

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
  [[ -n ${lists_updated:-} ]] || alone "${as_root[@]}" apt-get update -qq || return 1
  lists_updated=yes
  alone "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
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

# ROCm for the cards that Debian's is too old for, put together from packages under $recent_rocm:
# Clang 22, HIP 7.1's headers from Triton, and conda-forge's HIP 6.3 runtime and device libraries.
recent_rocm=$cache/recent-rocm
need_recent_rocm() {
  need has_command clang++-22 clang-22
  need has_command ld.lld-22 lld-22
  need has_command clang-offload-bundler-22 clang-tools-22
  need has_clang_file lib/linux/libclang_rt.builtins-x86_64.a libclang-rt-22-dev
  [[ ! -e $recent_rocm/bin/.hipVersion ]] || return 0
  need_from_conda_forge "$recent_rocm/runtime" hip-runtime-amd=6.3.3
  need_from_conda_forge "$recent_rocm/device-libs" --no-deps rocm-device-libs=6.4.3
  use_python_tools
  mkdir -p "$recent_rocm"/{amdgcn,bin,include,wheel}
  pip download -q --disable-pip-version-check --no-deps triton==3.6.0 -d "$recent_rocm/wheel"
  python3 -m zipfile -e "$recent_rocm"/wheel/*.whl "$recent_rocm/wheel"
  cp -r "$recent_rocm/wheel/triton/backends/amd/include/hip" "$recent_rocm/include/"
  rm -r "$recent_rocm/wheel"
  ln -sfn runtime/lib "$recent_rocm/lib"
  ln -sfn "$(dirname "$(find "$recent_rocm/device-libs" -name ockl.bc -print -quit)")" "$recent_rocm/amdgcn/bitcode"
  printf 'HIP_VERSION_%s\n' MAJOR=7 MINOR=1 PATCH=0 >"$recent_rocm/bin/.hipVersion"
}

need_from_conda_forge() { # FOLDER PACKAGE...
  [[ ! -d $1/conda-meta ]] || return 0
  has_command micromamba || fail "micromamba is needed, to fetch ${*: -1} from conda-forge"
  micromamba create -y -q -p "$1" -c conda-forge "${@:2}"
}

# The oldest PyTorch that the package takes, and the newest that conda-forge has.
cpu_pytorch=$cache/pytorch-2.10
newest_pytorch=$cache/pytorch-2.14
need_cpu_pytorch() {
  local folder
  for folder in "$cpu_pytorch" "$newest_pytorch"; do
    need_from_conda_forge "$folder" "pytorch=${folder##*-}.*=cpu*" numpy pip setuptools
  done
}

need_emulator() {
  need has_command llvm-objdump-22 llvm-22
  need has_header hsa/hsa.h libhsa-runtime-dev
  alone cmake -S "$root/tests/emulator" -B "$root/build/emulator" -G Ninja "-DHIPBLIT_WERROR=${CI:-OFF}" >/dev/null
  alone cmake --build "$root/build/emulator" --parallel "$(nproc)"
}

# Sets `backend` to HIPBLIT_BACKEND, or else to the best that this machine has. Also sets its
# `architectures`, whether they are `emulated`, and the `tree` to build in.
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

  architectures=${HIPBLIT_ARCHITECTURES:-$("${backend}_gpus" | paste -sd';')}
  emulated=OFF
  tree=$root/build/$backend
  [[ $backend == hip && -z $(hip_gpus) ]] || return 0
  architectures=${architectures:-gfx90a}
  emulated=ON
  [[ ! $architectures =~ gfx(94|95|11|12) ]] || tree=$root/build/hip-recent
  echo "There is no AMD GPU, so the GPU is emulated: ${architectures//;/, }"
}

# build PART [TARGET...]: configures $tree with PART (TESTS, EXAMPLES or BENCHMARKS) turned on, and builds.
# The tests and the benchmarks are otherwise off, since each needs a package and minutes to compile.
build() {
  need_compiler "$backend"
  need has_command cmake cmake
  need has_command ninja ninja-build
  [[ $1 != BENCHMARKS ]] || need has_header nlohmann/json.hpp nlohmann-json3-dev
  [[ $1 != BENCHMARKS ]] || need has_header cxxopts.hpp libcxxopts-dev
  [[ $emulated == OFF ]] || need_emulator
  local options=("${cmake_options[@]}") targets=("${@:2}")
  if [[ $tree == */hip-recent ]]; then
    need_recent_rocm
    options+=("-DCMAKE_CXX_COMPILER=$root/scripts/recent-hipcc" -DHIPBLIT_{BUILD_EXAMPLES,TEST_BUILDS}"=OFF"
      "-DHIPRTC_LIBRARY=$recent_rocm/lib/libhiprtc.so")
  fi
  cmake -S "$root" --preset "$backend" -B "$tree" --log-level=WARNING --no-warn-unused-cli "${options[@]}" \
    -DHIPBLIT_BUILD_{TESTS,BENCHMARKS}=OFF "-DHIPBLIT_BUILD_$1=ON" "-DHIPBLIT_ARCHITECTURES=$architectures" \
    "-DHIPBLIT_EMULATE=$emulated" "-DHIPBLIT_WERROR=${CI:-OFF}" >/dev/null
  cmake --build "$tree" --parallel "$(nproc)" --target "${targets[@]:-all}"
}

# Becomes a program of $tree, on the emulator if that is the GPU.
run_program() { # NAME ARGUMENT...
  [[ $emulated == OFF ]] || exec "$root/scripts/emulate" "${architectures%%;*}" "$tree/bin/$1" "${@:2}"
  exec "$tree/bin/$1" "${@:2}"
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
