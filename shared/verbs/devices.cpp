#include "verbs/devices.hpp"

#include <infiniband/verbs.h>

#include <cstdlib>
#include <map>

namespace ibguard::verbs {
namespace {

// Otherwise mlx5 parses all of /proc/cpuinfo at each open. Set before main, when no thread runs.
[[maybe_unused]] const int kSkipCpuInfo = ::setenv("MLX5_STALL_CQ_POLL", "0", 0);

}  // namespace

struct Devices::Listing {
  struct Entry {
    ibv_device* device = nullptr;
    std::once_flag opened;
    std::shared_ptr<ibv_context> context;
    int open_errno = 0;
  };

  std::unique_ptr<ibv_device*, decltype(&ibv_free_device_list)> list{nullptr, ibv_free_device_list};
  int list_errno = 0;
  std::map<std::string, Entry> entries;
};

Devices::Devices() = default;
Devices::~Devices() = default;

Devices::Listing& Devices::listing() {
  std::call_once(listed_, [this] {
    listing_ = std::make_unique<Listing>();
    int count = 0;
    listing_->list.reset(ibv_get_device_list(&count));
    listing_->list_errno = errno;
    for (int i = 0; listing_->list && i < count; ++i) {
      ibv_device* device = listing_->list.get()[i];
      listing_->entries[ibv_get_device_name(device)].device = device;
    }
  });
  return *listing_;
}

Result<std::vector<std::string>> Devices::names() {
  const Listing& found = listing();
  if (!found.list) return fail_errno(found.list_errno, "cannot list RDMA devices");
  std::vector<std::string> all;
  all.reserve(found.entries.size());
  for (const auto& [name, entry] : found.entries) all.push_back(name);
  return all;
}

Result<std::shared_ptr<ibv_context>> Devices::open(const std::string& name) {
  Listing& found = listing();
  const auto named = found.entries.find(name);
  if (named == found.entries.end()) return fail_errno(ENODEV, "libibverbs does not list {}", name);

  Listing::Entry& entry = named->second;
  std::call_once(entry.opened, [&entry] {
    ibv_context* context = ibv_open_device(entry.device);
    entry.open_errno = errno;
    if (context != nullptr) entry.context.reset(context, ibv_close_device);
  });
  if (!entry.context) return fail_errno(entry.open_errno, "cannot open {}", name);
  return entry.context;
}

}  // namespace ibguard::verbs
