#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace glinda::fuzz {

/// Reads `bytes` and checks what it promises of its result.
using Parser = void (*)(std::string_view bytes);

/// By the names of their folders of seeds.
extern const std::map<std::string, Parser> parsers;

/// Why the parser refused the bytes, if it did. Throws if it broke a promise, or needed more than one line
/// to refuse them.
std::optional<std::string> refusal(Parser parser, std::string_view bytes);

}  // namespace glinda::fuzz
