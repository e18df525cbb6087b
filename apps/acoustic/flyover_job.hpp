#pragma once

#include "apps/acoustic/flyover_command.hpp"
#include "apps/acoustic/profile_reader.hpp"
#include "kernels/flyover/job.hpp"

namespace glinda::acoustic {

/// Reads the files, fills in the defaults and checks the limits. Throws std::runtime_error, naming the cause.
flyover::Job make_job(const FlyoverOptions& options, Notes& notes);

}  // namespace glinda::acoustic
