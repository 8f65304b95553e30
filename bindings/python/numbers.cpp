// The fast path for a regular table. It converts plain numbers, and leaves what any other cell means to
// Python, whose csv module also reads, and explains, every irregular table.
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bindings.h"

namespace surgsdk::python {
namespace {

// Eight letters at once spare the branch that ends a run of blanks or digits, which no CPU can predict.
static_assert(std::endian::native == std::endian::little);
constexpr uint64_t kEachByte = 0x0101010101010101;

uint64_t eight_letters(const char* at) {
  uint64_t letters = 0;
  std::memcpy(&letters, at, sizeof letters);
  return letters;
}

const char* skip_blanks(const char* at, const char* end) {
  if (at == end || *at != ' ') return at;
  if (end - at >= 8) at += std::countr_zero(eight_letters(at) ^ (' ' * kEachByte)) / 8;
  while (at != end && *at == ' ') ++at;
  return at;
}

// Appends up to eight digits to `digits`, and returns how many there were.
int take_eight_digits(const char* at, uint64_t& digits) {
  constexpr uint64_t kPowers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  uint64_t values = eight_letters(at) ^ ('0' * kEachByte);
  const int count = std::countr_zero(((values + (0x76 * kEachByte)) | values) & (0x80 * kEachByte)) / 8;
  if (count == 0) return 0;
  values <<= 8 * (8 - count);
  values = ((values * 10) + (values >> 8U)) & 0x00FF00FF00FF00FFU;
  values = ((values * 100) + (values >> 16U)) & 0x0000FFFF0000FFFFU;
  digits = (digits * kPowers[count]) + static_cast<uint32_t>((values * 10000) + (values >> 32U));
  return count;
}

// What loggers write, such as -0.7071068, sooner than the library can. With 15 digits at most, both sides of
// the division are exact, so it rounds as the library does.
const char* parse_short_decimal(const char* at, const char* end, double& value) {
  constexpr double kPowers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  uint64_t digits = 0;
  const auto take_digits = [&](const char* from) {
    for (; from != end && *from >= '0' && *from <= '9'; ++from) digits = 10 * digits + (*from - '0');
    return from;
  };
  const bool negative = at != end && *at == '-';
  const char* first = at + static_cast<int>(negative);
  const char* point = take_digits(first);
  if (point == first || point == end || *point != '.') return at;
  const char* stop = take_digits(point + 1 + (end - point > 8 ? take_eight_digits(point + 1, digits) : 0));
  if (stop - first > 16 || (stop != end && (*stop == 'e' || *stop == 'E'))) return at;
  value = static_cast<double>(digits) / kPowers[stop - point - 1] * (1 - (2 * static_cast<int>(negative)));
  return stop;
}

// Returns the end of the number, or `at` where there is none.
const char* parse_number(const char* at, const char* end, double& value) {
  if (const char* stop = parse_short_decimal(at, end, value); stop != at) return stop;
#ifdef __cpp_lib_to_chars
  const auto [stop, error] = std::from_chars(at, end, value);
  return error == std::errc() ? stop : at;
#else  // libc++. A Python string ends in a null.
  if (*at <= ' ') return at;
  char* stop = nullptr;
  const double parsed = std::strtod(at, &stop);
  if (stop != at) value = parsed;
  return stop;
#endif
}

// A column's cells that are no numbers. Each row has an index into `texts`, or -1.
struct Words {
  static constexpr size_t kMostKnown = 4096;  // text that varies more, such as a clock's, does not repeat

  std::vector<int32_t> codes;
  std::vector<std::string_view> texts;
  std::unordered_map<std::string_view, int32_t> known;
  int32_t last = -1;

  void add(std::string_view text, py::ssize_t row) {
    if (last < 0 || texts[last] != text) {
      const auto next = static_cast<int32_t>(texts.size());
      last = known.size() < kMostKnown ? known.try_emplace(text, next).first->second : next;
      if (last == next) texts.push_back(text);
    }
    codes.resize(row, -1);
    codes.push_back(last);
  }
};

// Whether `interpret` would leave it as it is: it has no blank at either end, is longer than any spelling of
// a number in words, such as -infinity, and has a sign that no number in digits has.
bool is_plainly_text(std::string_view text) {
  constexpr size_t kLongestSpelling = 9;
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  const auto is_foreign = [=](char c) {
    return is_visible(c) && (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != '_' &&
           c != 'e' && c != 'E';
  };
  return text.size() > kLongestSpelling && is_visible(text.front()) && is_visible(text.back()) &&
         std::ranges::any_of(text, is_foreign);
}

// Steps over a cell of text, with its quotes if it has any. Null where only the csv module can tell its end.
const char* take_text(const char* at, const char* end, char separator, std::string_view& text) {
  const bool quoted = *at == '"';
  const char* first = quoted ? at + 1 : at;
  text = {first, end};
  text = text.substr(0, text.find(quoted ? '"' : separator));
  const char* stop = first + text.size();
  if ((quoted && stop == end) || (separator == ' ' && text.find('\t') != std::string_view::npos))
    return nullptr;
  return quoted ? stop + 1 : stop;
}

// Whether the line has a cell for each column, and at least one number, and is no comment.
bool parse_line(std::string_view line, char separator, double* values, std::vector<Words>& columns,
                py::ssize_t row) {
  if (line.starts_with('#') || line.starts_with("\"#")) return false;
  const char* at = std::to_address(line.begin());
  const char* const end = at + line.size();
  const auto past_padding = [=](const char* from) {
    return separator == ' ' ? from : skip_blanks(from, end);
  };
  bool any = false;
  for (size_t column = 0, width = columns.size(); column < width; ++column) {
    if (column > 0 && (at == end || *at != separator)) return false;
    at = skip_blanks(column > 0 ? at + 1 : at, end);
    if (separator == ' ' && at == end) return false;
    double value = std::numeric_limits<double>::quiet_NaN();
    const char* stop = past_padding(parse_number(at, end, value));
    if (stop == end || *stop == separator) {
      any |= stop != at;
      values[column] = value;
    } else {
      std::string_view text;
      stop = take_text(at, end, separator, text);
      if (stop == nullptr) return false;
      values[column] = std::numeric_limits<double>::quiet_NaN();
      columns[column].add(text, row);
    }
    at = stop;
  }
  return any && std::all_of(at, end, [=](char c) { return c == separator || c == ' '; });
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Several times faster than std::count, since `find` has vector code for the CPU at hand.
py::ssize_t count_lines(std::string_view text) {
  py::ssize_t lines = 1;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++lines;
  return lines;
}

py::object parse_numbers(std::string_view text, int header_lines, char separator, py::ssize_t columns,
                         py::ssize_t max_rows) {
  for (int i = 0; i < header_lines; ++i) take_line(text);
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  const py::ssize_t rows = count_lines(text);
  if (rows > max_rows) return py::none();
  Array<double> values({rows, columns});
  std::vector<Words> words(columns);
  double* row = values.mutable_data();
  bool plain = true;
  {
    const py::gil_scoped_release unlocked;
    for (py::ssize_t i = 0; plain && i < rows; ++i, row += columns) {
      plain = parse_line(take_line(text), separator, row, words, i);
    }
  }
  if (!plain) return py::none();
  py::dict texts;
  for (py::ssize_t column = 0; column < columns; ++column) {
    Words& found = words[column];
    if (found.texts.empty()) continue;
    found.codes.resize(rows, -1);
    texts[py::int_(column)] = py::make_tuple(Array<int32_t>(rows, found.codes.data()), found.texts,
                                             std::ranges::all_of(found.texts, is_plainly_text));
  }
  return py::make_tuple(values, texts);
}

using Quaternion = std::array<double, 4>;

// A matrix that is no rotation, such as all zeros, gives a zero quaternion.
Quaternion quaternion_of(const std::array<double, 9>& by_rows) {
  const auto [xx, xy, xz, yx, yy, yz, zx, zy, zz] = by_rows;
  const double determinant =
      (xx * ((yy * zz) - (yz * zy))) - (xy * ((yx * zz) - (yz * zx))) + (xz * ((yx * zy) - (yy * zx)));
  if (!(std::abs(determinant - 1) < 0.25)) return {};
  // Each row is the quaternion times one of its parts; that of the largest part loses least to rounding.
  const std::array<Quaternion, 4> products = {{{1 + xx - yy - zz, xy + yx, xz + zx, zy - yz},
                                               {xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx},
                                               {xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy},
                                               {zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz}}};
  size_t best = 0;
  for (size_t i = 1; i < 4; ++i) best = products[i][i] > products[best][best] ? i : best;
  const auto [x, y, z, w] = products[best];
  const double length = std::sqrt((x * x) + (y * y) + (z * z) + (w * w));
  return {x / length, y / length, z / length, w / length};
}

// As xyzw, from the matrix in these columns of each row.
Array<double> matrix_quaternions(const Array<double>& table, const std::array<py::ssize_t, 9>& columns) {
  const auto cells = table.unchecked<2>();
  if (std::ranges::min(columns) < 0 || std::ranges::max(columns) >= cells.shape(1)) throw py::index_error();
  Array<double> quaternions({cells.shape(0), py::ssize_t{4}});
  for (py::ssize_t row = 0; row < cells.shape(0); ++row) {
    std::array<double, 9> matrix{};
    std::ranges::transform(columns, matrix.begin(), [&](py::ssize_t column) { return cells(row, column); });
    std::ranges::copy(quaternion_of(matrix), quaternions.mutable_data(row));
  }
  return quaternions;
}

}  // namespace

void bind_numbers(py::module_& module) {
  module.def("parse_numbers", parse_numbers);
  module.def("matrix_quaternions", matrix_quaternions);
}

}  // namespace surgsdk::python
