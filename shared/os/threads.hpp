#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/time.hpp"

namespace ibguard::os {

// Starts `work` on a thread that nobody joins, so that a call stuck in a driver can be abandoned.
// `work` must own all that it uses.
template <class Work>
std::future<std::invoke_result_t<Work>> start_detached(Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
  auto future = task.get_future();
  std::thread(std::move(task)).detach();
  return future;
}

template <class T>
std::optional<T> await(std::future<T>& future, Deadline deadline) {
  if (future.wait_until(deadline.at()) != std::future_status::ready) return std::nullopt;
  return future.get();
}

// `work(item)` for all items at once. Waits for them all, so `work` must keep its own deadline.
template <class Item, class Work>
auto map_in_parallel(const std::vector<Item>& items, const Work& work) {
  using Value = std::invoke_result_t<Work, const Item&>;
  std::vector<std::future<Value>> futures;
  for (const Item& item : items) {
    const auto policy = futures.empty() ? std::launch::deferred : std::launch::async;
    futures.push_back(std::async(policy, [&work, &item] { return work(item); }));
  }
  std::vector<Value> values;
  values.reserve(futures.size());
  for (auto& future : futures) values.push_back(future.get());
  return values;
}

// `work(i)` for each i below `count`, at most `at_once` at a time.
template <class Work>
auto map_in_turns(size_t count, size_t at_once, const Work& work) {
  std::vector<std::invoke_result_t<Work, size_t>> values(count);
  std::atomic<size_t> next = 0;
  map_in_parallel(std::vector<int>(std::min(count, at_once)), [&](int) {
    for (size_t i = next++; i < count; i = next++) values[i] = work(i);
    return 0;
  });
  return values;
}

}  // namespace ibguard::os
