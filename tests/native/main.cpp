#ifdef __wasi__
#include <sstream>

// Here the C++ library only declares it. doctest needs it for --out, which is never given.
template <>
class std::basic_fstream<char> : public std::ostringstream {
 public:
  void open(const char* /*path*/, openmode /*mode*/) {}
  [[nodiscard]] bool is_open() const { return false; }
  void close() {}
};
#endif

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
