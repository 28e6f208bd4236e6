#include "workshop.hpp"

#include <troupe/chunks.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace bench {

namespace {

void run(const std::string& line) {
  if (std::system(line.c_str()) != 0) {
    throw std::runtime_error{"this command failed: " + line};
  }
}

} // namespace

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    word += c == '\'' ? std::string{"'\\''"} : std::string{c};
  }
  return word + '\'';
}

workshop::workshop() : folder_{std::filesystem::temp_directory_path() / "troupe-brc-XXXXXX"} {
  if (mkdtemp(folder_.data()) == nullptr) {
    throw std::system_error{errno, std::generic_category(), folder_};
  }
}

workshop::~workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string workshop::troupe() {
  return shell_word(TROUPE_COMMAND);
}

std::string workshop::generate(std::int64_t rows, const std::string& stations) {
  auto path = folder_ + "/clean.txt";
  run(fmt::format("{} gen brc --quiet --rows {} --stations {} -o {} && sync {}", troupe(), rows,
                  shell_word(stations), shell_word(path), shell_word(path)));
  return path;
}

std::string workshop::rewrite(std::string_view header, const rewriter& row) {
  // In pieces of the size that `troupe gen` writes, so that both files are cached alike.
  constexpr std::size_t piece = std::size_t{2} << 20;
  auto path = folder_ + "/rewritten.txt";
  std::ofstream file{path, std::ios::binary};
  file.exceptions(std::ios::failbit | std::ios::badbit);
  std::string text{header};
  for (std::string_view rest : troupe::chunks{folder_ + "/clean.txt"}) {
    while (!rest.empty()) {
      const auto line = rest.substr(0, rest.find('\n'));
      const auto semicolon = line.rfind(';');
      row(text, line.substr(0, semicolon), line.substr(semicolon + 1));
      rest.remove_prefix(line.size() + 1);
    }
    if (text.size() >= piece) {
      file.write(text.data(), piece);
      text.erase(0, piece);
    }
  }
  file << text << std::flush;
  run("sync " + shell_word(path));
  return path;
}

std::string workshop::write(const std::string& name, std::string_view text) {
  auto path = folder_ + '/' + name;
  std::ofstream{path} << text;
  return path;
}

contender workshop::command(const std::string& name, const std::string& line) {
  const auto output = folder_ + '/' + name + ".out";
  return {name, [output, line] {
            std::filesystem::remove(output);
            const double taken = seconds([&] { run(line + " >" + shell_word(output)); });
            // A peer may leave children behind to unmap its file.
            std::this_thread::sleep_for(std::chrono::milliseconds{30});
            return taken;
          }};
}

std::string workshop::output_of(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream{folder_ + '/' + name + ".out"}.rdbuf();
  return text.str();
}

} // namespace bench
