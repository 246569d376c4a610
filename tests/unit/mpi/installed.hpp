#pragma once

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "os/process.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::test {

// A prefix laid out as Open MPI 5's, with a program that is linked to it.
class InstalledOpenMpi : public TemporaryDirectory {
 public:
  explicit InstalledOpenMpi(const std::string& init_body = "") {
    compile("lib/libucs.so.0", R"(const char* file = "../etc/ucx/ucx.conf";)", {"-shared"});
    compile("lib/libmpi.so.40",
            "#include <stdlib.h>\n#include <unistd.h>\n"
            "const char ompi_version_string[] = \"5.0.8\";"
            "int mca_pml_ucx_component, mca_pml_ob1_component, mca_btl_self_component, "
            "mca_btl_tcp_component;"
            "int MPI_Init(void) {" +
                init_body + " return 0; }",
            {"-shared", "-l:libucs.so.0", "-Wl,-rpath,$ORIGIN"});
    compile("bin/solver", "int main(void) { return 0; }",
            {"-l:libmpi.so.40", "-Wl,-rpath,$ORIGIN/../lib"});
    write("lib/ucx/libuct_ib.so.0", "");
    write("etc/openmpi-mca-params.conf", "");
  }

  std::string script(std::string_view name, std::string_view text) const {
    std::string file = write(name, text);
    ::chmod(file.c_str(), 0755);
    return file;
  }

  std::map<std::string, std::string> environment(
      std::map<std::string, std::string> more = {}) const {
    more.insert({{"HOME", *this / "home"}, {"PATH", *this / "bin:/usr/bin"}});
    return more;
  }

 private:
  void compile(const std::string& name, const std::string& source,
               const std::vector<std::string>& flags) const {
    std::vector<std::string> command = {"cc",
                                        "-fPIC",
                                        "-xc",
                                        "-",
                                        "-o",
                                        write(name, ""),
                                        "-L" + *this / "lib",
                                        "-Wl,--no-as-needed"};
    command.insert(command.end(), flags.begin(), flags.end());
    const auto finished = os::run({command, std::nullopt, source}, Deadline::in(120s));
    ASSERT_TRUE(finished && finished->exit_status == 0) << (finished ? finished->errors : "");
  }
};

}  // namespace ibguard::test
