#pragma once

namespace hipblit::detail {

/// The friend of public types, through which the library reaches what is not for users.
struct internal {
  template <class T, class... Arguments>
  static T make(const Arguments&... arguments) {
    return T(arguments...);
  }

  template <class List>
  static const auto& items(const List& list) {
    return list.items_;
  }

  template <class Conversion, class... Arguments>
  static auto describe(const Conversion& how, Arguments&... arguments) {
    return how.describe(arguments...);
  }
};

}  // namespace hipblit::detail
