#include "glinda/mpi/runtime/channel.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "glinda/mpi/rank_error.hpp"

namespace glinda::detail {
namespace {

/// The message of the exception that is being handled.
std::string current_cause() {
  try {
    throw;
  } catch (const std::exception& error) {
    constexpr std::string_view prefix = "glinda: ";
    const std::string_view cause = error.what();
    return std::string(cause.substr(cause.starts_with(prefix) ? prefix.size() : 0));
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

}  // namespace

/// The part of a channel that lives on until the other ranks have closed theirs.
struct Channel::Link {
  /// What an agreement takes the maximum of. A rank counts from the last, so that the lowest wins and 0 is
  /// none.
  struct Vote {
    std::int64_t left = 0;
    std::int64_t failed = 0;
    std::int64_t call = 0;
    std::int64_t inverted_call = 0;
    std::int64_t nanoseconds = 0;
    std::int64_t negated_nanoseconds = 0;
  };

  MPI_Comm communicator = MPI_COMM_NULL;
  std::int64_t rank_from_last = 0;
  Vote vote;
  MPI_Request request = MPI_REQUEST_NULL;
  /// Set once a rank has left, after which there are no more agreements.
  std::optional<int> left;

  /// Never blocking, because a blocking collective would not match that of a rank which leaves.
  void cast(const Vote& own) {
    vote = own;
    MPI_Iallreduce(MPI_IN_PLACE, &vote, sizeof(Vote) / sizeof(std::int64_t), MPI_INT64_T, MPI_MAX,
                   communicator, &request);
  }

  void leave() {
    if (left) return;
    left = -1;
    cast({.left = rank_from_last});
  }
};

namespace {

/// All links whose communicators have not been freed.
class Links {
 public:
  static Links& instance() {
    static auto* links = new Links;  // Never destroyed, since MPI may be finalized at exit.
    return *links;
  }

  void add(std::shared_ptr<Channel::Link> link) {
    const std::lock_guard lock(mutex_);
    std::erase_if(links_, [](const std::shared_ptr<Channel::Link>& old) {
      int closed = 0;
      if (old.use_count() == 1) MPI_Test(&old->request, &closed, MPI_STATUS_IGNORE);
      if (closed != 0) MPI_Comm_free(&old->communicator);
      return closed != 0;
    });
    links_.push_back(std::move(link));
  }

 private:
  /// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, while MPI can still be used.
  Links() {
    const auto on_delete = [](MPI_Comm, int, void* links, void*) {
      static_cast<Links*>(links)->close_all();
      return MPI_SUCCESS;
    };
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_free_keyval(&key);
  }

  void close_all() {
    for (const auto& link : links_) link->leave();
    for (const auto& link : links_) {
      MPI_Wait(&link->request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
      MPI_Comm_free(&link->communicator);
    }
    links_.clear();
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<Channel::Link>> links_;
};

void require_running_mpi() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0)
    throw Error("a Distribution was used before MPI_Init or after MPI_Finalize");
}

}  // namespace

Channel::Channel(MPI_Comm communicator) : link_(std::make_shared<Link>()) {
  require_running_mpi();
  int joins_two_groups = 0;
  if (communicator != MPI_COMM_NULL) MPI_Comm_test_inter(communicator, &joins_two_groups);
  if (communicator == MPI_COMM_NULL || joins_two_groups != 0)
    throw Error("a Distribution needs a communicator that is neither null nor an intercommunicator");
  MPI_Comm_dup(communicator, &link_->communicator);
  MPI_Comm_set_errhandler(link_->communicator, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(link_->communicator, &rank_);
  MPI_Comm_size(link_->communicator, &ranks_);
  link_->rank_from_last = ranks_ - rank_;
  Links::instance().add(link_);
}

Channel::~Channel() { link_->leave(); }

MPI_Comm Channel::communicator() const { return link_->communicator; }

Channel::Times Channel::agree(std::string_view call, FunctionRef<void(Note&)> step) {
  const auto has_left = [&] {
    require_running_mpi();
    return mpi::RankError(*link_->left,
                          "the Distribution was destroyed, or MPI finalized, before " + std::string(call));
  };
  if (link_->left) throw has_left();
  Note note;
  std::optional<std::string> cause;
  const int failed_before = failed_agreements_;
  try {
    step(note);
  } catch (const mpi::RankError&) {
    // From an agreement within the step, which all ranks know of already.
    if (failed_agreements_ != failed_before) throw;
    cause = current_cause();
  } catch (...) {
    cause = current_cause();
  }
  if (link_->left) throw has_left();

  const std::hash<std::string_view> hash;
  const auto signature = static_cast<std::int64_t>(hash(call) * 31 + hash(note.details));
  const auto nanoseconds = static_cast<std::int64_t>(1e9 * note.seconds);
  link_->cast({0, cause ? link_->rank_from_last : 0, signature, ~signature, nanoseconds, -nanoseconds});
  MPI_Wait(&link_->request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  const Link::Vote& all = link_->vote;
  if (all.left == 0 && all.failed == 0 && all.call == ~all.inverted_call)
    return {-1e-9 * static_cast<double>(all.negated_nanoseconds),
            1e-9 * static_cast<double>(all.nanoseconds)};

  ++failed_agreements_;
  if (all.left != 0) {
    link_->left = static_cast<int>(ranks_ - all.left);
    throw has_left();
  }
  if (all.failed == 0) {
    throw mpi::RankError(-1, "the ranks made different calls; rank " + std::to_string(rank_) + " is in " +
                                 std::string(call) + note.details);
  }
  const auto culprit = static_cast<int>(ranks_ - all.failed);
  std::array<char, 4096> text{};
  if (cause) ("in " + std::string(call) + ": " + *cause).copy(text.data(), text.size() - 1);
  MPI_Bcast(text.data(), text.size(), MPI_CHAR, culprit, communicator());
  throw mpi::RankError(culprit, text.data());
}

void Channel::reduce(void* value, std::size_t bytes, FunctionRef<void(const void*, void*)> join) const {
  // An MPI operation is a bare function, so the closure reaches it as an attribute of the datatype.
  static const int key = [] {
    int made = MPI_KEYVAL_INVALID;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &made, nullptr);
    return made;
  }();
  const auto call_join = [](void* earlier, void* later, int* count, MPI_Datatype* type) noexcept {
    void* closure = nullptr;
    int found = 0;
    MPI_Type_get_attr(*type, key, static_cast<void*>(&closure), &found);
    if (*count > 0) (*static_cast<decltype(join)*>(closure))(earlier, later);
  };
  const BlockType type(bytes);
  MPI_Type_set_attr(type.get(), key, &join);
  constexpr int commutes = 0;
  MPI_Op operation = MPI_OP_NULL;
  MPI_Op_create(call_join, commutes, &operation);
  MPI_Allreduce(MPI_IN_PLACE, value, 1, type.get(), operation, communicator());
  MPI_Op_free(&operation);
}

BlockType::BlockType(std::size_t bytes) {
  MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type_);
  MPI_Type_commit(&type_);
}

}  // namespace glinda::detail
