#include "flows/run_note.hpp"

#include "base/json.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"

namespace ibguard::flows {
namespace {

std::string note_path(std::uint32_t job) { return job_directory(job) + "/run.json"; }

}  // namespace

std::string job_directory(std::uint32_t job) {
  return fmt::format("{}/jobs/{}", paths::kRunDir, job);
}

Status write_run_note(const RunNote& note) {
  IBGUARD_TRY(os::make_directories(job_directory(note.run.job)));
  return os::replace_file(note_path(note.run.job), dump_json(note));
}

Result<RunNote> read_run_note(std::uint32_t job) {
  return os::read_file(note_path(job)).and_then(parse_json_as<RunNote>);
}

}  // namespace ibguard::flows
