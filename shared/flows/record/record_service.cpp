#include "flows/record/record_service.hpp"

#include "store/database.hpp"

namespace ibguard::flows {

struct RecordService::Parts {
  store::Database database;
};

RecordService::RecordService(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
RecordService::~RecordService() = default;

Result<std::unique_ptr<RecordService>> RecordService::start(const Site& /*site*/,
                                                            const std::string& database_path) {
  auto database = IBGUARD_TRY(store::Database::open(database_path));
  return std::unique_ptr<RecordService>(
      new RecordService(std::make_unique<Parts>(Parts{std::move(database)})));
}

void RecordService::add_routes(wire::Routes& /*routes*/) {}

}  // namespace ibguard::flows
