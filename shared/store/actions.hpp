#pragma once

#include <optional>
#include <vector>

#include "model/action.hpp"
#include "model/event.hpp"
#include "store/database.hpp"

namespace ibguard::store {

Status add_event(Database& database, const Event& event);
Result<std::int64_t> count_drains(Database& database, const std::string& node, UnixTime since);

Status save_drain(Database& database, const Drain& drain);
Status forget_drain(Database& database, const std::string& node);
Result<std::optional<Drain>> load_drain(Database& database, const std::string& node);

Status save_moved_job(Database& database, const MovedJob& job);
Status forget_moved_job(Database& database, std::uint32_t job);
Result<std::vector<MovedJob>> load_moved_jobs(Database& database);

}  // namespace ibguard::store
