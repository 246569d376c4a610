#pragma once

#include <vector>

#include "base/json.hpp"
#include "store/database.hpp"

namespace ibguard::store {

// The first column of each row, which holds a T as JSON.
template <class T>
Result<std::vector<T>> query_json(Database& database, std::string_view sql, Values values) {
  Result<std::vector<T>> all;
  IBGUARD_TRY(database.query(sql, values, [&all](const Row& row) {
    if (!all) return;
    if (auto one = parse_json_as<T>(row.text(0))) {
      all->push_back(std::move(*one));
    } else {
      all = tl::unexpected(one.error());
    }
  }));
  return all;
}

}  // namespace ibguard::store
