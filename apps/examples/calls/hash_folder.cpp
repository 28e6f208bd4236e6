// Hashes every file under a folder. Each worker has one buffer, and Ctrl-C stops them all.

#include <troupe/troupe.hpp>

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>

namespace {

namespace fs = std::filesystem;

std::vector<char> make_buffer() {
  return std::vector<char>(1 << 20);
}

/// The file's 64-bit FNV-1a hash. The token lets go of a large file half-way.
std::uint64_t hash_file(std::vector<char>& buffer, const fs::path& path,
                        const std::stop_token& stop) {
  std::ifstream file{path, std::ios::binary};
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  while (file && !stop.stop_requested()) {
    file.read(buffer.data(), std::ssize(buffer));
    for (const char byte : std::string_view{buffer.data(), buffer.data() + file.gcount()}) {
      hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01b3;
    }
  }
  if (!file && !file.eof()) {
    throw std::runtime_error{"cannot read " + path.string()};
  }
  return hash;
}

} // namespace

int main(int argc, char** argv) try {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator{argc > 1 ? argv[1] : "."}) {
    if (entry.is_regular_file()) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  const std::vector<std::uint64_t> hashes = troupe::map(
      files, troupe::per_worker(make_buffer, hash_file), {.stop = troupe::on_interrupt()});
  for (std::size_t at = 0; at < files.size(); ++at) {
    std::cout << std::hex << std::setfill('0') << std::setw(16) << hashes[at] << "  " << files[at]
              << '\n';
  }
} catch (const troupe::cancelled&) {
  return 130;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
