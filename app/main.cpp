#include <csignal>
#include <cstdio>

#include "app/arguments.hpp"
#include "parallel/environment.hpp"
#include "parallel/huge_pages.hpp"
#include "parallel/store/file.hpp"

int main(int argc, char** argv) {
  using namespace kaname;
  // A file past its size limit is then a write that fails with a message, like one on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  store::forgo_shutdown();
  parallel::allow_huge_pages();
  return parallel::Environment::run([&](const parallel::Environment& environment) {
    environment.check_launcher();
    const auto world = parallel::Communicator::world();
    if (const auto command = app::parse_arguments(argc, argv)) command->run(world);
    world.on_root([] {
      if (std::ferror(stdout) != 0) throw OutputError("standard output cannot be written. Is its disk full?");
    });
  });
}
