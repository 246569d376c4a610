#include "flows/preflight/journal.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/json.hpp"
#include "flows/run_note.hpp"
#include "os/process_lock.hpp"

namespace ibguard::flows {

IBGUARD_DEFINE_JSON(PreflightNote, program, library, findings);
IBGUARD_DEFINE_JSON(Journal, notes, said, probes);

namespace {

constexpr size_t kMaxJournalBytes = 64 << 10;
constexpr size_t kMaxProbes = 16;
constexpr size_t kMaxNotes = 8;

}  // namespace

std::string JournalFile::path_of(std::uint32_t job) {
  return job_directory(job) + "/preflight.jsonl";
}

Result<JournalFile> JournalFile::open(const std::string& path) {
  return JournalFile(
      IBGUARD_TRY(os::open_file(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, 0600)));
}

// One line for each addition. A line cut short by a killed task is skipped.
Journal JournalFile::read() const {
  std::string text(kMaxJournalBytes, '\0');
  text.resize(std::max<ssize_t>(::pread(file_.get(), text.data(), text.size(), 0), 0));
  Journal journal;
  for (const std::string_view line : split(text, "\n")) {
    Journal part = parse_json_as<Journal>(line).value_or(Journal{});
    journal.notes.insert(journal.notes.end(), part.notes.begin(), part.notes.end());
    journal.said.merge(part.said);
    journal.probes.merge(part.probes);
  }
  return journal;
}

Result<std::set<std::string>> JournalFile::add(const Journal& news) const {
  const auto lock = IBGUARD_TRY(os::ProcessLock::take(file_));
  const Journal known = read();
  Journal added;
  std::ranges::set_difference(news.said, known.said, std::inserter(added.said, added.said.end()));
  if (known.probes.size() < kMaxProbes) added.probes = news.probes;
  for (const PreflightNote& note : news.notes) {
    // A job's many small tools must not crowd out its MPI programs.
    const size_t room = note.library.empty() ? kMaxNotes / 2 : kMaxNotes;
    if (known.notes.size() < room && std::ranges::count(known.notes, note) == 0) {
      added.notes.push_back(note);
    }
  }
  if (added.notes.empty() && added.said.empty() && added.probes.empty()) return added.said;
  const std::string line = "\n" + dump_json(added);
  if (::lseek(file_.get(), 0, SEEK_END) + line.size() <= kMaxJournalBytes) {
    IBGUARD_TRY(os::write_all(file_.get(), line));
  }
  return added.said;
}

std::vector<PreflightNote> read_preflight_notes(std::uint32_t job) {
  const auto file = JournalFile::open(JournalFile::path_of(job));
  return file ? file->read().notes : std::vector<PreflightNote>{};
}

}  // namespace ibguard::flows
