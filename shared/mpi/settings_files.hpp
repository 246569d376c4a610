#pragma once

#include <string>
#include <string_view>
#include <vector>

// Each library's settings file, read as that library reads it, slips and all.
namespace ibguard::mpi {

struct Assignment {
  std::string name;
  std::string value;
  int line = 0;
  bool conditional = false;  // in a section of ucx.conf that holds only on some CPUs or products

  bool operator==(const Assignment&) const = default;
};

std::vector<Assignment> parse_mca_file(std::string_view text);
std::vector<Assignment> parse_ucx_file(std::string_view text);
std::vector<Assignment> parse_nccl_file(std::string_view text);

}  // namespace ibguard::mpi
