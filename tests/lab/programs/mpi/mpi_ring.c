// mpi_ring [MiB per rank, default 8] [seconds to keep going]
// Each rank sends to the next and checks what it gets from the one before.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kBlockBytes = 1 << 20 };

static char sent[kBlockBytes];
static char received[kBlockBytes];

static void pass_on(int rank, int size, long blocks) {
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;
  for (long block = 0; block < blocks; ++block) {
    memset(sent, (char)(rank + block), sizeof sent);
    MPI_Sendrecv(sent, kBlockBytes, MPI_BYTE, next, 0, received, kBlockBytes, MPI_BYTE, previous, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    const char expected = (char)(previous + block);
    if (received[0] != expected || received[kBlockBytes - 1] != expected) {
      fprintf(stderr, "mpi_ring: rank %d got wrong data\n", rank);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
}

int main(int argc, char** argv) {
  const long mebibytes = argc > 1 ? strtol(argv[1], NULL, 10) : 8;
  const double seconds = argc > 2 ? strtod(argv[2], NULL) : 0;
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  const double start = MPI_Wtime();
  long rounds = 0;
  for (int again = 1; again; ++rounds) {
    pass_on(rank, size, mebibytes);
    again = MPI_Wtime() - start < seconds;
    MPI_Bcast(&again, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  if (rank == 0) {
    printf("mpi_ring: %d ranks, %ld MiB each, %.2f s\n", size, rounds * mebibytes,
           MPI_Wtime() - start);
    fflush(stdout);
  }
  // UCX 1.13 on Soft-RoCE often aborts or hangs in MPI_Finalize. mpirun takes leaving without it
  // for a failure unless told otherwise, as helpers.bash does.
  MPI_Barrier(MPI_COMM_WORLD);
  usleep(100000);  // the peer's last acknowledgement needs our queue pair
  _exit(0);
}
