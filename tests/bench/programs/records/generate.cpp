#include <array>
#include <cmath>
#include <random>

#include "model/event.hpp"
#include "model/record.hpp"
#include "records_bench.hpp"
#include "store/database.hpp"

namespace ibguard::bench {
namespace {

constexpr UnixTime kMonth = 30 * 86400;

class Generator {
 public:
  explicit Generator(store::Database& database) : database_(database) {}

  Status add_run(int job, UnixTime ended) {
    constexpr std::array kPrograms = {"lmp", "gmx_mpi", "python3", "pw.x", "wrf.exe", "cp2k.psmp"};
    constexpr std::array kCauses = {"mpi-rdma-excluded", "mpi-device-unknown", "mpi-memlock"};
    constexpr std::array kFabrics = {Fabric::infiniband, Fabric::none,  Fabric::roce,   Fabric::tcp,
                                     Fabric::ipoib,      Fabric::mixed, Fabric::unknown};
    const Fabric fabric =
        kFabrics.at(std::discrete_distribution<size_t>({40, 45, 8, 5, 2, 1, 1})(random_));
    const int nodes = fabric == Fabric::none ? 1 : 2 << skewed(6);
    const size_t program = skewed(kPrograms.size());
    const bool falls_back = is_fallback(fabric);
    IBGUARD_TRY(database_.execute(
        "INSERT INTO runs (id, job, restarts, uid, node_count, started, ended, state, fabric, "
        "program, cause) VALUES (NULL, ?, 0, ?, ?, ?, ?, 'complete', ?, ?, ?)",
        {job, 21000 + skewed(falls_back ? 6 : 500), nodes, ended - (UnixTime{16000} >> skewed(8)),
         ended, name_of(fabric), kPrograms.at(program),
         falls_back ? kCauses.at(program % kCauses.size()) : ""}));
    if (random_() % 200 != 0) return {};
    const size_t port = skewed(4);
    IBGUARD_TRY(database_.execute(
        "INSERT INTO link_errors VALUES (last_insert_rowid(), ?, ?, ?, ?)",
        {fmt::format("gpu{:03}", 17 + 23 * port), fmt::format("mlx5_{}", port),
         port % 2 == 0 ? "symbol_error" : "port_rcv_errors", 1 + random_() % (900 >> port)}));
    return {};
  }

  Status add_action(UnixTime time) {
    constexpr std::array kCodes = {"port-down", "link-slow", "adapter-missing", "link-flapping"};
    const size_t cause = skewed(kCodes.size());
    const bool observed = random_() % 3 == 0;
    const EventKind kind = observed && random_() % 2 == 0 ? EventKind::requeue : EventKind::drain;
    IBGUARD_TRY(database_.execute(
        "INSERT INTO events (time, kind, observed, node, code, body) VALUES (?, ?, ?, ?, ?, '{}')",
        {time, name_of(kind), observed,
         fmt::format("{}{:03}", observed ? "cpu" : "gpu", 11 + 20 * cause + 3 * skewed(4)),
         kCodes.at(observed ? cause % 2 : cause)}));
    return {};
  }

 private:
  // Below `limit`, and more often small.
  size_t skewed(size_t limit) {
    return static_cast<size_t>(std::pow(std::generate_canonical<double, 32>(random_), 2) *
                               static_cast<double>(limit));
  }

  store::Database& database_;
  std::mt19937 random_{1};
};

}  // namespace

Status generate_runs(const std::string& database_path, int count) {
  constexpr int kRunsPerTransaction = 20'000;  // ibguardctld may be waiting to write
  constexpr int kActions = 24;
  store::Database database = IBGUARD_TRY(store::Database::open(database_path));
  Generator generator(database);
  const UnixTime start = unix_now() - kMonth;
  for (int job = 0; job < count;) {
    const Status stored = database.transaction([&]() -> Status {
      for (const int end = std::min(count, job + kRunsPerTransaction); job < end; ++job) {
        IBGUARD_TRY(generator.add_run(1'000'000 + job, start + kMonth * (job + 1) / count));
      }
      return {};
    });
    IBGUARD_TRY(stored);
  }
  for (int i = 1; i <= kActions; ++i)
    IBGUARD_TRY(generator.add_action(start + kMonth * i / kActions));
  return {};
}

}  // namespace ibguard::bench
