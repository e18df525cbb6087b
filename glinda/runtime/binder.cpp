#include "glinda/detail/declaration.hpp"

namespace glinda::detail {
namespace {

thread_local Binder* active_binder = nullptr;

}  // namespace

Binder* Binder::active() { return active_binder; }

Binder::Activation::Activation(Binder* binder) { active_binder = binder; }

Binder::Activation::~Activation() { active_binder = nullptr; }

}  // namespace glinda::detail
