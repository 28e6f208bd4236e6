// Draws the rows on standard input, `work<TAB>peer<TAB>ratio`, as an SVG bar chart.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

namespace {

struct row {
  std::string work;
  std::string peer;
  double ratio = 1;
};

constexpr double even_x = 640;
constexpr double pixels_a_doubling = 50;
constexpr std::size_t row_height = 18;
constexpr std::size_t top = 50;

double x_of(double ratio) {
  return even_x + pixels_a_doubling * std::log2(std::clamp(ratio, 0.25, 32.0));
}

void draw_text(double x, std::size_t y, std::string_view anchor, std::string_view text) {
  fmt::print(R"(<text x="{:.0f}" y="{}" text-anchor="{}">)", x, y, anchor);
  for (const char each : text) {
    fmt::print("{}", each == '&' ? "&amp;" : each == '<' ? "&lt;" : std::string(1, each));
  }
  fmt::print("</text>\n");
}

void draw_box(double x, std::size_t y, double width, std::size_t height, std::string_view colour) {
  fmt::print(R"(<rect x="{:.0f}" y="{}" width="{:.0f}" height="{}" fill="{}"/>{})", x, y, width,
             height, colour, '\n');
}

} // namespace

int main() {
  std::vector<row> rows;
  for (row next; std::getline(std::cin >> std::ws, next.work, '\t') &&
                 std::getline(std::cin, next.peer, '\t') && std::cin >> next.ratio;) {
    rows.push_back(next);
  }
  const std::size_t height = top + rows.size() * row_height + 10;
  fmt::print(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 {}" )"
             R"(font-family="sans-serif" font-size="12">{})",
             height, '\n');
  draw_box(0, 0, 1100, height, "white");
  draw_text(even_x, 18, "middle", "troupe's speed against the best beside it");
  for (const double mark : {0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0}) {
    draw_text(x_of(mark), top - 8, "middle", fmt::format("{:g}x", mark));
    draw_box(x_of(mark), top, 1, height - top, mark == 1.0 ? "#555" : "#ddd");
  }
  std::size_t y = top;
  for (const row& each : rows) {
    const double x = x_of(each.ratio);
    draw_text(x_of(0.25) - 10, y + 13, "end", each.work);
    draw_box(std::min(x, even_x), y + 3, std::abs(x - even_x), row_height - 6,
             each.ratio >= 1 ? "#2a7ab0" : "#d9822b");
    draw_text(std::max(x, even_x) + 6, y + 13, "start", each.peer);
    y += row_height;
  }
  fmt::print("</svg>\n");
}
