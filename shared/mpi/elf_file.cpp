#include "mpi/elf_file.hpp"

#include <gelf.h>
#include <sys/stat.h>

#include "base/text.hpp"

namespace ibguard::mpi {
namespace {

struct Section {
  GElf_Shdr header{};
  Elf_Data* data = nullptr;

  int entries() const {
    return data && header.sh_entsize ? static_cast<int>(data->d_size / header.sh_entsize) : 0;
  }
  std::string_view bytes() const {
    if (data == nullptr || data->d_buf == nullptr) return {};
    return {static_cast<const char*>(data->d_buf), data->d_size};
  }
};

Section load_section(Elf_Scn* section) {
  Section loaded;
  if (section && gelf_getshdr(section, &loaded.header)) loaded.data = elf_getdata(section, nullptr);
  return loaded;
}

std::string_view string_in(Elf* elf, size_t table, size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

Section section_named(Elf* elf, std::string_view name) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return {};
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) && string_in(elf, names, header.sh_name) == name) {
      return load_section(section);
    }
  }
  return {};
}

template <class Visit>
void for_each_variable(Elf* elf, const Visit& visit) {
  const Section table = section_named(elf, ".dynsym");
  for (int i = 0; i < table.entries(); ++i) {
    GElf_Sym symbol;
    if (gelf_getsym(table.data, i, &symbol) && symbol.st_shndx != SHN_UNDEF &&
        GELF_ST_TYPE(symbol.st_info) == STT_OBJECT) {
      visit(string_in(elf, table.header.sh_link, symbol.st_name), symbol);
    }
  }
}

}  // namespace

void ElfFile::Closer::operator()(Elf* elf) const { elf_end(elf); }

std::optional<ElfFile> ElfFile::open(const std::string& path) {
  elf_version(EV_CURRENT);
  auto file = os::open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  struct stat status {};
  if (!file || ::fstat(file->get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  ElfFile opened;
  opened.file_ = std::move(*file);
  opened.elf_.reset(elf_begin(opened.file_.get(), ELF_C_READ_MMAP, nullptr));
  if (elf_kind(opened.elf_.get()) != ELF_K_ELF) return std::nullopt;
  return opened;
}

ElfFile::Linking ElfFile::linking() const {
  Linking linking;
  if (GElf_Ehdr header; gelf_getehdr(elf_.get(), &header)) linking.machine = header.e_machine;
  const Section table = section_named(elf_.get(), ".dynamic");
  for (int i = 0; i < table.entries(); ++i) {
    GElf_Dyn entry;
    if (!gelf_getdyn(table.data, i, &entry) || entry.d_tag == DT_NULL) break;
    const auto text = [&] { return string_in(elf_.get(), table.header.sh_link, entry.d_un.d_val); };
    if (entry.d_tag == DT_NEEDED) linking.needed.emplace_back(text());
    if (entry.d_tag == DT_RPATH) linking.rpath = text();
    if (entry.d_tag == DT_RUNPATH) linking.runpath = text();
  }
  return linking;
}

std::vector<std::string_view> ElfFile::symbols(std::string_view prefix) const {
  std::vector<std::string_view> names;
  for_each_variable(elf_.get(), [&](std::string_view name, const GElf_Sym&) {
    if (name.starts_with(prefix)) names.push_back(name);
  });
  return names;
}

std::string_view ElfFile::bytes_at(std::string_view wanted) const {
  std::string_view text;
  for_each_variable(elf_.get(), [&](std::string_view name, const GElf_Sym& symbol) {
    if (name != wanted) return;
    const Section home = load_section(elf_getscn(elf_.get(), symbol.st_shndx));
    const size_t offset = symbol.st_value - home.header.sh_addr;
    if (offset < home.bytes().size()) text = home.bytes().substr(offset, symbol.st_size);
  });
  return text;
}

std::string_view ElfFile::text_at(std::string_view symbol) const {
  const std::string_view bytes = bytes_at(symbol);
  return bytes.substr(0, bytes.find('\0'));
}

std::string_view ElfFile::constants() const { return section_named(elf_.get(), ".rodata").bytes(); }

std::vector<std::string_view> ElfFile::constant_strings(std::string_view prefix) const {
  const std::string_view bytes = constants();
  std::vector<std::string_view> strings;
  for (size_t at = bytes.find(prefix, 1); at != std::string_view::npos;
       at = bytes.find(prefix, at + 1)) {
    if (bytes[at - 1] == '\0') strings.push_back(bytes.substr(at, bytes.find('\0', at) - at));
  }
  return strings;
}

}  // namespace ibguard::mpi
