#include "store/database.hpp"

#include <sqlite3.h>

#include <array>
#include <map>
#include <mutex>

namespace ibguard::store {
namespace {

constexpr auto kMigrations = std::to_array<const char*>({
#include "migrations.inc"
});
constexpr int kBusyTimeoutMs = 10'000;

void bind_value(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value.held)) {
    sqlite3_bind_int64(statement, index, *integer);
  } else if (const auto* real = std::get_if<double>(&value.held)) {
    sqlite3_bind_double(statement, index, *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value.held)) {
    sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                        SQLITE_STATIC, SQLITE_UTF8);
  } else {
    sqlite3_bind_null(statement, index);
  }
}

}  // namespace

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}
std::int64_t Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }
double Row::real(int column) const { return sqlite3_column_double(statement_, column); }
std::string_view Row::text(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {text, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

struct Database::Connection {
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  std::string path;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements;
  std::recursive_mutex mutex;

  tl::unexpected<Error> failure() const {
    return fail("{}: {}", path, sqlite3_errmsg(handle.get()));
  }

  Result<sqlite3_stmt*> prepare(std::string_view sql) {
    if (const auto kept = statements.find(sql); kept != statements.end()) return kept->second.get();
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(handle.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                           nullptr) != SQLITE_OK) {
      return failure();
    }
    statements.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }
};

Database::Database(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Result<Database> Database::open(const std::string& path) {
  auto connection = std::make_unique<Connection>();
  connection->path = path;
  sqlite3* handle = nullptr;
  const int opened =
      sqlite3_open_v2(path.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection->handle.reset(handle);
  if (opened != SQLITE_OK) return connection->failure();
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);

  Database database(std::move(connection));
  IBGUARD_TRY(database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"));
  IBGUARD_TRY(database.transaction([&database] { return database.migrate(); }));
  return database;
}

Status Database::migrate() {
  size_t version = 0;
  IBGUARD_TRY(query("PRAGMA user_version", {},
                    [&version](const Row& row) { version = static_cast<size_t>(row.integer(0)); }));
  if (version > kMigrations.size()) {
    return fail("{} has schema version {}, but this release knows only up to {}; upgrade ibguard",
                connection_->path, version, kMigrations.size());
  }
  for (; version < kMigrations.size(); ++version) {
    IBGUARD_TRY(run_script(
        fmt::format("{}; PRAGMA user_version = {}", kMigrations.at(version), version + 1)));
  }
  return {};
}

Status Database::run_script(const std::string& sql) {
  if (sqlite3_exec(connection_->handle.get(), sql.c_str(), nullptr, nullptr, nullptr) !=
      SQLITE_OK) {
    return connection_->failure();
  }
  return {};
}

Status Database::query(std::string_view sql, Values values,
                       const std::function<void(const Row&)>& on_row) {
  const std::scoped_lock alone(connection_->mutex);
  sqlite3_stmt* statement = IBGUARD_TRY(connection_->prepare(sql));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> reset(statement, sqlite3_reset);
  if (sqlite3_bind_parameter_count(statement) != static_cast<int>(values.size())) {
    return fail("{} values do not fit: {}", values.size(), sql);
  }
  int index = 0;
  for (const Value& value : values) bind_value(statement, ++index, value);
  int stepped = 0;
  while ((stepped = sqlite3_step(statement)) == SQLITE_ROW) on_row(Row(statement));
  if (stepped != SQLITE_DONE) return connection_->failure();
  return {};
}

Result<std::int64_t> Database::execute(std::string_view sql, Values values) {
  const std::scoped_lock alone(connection_->mutex);
  IBGUARD_TRY(query(sql, values, [](const Row&) {}));
  return sqlite3_changes(connection_->handle.get());
}

Status Database::transaction(const std::function<Status()>& work) {
  const std::scoped_lock alone(connection_->mutex);
  IBGUARD_TRY(run_script("BEGIN IMMEDIATE"));
  Status status;
  try {
    status = work().and_then([this] { return run_script("COMMIT"); });
  } catch (const std::exception& error) {
    status = fail("{}: {}", connection_->path, error.what());
  }
  if (!status) run_script("ROLLBACK");
  return status;
}

}  // namespace ibguard::store
