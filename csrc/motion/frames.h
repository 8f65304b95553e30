// Motion in memory. A column holds one tool's poses, or eight extra channels, so that resampling and
// filtering treat all alike, eight floats at a time.
#pragma once

#include <algorithm>
#include <span>

#include "base/arena.h"
#include "motion/geometry.h"
#include "motion/inputs.h"

namespace surgsdk::motion {

constexpr int kLanes = 8;
constexpr int kMaxColumns = kMaxTools + kMaxExtras / kLanes;

// For a tool, laid out as surgsdk_pose.
struct Cell {
  float lane[kLanes];

  [[nodiscard]] Vec3 position() const { return {lane[0], lane[1], lane[2]}; }
  [[nodiscard]] Quaternion rotation() const { return {lane[3], lane[4], lane[5], lane[6]}; }
  static Cell pose(Vec3 p, Quaternion q, float flag) { return {{p.x, p.y, p.z, q.x, q.y, q.z, q.w, flag}}; }

  friend Cell operator+(Cell a, const Cell& b) {
    for (int i = 0; i < kLanes; ++i) a.lane[i] += b.lane[i];
    return a;
  }
  friend Cell operator-(Cell a, const Cell& b) {
    for (int i = 0; i < kLanes; ++i) a.lane[i] -= b.lane[i];
    return a;
  }
  friend Cell operator*(Cell a, float k) {
    for (float& value : a.lane) value *= k;
    return a;
  }
};

inline Cell lerp(const Cell& a, const Cell& b, float share) { return a + (b - a) * share; }

// Moves poses together, as a change of the tracker's origin does.
struct Rigid {
  static Rigid between(const Cell& from, const Cell& to) {
    return {from.position(), to.position(), normalised(to.rotation() * inverse(from.rotation()))};
  }

  Cell operator()(const Cell& pose) const {
    return Cell::pose(to + rotated(pose.position() - from, turn), turn * pose.rotation(),
                      pose.lane[kLanes - 1]);
  }

  Vec3 from{}, to{};
  Quaternion turn{0, 0, 0, 1};
};

inline int column_count(const Inputs& inputs) {
  return inputs.tool_count() + (inputs.extra_count() + kLanes - 1) / kLanes;
}

class Table {
 public:
  Table(const Inputs& inputs, int capacity, Arena& arena)
      : inputs(inputs),
        columns(column_count(inputs)),
        capacity(capacity),
        cells_(arena.take<Cell>(static_cast<size_t>(columns) * capacity)) {}

  [[nodiscard]] std::span<Cell> column(int index) const {
    return cells_.subspan(static_cast<size_t>(index) * capacity, count);
  }
  [[nodiscard]] float& extra(int index, int row) const {
    return column(inputs.tool_count() + index / kLanes)[row].lane[index % kLanes];
  }

  const Inputs& inputs;
  const int columns;
  const int capacity;
  int count = 0;
  Vec3 origin{};  // taken off all positions, so that a scene far from zero loses no precision in filtering

 private:
  std::span<Cell> cells_;
};

// Frames at their own times.
struct Frames : Table {
  Frames(const Inputs& inputs, int capacity, Arena& arena)
      : Table(inputs, capacity, arena), time(arena.take<double>(capacity)), rows(arena.take<int>(capacity)) {}

  [[nodiscard]] double duration() const { return count > 0 ? time[count - 1] - time[0] : 0; }

  // Drops the rows before `first` and after `last`.
  void keep(int first, int last) {
    if (first > 0) {
      std::ranges::copy(time.first(count).subspan(first), time.begin());
      for (int i = 0; i < columns; ++i) std::ranges::copy(column(i).subspan(first), column(i).begin());
    }
    count = last - first + 1;
  }

  // Keeps the motion from one time to a later one, both within the frames' own.
  void cut(double start, double end) {
    const auto times = time.first(count);
    const auto first = static_cast<int>(std::ranges::upper_bound(times, start) - times.begin()) - 1;
    const auto last = static_cast<int>(std::ranges::lower_bound(times, end) - times.begin());
    keep(first, last);
    const auto move = [this](int row, int towards, double to) {
      const auto share = static_cast<float>((to - time[row]) / (time[towards] - time[row]));
      for (int i = 0; i < columns; ++i) column(i)[row] = lerp(column(i)[row], column(i)[towards], share);
      time[row] = to;
    };
    move(0, 1, start);
    move(count - 1, count - 2, end);
  }

  std::span<double> time;
  std::span<int> rows;                    // room for a list of them
  float update_interval[kMaxTools] = {};  // the seconds between a tool's poses that were new
  float rounding = 0;                     // the coarsest step to which a tool's positions came rounded
};

// Frames at equal intervals.
struct Track : Table {
  using Table::Table;

  [[nodiscard]] float duration() const { return interval * static_cast<float>(count - 1); }

  float interval = 0;
};

}  // namespace surgsdk::motion
