#include "base/text.hpp"
#include "records_bench.hpp"

int main(int argc, char** argv) {
  using namespace ibguard;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const int count = words.size() > 1 ? parse_number<int>(words[1]).value_or(0) : 0;
  Status status = fail("usage: records_bench job-end NODES | generate RUNS DATABASE");
  if (count > 1 && words.size() == 2 && words[0] == "job-end") status = bench::time_job_end(count);
  if (count > 0 && words.size() == 3 && words[0] == "generate")
    status = bench::generate_runs(words[2], count);
  if (!status) fmt::print(stderr, "{}\n", status.error().message);
  return status ? 0 : 1;
}
