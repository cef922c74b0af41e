// Follows crop rows by pure pursuit, on the bare protocol: one line of JSON in, and one line out.
// It needs only a few numbers, so it searches for them. For more, use a JSON library.
//
//   g++ -O2 -o follower follower.cpp
//   furrow run scenario.jsonc --set 'controller.command=["./follower"]'
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

using Point = std::complex<double>;  // Metres east and north.
constexpr auto NONE = std::string::npos;

// The number under the first such key after a place in the line.
double number(const std::string& line, const std::string& key, size_t from) {
  return std::strtod(line.c_str() + line.find('"' + key + "\":", from) + key.size() + 3, nullptr);
}

int main() {
  std::vector<Point> route;
  double speed = 0, lookahead = 0;
  size_t leg = 0;
  for (std::string line; std::getline(std::cin, line); std::fflush(stdout)) {
    if (size_t at = line.find("\"params\""); at != NONE) {  // At the start, and when a branch changes them.
      speed = number(line, "speedMps", at);
      lookahead = number(line, "lookaheadM", at);
    }
    if (route.empty()) {
      for (size_t at = 0; (at = line.find("\"xM\"", at + 1)) != NONE;) {
        route.emplace_back(number(line, "xM", at), number(line, "yM", at));
      }
      std::puts(R"({"subscribe": ["/furrow/odom_measured"]})");
      continue;
    }
    size_t p = line.rfind("\"position\""), q = line.rfind("\"orientation\"");
    if (p == NONE) {  // No pose has crossed the link since the last cycle, so there is nothing new to say.
      std::puts("{}");
      continue;
    }
    Point position(number(line, "x", p), number(line, "y", p));
    double x = number(line, "x", q), y = number(line, "y", q), z = number(line, "z", q), w = number(line, "w", q);
    Point heading = std::polar(1.0, std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)));

    auto length = [&](size_t i) { return std::abs(route[i + 1] - route[i]); };
    auto direction = [&](size_t i) { return (route[i + 1] - route[i]) / length(i); };
    Point place;  // Along the leg, and to the left of it.
    while ((place = (position - route[leg]) / direction(leg)).real() >= length(leg) && leg + 2 < route.size()) leg++;
    size_t aim = leg;
    double ahead = place.real() + lookahead;
    while (ahead > length(aim) && aim + 2 < route.size()) ahead -= length(aim++);
    Point target = (route[aim] + ahead * direction(aim) - position) / heading;
    bool arrived = leg + 2 == route.size() && length(leg) - place.real() < 3;

    std::printf(R"({"messages": [{"topic": "/vehicle/steering/cmd", "msg": {"cmd": %.9g, "cmd_type": 3, "enable": true}},)"
                R"({"topic": "/vehicle/ulc/cmd", "msg": {"cmd": %.9g, "cmd_type": 1, "enable": true}}],)"
                R"( "signals": {"crossTrackM": %.9g}})" "\n",
                std::clamp(2 * target.imag() / std::norm(target), -0.2, 0.2), arrived ? 0 : speed, place.imag());
  }
}
