#include "hosts/plugins.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "hosts/declarations.h"
#include "kernel/text.h"

namespace secnvm {
namespace {

namespace fs = std::filesystem;

// secnvm_add_plugin() leaves it in each plug-in, followed by a digest of the headers.
constexpr std::string_view stamp = "secnvm plug-in for headers ";
constexpr std::string_view headers = SECNVM_HEADERS;
constexpr uintmax_t most_bytes = uintmax_t{1} << 28U;

std::vector<fs::path> loaded;
std::string being_loaded;

[[noreturn]] void refuse_plugin() {
  std::string reason = "it threw something that is no exception";
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    reason = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
  std::replace(being_loaded.begin(), being_loaded.end(), '\n', '?');
  std::fflush(nullptr);
  std::fprintf(stderr, "secnvm: the plug-in '%s' cannot be loaded: %s\n", being_loaded.c_str(),
               reason.c_str());
  std::_Exit(2);
}

// Reads the file as bytes, since loading it would already run its code.
void check_stamp(const fs::path& file) {
  if (!fs::is_regular_file(file)) throw InputError("it is not a file");
  if (fs::file_size(file) > most_bytes) throw InputError("it is larger than 256 MiB");
  std::ifstream input(file, std::ios::binary);
  std::string bytes(fs::file_size(file), '\0');
  if (!input.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw InputError("it cannot be read");
  }
  const size_t at = bytes.find(stamp);
  if (at == std::string::npos) {
    throw InputError("it is not a library that CMake's secnvm_add_plugin() built");
  }
  if (bytes.compare(at + stamp.size(), headers.size(), headers) != 0) {
    throw InputError("it was built against the headers of another secnvm, so build it again");
  }
}

// Each library that includes an axis has a copy of it, and all must use the first. GCC's code
// always does. Clang's does only if it can see the first, and Python hides its modules' symbols.
void publish_declarations() {
  Dl_info owner{};
  if (dladdr(&machine_section, &owner) != 0) {
    dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  }
}

// Users' text is put in lower case before it is looked up, and stands between = and commas.
void check_name(const std::string& name) {
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") != std::string::npos) {
    throw InputError("the name " + in_quotes(name) +
                     " may have only lower-case letters, digits and any of ._-");
  }
}

void check_declarations() {
  for (const auto& [key, parameter] : declared_parameters()) {
    check_name(key);
    static_cast<void>(parameter->canonical({}));
    if (const auto* choice = dynamic_cast<const Choice*>(parameter)) {
      for (const auto& [name, help] : choice->options()) check_name(name);
    }
  }
  for (const auto& [name, value] : Statistics().summary()) check_name(name);
}

}  // namespace

// An exception from a library's initializers cannot be caught everywhere, but it always ends here,
// in the handler.
// NOLINTNEXTLINE(bugprone-exception-escape)
void load_plugin(const std::string& path) noexcept {
  being_loaded = path;
  const std::terminate_handler outer = std::set_terminate(refuse_plugin);
  std::error_code error;
  const fs::path file = fs::canonical(path, error);
  try {
    if (error) throw InputError(error.message());
    if (std::find(loaded.begin(), loaded.end(), file) == loaded.end()) {
      check_stamp(file);
      publish_declarations();
      if (dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) throw InputError(dlerror());
      check_declarations();
      loaded.push_back(file);
    }
  } catch (...) {
    refuse_plugin();
  }
  std::set_terminate(outer);
}

void load_plugins_of_environment() {
  const char* list = std::getenv("SECNVM_PLUGINS");
  std::istringstream paths(list != nullptr ? list : "");
  for (std::string path; std::getline(paths, path, ':');) {
    if (!path.empty()) load_plugin(path);
  }
}

std::vector<std::string> loaded_plugins() {
  std::vector<std::string> names;
  names.reserve(loaded.size());
  for (const fs::path& file : loaded) names.push_back(file.filename());
  return names;
}

}  // namespace secnvm
