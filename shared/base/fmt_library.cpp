// fmt, compiled once. Distributions ship no static library of it, and compiling it into every
// source doubles the build's time.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
