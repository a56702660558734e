#include "kernel/warm_state.h"

#include <cerrno>
#include <fstream>

#include "kernel/text.h"

namespace secnvm {

void StateFile::transfer(bool loading, const std::function<void(Archive&)>& fields) const {
  errno = 0;
  try {
    std::fstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path_, std::ios::binary | (loading ? std::ios::in : std::ios::out));
    Archive archive(*file.rdbuf(), loading);
    fields(archive);
    file.close();
  } catch (const std::ios_base::failure&) {
    throw InputError("the warm state " + in_quotes(path_) + " cannot be " +
                     (loading ? "read: " : "written: ") +
                     (errno != 0 ? std::strerror(errno) : "it ends early"));
  }
}

}  // namespace secnvm
