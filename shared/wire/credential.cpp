#include "wire/credential.hpp"

#include <munge.h>

#include <cstdlib>
#include <memory>

namespace ibguard::wire {
namespace {

using MungeContext = std::unique_ptr<munge_ctx, decltype(&munge_ctx_destroy)>;
using MungeBuffer = std::unique_ptr<void, decltype(&std::free)>;

MungeContext make_context(const Trust& trust) {
  MungeContext context(munge_ctx_create(), munge_ctx_destroy);
  if (!trust.munge_socket.empty()) {
    munge_ctx_set(context.get(), MUNGE_OPT_SOCKET, trust.munge_socket.c_str());
  }
  return context;
}

tl::unexpected<Error> munge_failure(const MungeContext& context, munge_err_t error) {
  const char* detail = munge_ctx_strerror(context.get());
  return fail("munge: {}", detail != nullptr ? detail : munge_strerror(error));
}

}  // namespace

Result<std::string> seal(const Trust& trust, std::string_view payload) {
  const MungeContext context = make_context(trust);
  char* credential = nullptr;
  const munge_err_t error =
      munge_encode(&credential, context.get(), payload.data(), static_cast<int>(payload.size()));
  const MungeBuffer owner(credential, std::free);
  if (error != EMUNGE_SUCCESS) return munge_failure(context, error);
  return credential;
}

Result<Authenticated> unseal(const Trust& trust, const std::string& credential) {
  const MungeContext context = make_context(trust);
  void* payload = nullptr;
  int length = 0;
  uid_t uid = 0;
  const munge_err_t error =
      munge_decode(credential.c_str(), context.get(), &payload, &length, &uid, nullptr);
  const MungeBuffer owner(payload, std::free);
  if (error != EMUNGE_SUCCESS) return munge_failure(context, error);
  if (payload == nullptr) return Authenticated{uid, {}};
  return Authenticated{uid, {static_cast<const char*>(payload), static_cast<size_t>(length)}};
}

}  // namespace ibguard::wire
