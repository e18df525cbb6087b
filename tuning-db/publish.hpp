#pragma once

#include <filesystem>
#include <string_view>

namespace glinda::db {

/// Replaces the file by write, fsync and rename, which needs no lock and is atomic on NFS and Lustre too.
/// Readers see the old file or the new one, whole. Throws std::system_error and leaves the old file as it
/// was.
void publish(const std::filesystem::path& file, std::string_view contents);

/// True for what a process that was killed in publish() leaves behind.
inline bool is_draft(const std::filesystem::path& file) {
  return file.filename().string().starts_with(".draft-");
}

}  // namespace glinda::db
