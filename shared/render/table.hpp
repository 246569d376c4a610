#pragma once

#include <string>
#include <vector>

namespace ibguard::render {

// Rows of cells, in aligned columns. Cells are made printable.
std::string table(const std::vector<std::vector<std::string>>& rows);

}  // namespace ibguard::render
