// A periodic halo exchange. Each rank owns some columns of a 3-D grid, so its faces are strided.
// This runs on the host executor; with a GPU-aware MPI, use device memory and a stream instead,
// and wait for the stream before sending.

#include <mpi.h>

#include <cstdio>
#include <hipblit/copy.hpp>
#include <hipblit/pad.hpp>
#include <numeric>
#include <vector>

#include "support/memory.hpp"

namespace hb = hipblit;
using support::check;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  constexpr std::int64_t n = 8, halo = 2, outer = n + 2 * halo;
  std::vector<double> world(static_cast<std::size_t>(n * n * n * ranks)),
      mine(outer * outer * outer);
  std::iota(world.begin(), world.end(), 1.0);
  const hb::view grid(world.data(), {n, n, n * ranks});
  const hb::view block(mine.data(), {outer, outer, outer});
  const hb::view<double> core = block.slice(0, halo, halo + n).slice(1, halo, halo + n);
  check(hb::copy(core.slice(2, halo, halo + n), grid.slice(2, n * rank, n * rank + n), hb::host));

  // Sends the face at `from` one way, and unpacks what comes from the other side at `to`.
  const auto exchange = [&](std::int64_t from, std::int64_t to, int direction) {
    constexpr int count = n * n * halo;
    std::vector<double> sent(count), received(count);
    check(
        hb::copy(hb::view(sent.data(), {n, n, halo}), core.slice(2, from, from + halo), hb::host));
    MPI_Sendrecv(sent.data(), count, MPI_DOUBLE, (rank + ranks + direction) % ranks, 0,
                 received.data(), count, MPI_DOUBLE, (rank + ranks - direction) % ranks, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(
        hb::copy(core.slice(2, to, to + halo), hb::view(received.data(), {n, n, halo}), hb::host));
  };
  exchange(n, 0, +1);
  exchange(halo, halo + n, -1);
  // The other two axes are whole on each rank, and wrap in place.
  check(hb::pad(block, core, {halo, halo, 0}, {halo, halo, 0}, hb::border::wrap, hb::host));

  // One rank's wrap of the whole grid, cropped to this block by negative margins.
  std::vector<double> expected(mine.size());
  check(hb::pad(hb::view(expected.data(), block.shape()), grid, {halo, halo, halo - n * rank},
                {halo, halo, halo - n * (ranks - 1 - rank)}, hb::border::wrap, hb::host));
  std::printf("rank %d of %d: %s\n", rank, ranks, mine == expected ? "equal" : "DIFFERENT");
  MPI_Finalize();
  return mine == expected ? 0 : 1;
}
