#pragma once

#include <stdexcept>
#include <string>

namespace glinda {

/// Thrown for a wrong setting, a wrong data declaration or a device fault.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : std::runtime_error("glinda: " + cause) {}
};

}  // namespace glinda
