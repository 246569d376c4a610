#pragma once

#include <algorithm>
#include <cstddef>

namespace ibguard::judge {

// How many of a set of like nodes ibguard may keep drained at once.
constexpr size_t drain_cap(size_t like_nodes, int percent) {
  return std::max<size_t>(2, like_nodes * static_cast<size_t>(percent) / 100);
}

constexpr bool may_drain(size_t drained, size_t like_nodes, int percent) {
  return drained < drain_cap(like_nodes, percent);
}

// A fault that most like nodes share is the fabric's or the site's. Both counts leave out the
// node that reported it.
constexpr bool is_shared_fault(size_t sharing, size_t answering) {
  return sharing > 0 && 2 * (sharing + 1) > answering + 1;
}

}  // namespace ibguard::judge
