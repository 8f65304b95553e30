// The default recipe's view: measures of economy and steadiness, which take no account of order, place or
// heading.
#pragma once

#include "motion/course.h"
#include "motion/measure_list.h"
#include "motion/series.h"
#include "motion/waiting.h"

namespace surgsdk::motion {

struct Measure {
  float plain;  // in seconds, metres and radians, for people to read
  float seen;   // by the model
};

class Measures {
 public:
  Measures(const Inputs& inputs, int capacity, Arena& arena);

  // Writes the measures, and returns the motion's size. Of two hands, the first is the one that moves more.
  float write(const Course& course, const Core& core, std::span<float> out);

  // After `write`: the faults and the extra channels' travel again, had the stretch between these steps been
  // done like the rest.
  void write_without(const Course& course, const Core& core, float from, float to, std::span<float> out);

  // Those of the last call, with each hand's in its own place.
  [[nodiscard]] std::span<const float> by_hand() const { return by_hand_; }
  [[nodiscard]] std::span<const float> plain() const { return plain_; }
  // How the model sees the hands: each measure blended with its mirror, of which this share is its own.
  [[nodiscard]] std::span<const int> mirror() const { return mirror_; }
  [[nodiscard]] float lead() const { return lead_; }

 private:
  void weigh(const Core& core, float from, float to);
  // The sum over the steps of term(step, weight).
  template <class Term>
  [[nodiscard]] double weighed(Term term) const {
    return total(first_, end_, [term, weights = weights_.data()](int i) { return term(i, weights[i]); });
  }
  [[nodiscard]] double weighed_sum(const float* series) const;
  // Without `styles_too`, only the faults and the extra channels' travel mean anything afterwards.
  void measure(const Course& course, const Core& core, bool styles_too);
  float* write_all(float* out, std::initializer_list<Measure> measures) const;
  float* measure_action(float* out);
  float* measure_tool(const Course& course, const Core& core, int tool, bool styles_too, float* out);
  float* measure_pair(const Course& course, int a, int b, float* out) const;
  float* measure_extra(const Course& course, int extra, float* out) const;
  void measure_target(const Course& course, const Core& core, float* out) const;

  [[nodiscard]] float led(int measure) const {
    return std::lerp(by_hand_[mirror_[measure]], by_hand_[measure], lead_);
  }

  const Inputs& inputs_;
  std::span<int> mirror_;  // the same measure of the other hand
  std::span<float> by_hand_;
  std::span<float> plain_;
  double whole_path_ = 0;
  float size_ = 0;
  float lead_ = 1;  // from 0 to 1, as the second hand or the first moves more
  // How much each step counts, and the sum of the tools' speeds in it, from first_ to before end_.
  std::span<float> weights_;
  std::span<float> activity_;
  int first_ = 0, end_ = 0;
  double count_ = 0;  // the sum of the weights
  std::span<float> scratch_;
};

}  // namespace surgsdk::motion
