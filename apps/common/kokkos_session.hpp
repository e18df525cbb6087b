#pragma once

namespace glinda::apps {

/// Keeps Kokkos initialised. A command makes one only after it has checked its input, so that help and errors
/// are quick and need no GPU.
class KokkosSession {
 public:
  KokkosSession();
  KokkosSession(const KokkosSession&) = delete;
  KokkosSession& operator=(const KokkosSession&) = delete;
  ~KokkosSession();
};

}  // namespace glinda::apps
