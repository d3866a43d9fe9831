// The switch behind `hb.specialize`. It takes no tensor, so Python calls it through ctypes.

#include "calls.hpp"

#if defined(HIPBLIT_GPU)
namespace {

/// Never destroyed, since a captured graph may use its kernels until the process ends.
const hipblit::specializer& the_specializer() {
  static const auto* const made = new hipblit::specializer;
  return *made;
}

}  // namespace

extern "C" void hipblit_specialize(bool is_on) {
  hipblit_torch::specializer_in_use = is_on ? &the_specializer() : nullptr;
}

/// Returns how many kernels it has.
extern "C" int hipblit_specializer_state(char* problem, std::size_t room) {
  std::snprintf(problem, room, "%s", the_specializer().last_problem().message());
  return the_specializer().compiled();
}
#endif
