#include "mpi/loader.hpp"

#include <cstring>
#include <deque>

#include "mpi/paths.hpp"

namespace ibguard::mpi {
namespace {

constexpr size_t kMaxLibraries = 1024;
constexpr size_t kMaxCacheBytes = 16 << 20;

std::uint32_t word_at(std::string_view bytes, size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

}  // namespace

std::vector<std::string> search_folders(std::string_view list, const std::string& owner) {
  std::vector<std::string> folders;
  for (const std::string_view entry : split(list, ":")) {
    std::string folder(entry);
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
      if (folder.starts_with(token)) folder.replace(0, token.size(), folder_of(owner));
    }
    folders.push_back(std::move(folder));
  }
  return folders;
}

Loader::Loader(const Environment& environment)
    : library_path_(search_folders(value_of(environment, "LD_LIBRARY_PATH"), "")),
      cache_(os::read_file("/etc/ld.so.cache", kMaxCacheBytes).value_or("")) {
  // An older table may come first, and offsets count from the newer one.
  cache_.erase(0, cache_.find("glibc-ld.so.cache1.1"));
}

std::vector<std::string> Loader::cached_paths(std::string_view name) const {
  constexpr size_t kCountOffset = 20;
  constexpr size_t kTableOffset = 48;
  constexpr size_t kEntryBytes = 24;
  const auto text_at = [this](size_t field) {
    return cache_.c_str() + std::min<size_t>(word_at(cache_, field), cache_.size());
  };
  const size_t count = std::min<size_t>(word_at(cache_, kCountOffset), cache_.size() / kEntryBytes);
  const std::string wanted(name);
  std::vector<std::string> paths;
  for (size_t i = 0; i < count; ++i) {
    const size_t entry = kTableOffset + i * kEntryBytes;
    if (std::strcmp(text_at(entry + 4), wanted.c_str()) == 0)
      paths.emplace_back(text_at(entry + 8));
  }
  return paths;
}

std::optional<Loader::Found> Loader::open(std::string path) const {
  const auto file = ElfFile::open(path);
  if (!file) return std::nullopt;
  Found found{std::move(path), file->linking()};
  if (machine_ != 0 && found.linking.machine != machine_) return std::nullopt;
  return found;
}

std::optional<Loader::Found> Loader::search(const std::string& name,
                                            std::vector<std::string> before,
                                            const std::vector<std::string>& after) const {
  if (name.find('/') != std::string::npos) return open(name);
  before.insert(before.end(), library_path_.begin(), library_path_.end());
  before.insert(before.end(), after.begin(), after.end());
  for (const std::string& folder : before) {
    if (auto found = open(fmt::format("{}/{}", folder, name))) return found;
  }
  std::vector<std::string> paths = cached_paths(name);
  paths.insert(paths.end(), {"/usr/lib64/" + name, "/usr/lib/" + name});
  for (std::string& path : paths) {
    if (auto found = open(std::move(path))) return found;
  }
  return std::nullopt;
}

std::optional<std::string> Loader::find(const std::string& name,
                                        std::vector<std::string> first_folders) const {
  first_folders.insert(first_folders.end(), program_rpath_.begin(), program_rpath_.end());
  const auto found = search(name, std::move(first_folders), {});
  return found ? std::optional(found->path) : std::nullopt;
}

void Loader::load(const std::string& path) {
  struct Pending {
    Found file;
    std::vector<std::string> inherited_rpath;
  };
  const auto first = open(path);
  if (!first) return;
  for (std::deque<Pending> queue = {{*first, program_rpath_}}; !queue.empty(); queue.pop_front()) {
    const Pending& next = queue.front();
    const ElfFile::Linking& linking = next.file.linking;
    const auto runpath = search_folders(linking.runpath, next.file.path);
    auto rpath = search_folders(runpath.empty() ? linking.rpath : "", next.file.path);
    if (machine_ == 0) {
      machine_ = linking.machine;
      program_rpath_ = rpath;
    }
    rpath.insert(rpath.end(), next.inherited_rpath.begin(), next.inherited_rpath.end());
    for (const std::string& name : linking.needed) {
      if (paths_.size() >= kMaxLibraries) return;
      if (paths_.contains(base_name(name))) continue;
      const auto found =
          search(name, runpath.empty() ? rpath : std::vector<std::string>{}, runpath);
      paths_[base_name(name)] = found ? found->path : "";
      if (found) queue.push_back({*found, rpath});
    }
  }
}

std::optional<std::string> Loader::loaded(std::string_view prefix) const {
  for (const auto& [name, path] : paths_) {
    if (name.starts_with(prefix) && !path.empty()) return path;
  }
  return std::nullopt;
}

}  // namespace ibguard::mpi
