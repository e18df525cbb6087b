#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "tuning-db/record.hpp"

namespace glinda::db {

/// The version of the JSON that encode() writes. docs/database.md describes it.
inline constexpr int format_version = 1;

class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A record from a later release, which this one must neither use nor overwrite.
class NewerFormat : public BadRecord {
 public:
  using BadRecord::BadRecord;
};

/// A file that may be a good record, but cannot be opened.
class Unreadable : public BadRecord {
 public:
  using BadRecord::BadRecord;
};

std::string encode(const Record& record);

/// Throws BadRecord, naming the cause, unless `text` is a whole and valid record.
Record decode(std::string_view text);

/// 16 hexadecimal digits that stand for the key, in every release and on every machine.
std::string digest(const Key& key);

}  // namespace glinda::db
