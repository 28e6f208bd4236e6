#include <troupe/nodes.hpp>

#include "module.hpp"

#include <troupe/chunk.hpp>
#include <troupe/detail/cluster/recipe.hpp>

#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <span>

namespace troupe {
namespace {

constexpr std::string_view node_flag = "--troupe-node";
constexpr std::int64_t most_local_nodes = 1000;
constexpr int most_node_workers = 100'000;

/// Without it, each child of `local_cluster` would run `main` and start children of its own.
std::atomic<bool> serves_if_node{false};

actors::duration checked(seconds time, const char* name) {
  if (!(time > seconds::zero())) {
    throw std::invalid_argument{std::string{"troupe: a cluster's "} + name + " must be positive"};
  }
  return std::chrono::ceil<actors::duration>(std::min(time, seconds{1e8}));
}

actors::roster_settings settle_cluster(const cluster_options& opts) {
  const auto print = [](const std::string& note) {
    std::fprintf(stderr, "troupe: %s\n", note.c_str());
  };
  return {.build = detail::program_build_id(),
          .key = opts.key,
          .timeout = checked(opts.timeout, "timeout"),
          .heartbeat_timeout = checked(opts.heartbeat_timeout, "heartbeat_timeout"),
          .grace =
              opts.grace == seconds::zero() ? actors::duration{} : checked(opts.grace, "grace"),
          .on_note = opts.on_note ? opts.on_note : print};
}

/// `parent` is the process of `local_cluster`, or 0.
[[noreturn]] void serve_as(const node_options& opts, int parent) {
  const std::int64_t workers = opts.workers.value_or(actors::usable_cpus());
  if (workers < 1 || workers > most_node_workers) {
    throw std::invalid_argument{"a node's workers must be from 1 to 100,000"};
  }
  if (parent != 0) {
    detail::share_all_files();
  } else {
    share_files_under(opts.root);
  }
  actors::serve({.build = detail::program_build_id(),
                 .listen = opts.listen,
                 .parent = parent,
                 .key = opts.key,
                 .workers = workers,
                 .make_runner = detail::kernel_record::cook});
}

int number_from(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw std::invalid_argument{'"' + std::string{text} + "\" is not a whole number"};
  }
  return number;
}

[[noreturn]] void serve_by(std::span<const char* const> arguments) {
  node_options opts;
  int parent = 0;
  for (std::size_t at = 0; at < arguments.size(); at += 2) {
    const std::string_view flag = at + 1 < arguments.size() ? arguments[at] : "";
    const char* const value = arguments[std::min(at + 1, arguments.size() - 1)];
    if (flag == node_flag) {
      opts.listen = value;
    } else if (flag == "--key") {
      opts.key = value;
    } else if (flag == "--root") {
      opts.root = value;
    } else if (flag == "-j" || flag == "--workers") {
      opts.workers = number_from(value);
    } else if (flag == "--troupe-parent") {
      parent = number_from(value);
    } else {
      throw std::invalid_argument{
          "usage: --troupe-node HOST:PORT [--key FILE] [--root DIR] [-j N]"};
    }
  }
  serve_as(opts, parent);
}

} // namespace

cluster connect(const std::vector<std::string>& addresses, const cluster_options& opts) {
  if (addresses.empty()) {
    throw std::invalid_argument{"troupe: connect needs the address of at least one node"};
  }
  return cluster{actors::nodes::connect(addresses, settle_cluster(opts))};
}

cluster local_cluster(std::int64_t count, const cluster_options& opts) {
  if (count < 1 || count > most_local_nodes) {
    throw std::invalid_argument{"troupe: a local cluster has from 1 to 1,000 nodes"};
  }
  if (!serves_if_node) {
    throw std::logic_error{"troupe: local_cluster needs main to call serve_if_node first"};
  }
  const std::int64_t workers = (actors::usable_cpus() + count - 1) / count;
  return cluster{actors::nodes::spawn(count,
                                      {std::string{node_flag}, "127.0.0.1:0", "--troupe-parent",
                                       std::to_string(getpid()), "--key", opts.key.string(), "-j",
                                       std::to_string(workers)},
                                      settle_cluster(opts))};
}

void serve_if_node(int argc, const char* const* argv) {
  serves_if_node = true;
  if (argc < 2 || argv[1] != node_flag) {
    return;
  }
  try {
    serve_by({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "troupe: %s\n", error.what());
    std::exit(dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1);
  }
}

void serve(const node_options& opts) {
  serve_as(opts, 0);
}

std::filesystem::path make_key(const std::filesystem::path& file) {
  return actors::make_key(file);
}

} // namespace troupe
