#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"

struct Elf;

namespace ibguard::mpi {

// A program or shared library, mapped and never run. Views last as long as the object.
class ElfFile {
 public:
  // Nothing for a script, or for anything else that is not ELF.
  static std::optional<ElfFile> open(const std::string& path);

  struct Linking {
    int machine = 0;
    std::vector<std::string> needed;
    std::string rpath;
    std::string runpath;
  };
  Linking linking() const;

  // The exported variables whose names start with `prefix`.
  std::vector<std::string_view> symbols(std::string_view prefix) const;

  // The value of an exported variable, and of one that is a `const char NAME[]`. Empty if none.
  std::string_view bytes_at(std::string_view symbol) const;
  std::string_view text_at(std::string_view symbol) const;

  // The section of constants, and the strings in it that start with `prefix`.
  std::string_view constants() const;
  std::vector<std::string_view> constant_strings(std::string_view prefix) const;

 private:
  struct Closer {
    void operator()(Elf* elf) const;
  };
  os::Fd file_;
  std::unique_ptr<Elf, Closer> elf_;
};

}  // namespace ibguard::mpi
