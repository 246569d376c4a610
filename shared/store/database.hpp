#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/result.hpp"

struct sqlite3_stmt;

namespace ibguard::store {

// A statement's parameter. Text is not copied.
struct Value {
  Value(std::nullopt_t /*null*/) {}
  Value(std::integral auto number) : held(static_cast<std::int64_t>(number)) {}
  Value(double number) : held(number) {}
  Value(std::string_view text) : held(text) {}
  Value(const std::string& text) : held(std::string_view(text)) {}
  Value(const char* text) : held(std::string_view(text)) {}

  std::variant<std::monostate, std::int64_t, double, std::string_view> held;
};
using Values = std::initializer_list<Value>;

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string_view text(int column) const;  // valid until the next row

 private:
  sqlite3_stmt* statement_;
};

// One connection, which threads may share: each call, and each whole transaction, runs alone.
// Open another for reads that must not wait.
class Database {
 public:
  // Creates the file or brings it to this release's schema. Refuses a newer release's file.
  static Result<Database> open(const std::string& path);
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  // Both keep the prepared statement, so `sql` must not be built from data.
  Status query(std::string_view sql, Values values, const std::function<void(const Row&)>& on_row);
  Result<std::int64_t> execute(std::string_view sql, Values values = {});  // rows changed

  // On disk when it returns; undone if `work` fails or throws.
  Status transaction(const std::function<Status()>& work);

 private:
  struct Connection;
  explicit Database(std::unique_ptr<Connection> connection);
  Status run_script(const std::string& sql);
  Status migrate();
  std::unique_ptr<Connection> connection_;
};

}  // namespace ibguard::store
