#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "flows/check/node_check.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::test {

struct Card {
  std::string name = "mlx5_0";
  int slot = 1;
  int function = 0;
  int ports = 1;
  std::string layer = "InfiniBand";
  std::string rate = "200 Gb/sec (4X HDR)";
  std::string model = "MT_0000000223";
  std::string driver = "mlx5_core";

  std::string address() const;
};

// A generated /sys, /dev and /proc, laid out as the kernel does, with a state folder beside it.
class FakeNode : public testing::Test {
 protected:
  FakeNode();

  void add(const Card& card);
  void add_eight();
  void remove(const std::string& device);
  void rename(const std::string& from, const std::string& to);
  void add_to_bus(const Card& card, const std::string& pci_class);
  void reboot(int uptime_seconds = 100000);

  // Paths are relative to /, to the device, or to the port.
  void write(const std::string& path, const std::string& text);
  void erase(const std::string& path);
  void set_device(const std::string& device, const std::string& file, const std::string& text);
  void set(const std::string& device, const std::string& file, const std::string& text,
           int port = 1);
  void unset(const std::string& device, const std::string& file, int port = 1);
  void take_down(const std::string& device, const std::string& phys_state = "2: Polling",
                 int port = 1);
  void never_cabled(const std::string& device, int port = 1);
  void set_slurmd_memlock(const std::string& limit);

  void configure(const std::string& toml);
  flows::NodeCheckOptions options() const;
  flows::NodeCheck check();
  flows::NodeCheck accept();

  // Each finding above a note as "fail node: mlx5_4 down: Polling, expected ACTIVE".
  static std::vector<std::string> lines(const flows::NodeCheck& check);
  std::vector<std::string> findings() { return lines(check()); }

  TemporaryDirectory root;
  TemporaryDirectory state;
  flows::Site site;

 private:
  int boots_ = 0;
};

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

inline constexpr const char* kEmptyGid = "0000:0000:0000:0000:0000:0000:0000:0000";

}  // namespace ibguard::test
