// Stands in for a program under Pin: a child process that writes to Ariel's tunnel. It makes as
// many lines durable as its first argument says. A second makes it end badly.
#include <csignal>
#include <cstdlib>
#include <string>

// clang-format off
#include <ariel_shmem.h>
#include <sst/core/interprocess/shmchild.h>
// clang-format on

int main(int argc, char** argv) {
  using namespace SST::ArielComponent;
  const char* name = std::getenv("METASIM_SST_SHMEM");
  if (argc < 2 || name == nullptr) return 2;
  alarm(100);  // In case a failing test leaves it behind.
  SST::Core::Interprocess::SHMChild<ArielTunnel> shared(name);
  const auto send = [&](ArielShmemCmd_t kind, ArielCommand command = {}) {
    command.command = kind;
    shared.getTunnel()->writeMessage(0, command);
  };
  for (uint64_t line = 0; line < std::stoull(argv[1]); ++line) {
    ArielCommand store{};
    store.inst.addr = line * 64;
    store.inst.size = 8;
    store.inst.payload[0] = 1;
    send(ARIEL_START_INSTRUCTION);
    send(ARIEL_PERFORM_WRITE, store);
    send(ARIEL_END_INSTRUCTION);
    ArielCommand flush{};
    flush.flushline.vaddr = line * 64;
    send(ARIEL_FLUSHLINE_INSTRUCTION, flush);
    send(ARIEL_FENCE_INSTRUCTION);
  }
  // Ariel takes a child that is gone before its first look for one that failed to start.
  while (shared.getTunnel()->getCycles() == 0) usleep(1000);
  const std::string ending = argc > 2 ? argv[2] : "";
  if (ending == "killed") {
    send(ARIEL_START_INSTRUCTION);  // Ariel blocks until the instruction's end.
    std::raise(SIGKILL);
  }
  if (ending != "silent") send(ARIEL_PERFORM_EXIT);
  return ending == "failing" ? 3 : 0;
}
