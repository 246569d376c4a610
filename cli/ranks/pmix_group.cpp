#include "pmix_group.hpp"

#include <pmix.h>

#include <array>
#include <memory>

namespace ibguard::cli {
namespace {

// Far longer than any step of a test: a rank that misses it is gone.
constexpr int kFenceSeconds = 60;

Status check_pmix(pmix_status_t status, std::string_view what) {
  if (status == PMIX_SUCCESS) return {};
  return fail("PMIx cannot {}: {}", what, PMIx_Error_string(status));
}

struct ReleaseValue {
  void operator()(pmix_value_t* value) const { PMIX_VALUE_RELEASE(value); }
};
using Value = std::unique_ptr<pmix_value_t, ReleaseValue>;

Result<Value> get_value(pmix_proc_t process, pmix_rank_t rank, const char* key,
                        pmix_data_type_t type) {
  process.rank = rank;
  pmix_value_t* found = nullptr;
  IBGUARD_TRY(check_pmix(PMIx_Get(&process, key, nullptr, 0, &found), fmt::format("get {}", key)));
  Value value(found);
  if (value->type != type) return fail("PMIx gave {} in another type", key);
  return value;
}

Status publish_and_wait(const std::string& key, std::string text) {
  pmix_value_t value{};
  value.type = PMIX_BYTE_OBJECT;
  value.data.bo = {text.data(), text.size()};
  IBGUARD_TRY(check_pmix(PMIx_Put(PMIX_GLOBAL, key.c_str(), &value), "put"));
  IBGUARD_TRY(check_pmix(PMIx_Commit(), "commit"));

  const bool collect = true;
  std::array<pmix_info_t, 2> options{};
  PMIX_INFO_LOAD(options.data(), PMIX_COLLECT_DATA, &collect, PMIX_BOOL);
  PMIX_INFO_LOAD(&options[1], PMIX_TIMEOUT, &kFenceSeconds, PMIX_INT);
  return check_pmix(PMIx_Fence(nullptr, 0, options.data(), options.size()), "meet the other ranks");
}

}  // namespace

Result<flows::RankGroup> join_pmix_group() {
  pmix_proc_t self{};
  IBGUARD_TRY(check_pmix(PMIx_Init(&self, nullptr, 0), "start"));
  const Value size = IBGUARD_TRY(get_value(self, PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, PMIX_UINT32));

  auto gather = [self, round = 0](
                    const std::string& own,
                    const std::vector<size_t>& from) mutable -> Result<std::vector<std::string>> {
    // A new key each time, since a client may keep the old value of one.
    const std::string key = fmt::format("ibguard.{}", round++);
    IBGUARD_TRY(publish_and_wait(key, own));
    std::vector<std::string> texts;
    for (const size_t rank : from) {
      const Value value = IBGUARD_TRY(
          get_value(self, static_cast<pmix_rank_t>(rank), key.c_str(), PMIX_BYTE_OBJECT));
      texts.emplace_back(value->data.bo.bytes, value->data.bo.size);
    }
    return texts;
  };
  return flows::RankGroup{self.rank, size->data.uint32, gather};
}

void leave_pmix_group() { PMIx_Finalize(nullptr, 0); }

}  // namespace ibguard::cli
