#pragma once

#include <CLI/CLI.hpp>
#include <exception>
#include <functional>
#include <iostream>
#include <string>

namespace glinda::apps {

/// Runs the subcommand that `define` gives a callback. Returns 0, 2 for wrong usage, or 1 for any other
/// fault, which is reported in one line. A callback may throw CLI::RuntimeError to choose its own status.
inline int run_command_line(int argc, char** argv, const std::string& name, const std::string& description,
                            const std::function<void(CLI::App&)>& define) {
  try {
    CLI::App app(description, name);
    app.set_version_flag("--version", name + " " GLINDA_VERSION);
    app.require_subcommand(1);
    app.failure_message([&name](const CLI::App*, const CLI::Error& error) {
      return name + ": " + error.what() + " (see --help)\n";
    });
    define(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::RuntimeError& error) {
      return error.get_exit_code();
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace glinda::apps
