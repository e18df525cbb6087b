#include "tuning-db/publish.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <string>
#include <system_error>

namespace glinda::db {

void publish(const std::filesystem::path& file, std::string_view contents) {
  // Process ids repeat across a cluster's nodes, so the name is random. mkstemp would ignore the umask.
  std::random_device random;
  const std::filesystem::path draft =
      file.parent_path() / (".draft-" + std::to_string(random()) + "-" + std::to_string(random()));
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(draft.c_str(), "wxe"), std::fclose);
  struct stat old {};
  if (stream && stat(file.c_str(), &old) == 0) fchmod(fileno(stream.get()), old.st_mode & ACCESSPERMS);
  if (stream && std::fwrite(contents.data(), 1, contents.size(), stream.get()) == contents.size() &&
      std::fflush(stream.get()) == 0 && fsync(fileno(stream.get())) == 0 &&
      std::rename(draft.c_str(), file.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  if (stream) unlink(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
}

}  // namespace glinda::db
