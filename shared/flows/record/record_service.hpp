#pragma once

#include <memory>
#include <string>

#include "flows/site.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// ibguardctld's keeper of records: it stores what nodes send, writes verdicts to accounting, prunes
// old records, and answers `ibguard job` and `ibguard report`. It must outlive its routes.
class RecordService {
 public:
  static Result<std::unique_ptr<RecordService>> start(const Site& site,
                                                      const std::string& database_path);
  ~RecordService();

  void add_routes(wire::Routes& routes);

 private:
  struct Parts;
  explicit RecordService(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace ibguard::flows
