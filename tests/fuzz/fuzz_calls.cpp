// Any sequence of calls, with any values, ends in a status or a sound result.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cstdlib>

#include "support.h"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

class Caller {
 public:
  Caller(const uint8_t* data, size_t size) : data_(data, size) {}

  void run() {
    static const support::Model kModels[] = {
        support::load("auto"), support::load("cut"), support::load("skill"),
        support::load("../../surgsdk/models/cut"), support::load("../../surgsdk/models/incision")};
    const support::Model& model = kModels[between(0, 4)];
    stream_ = support::open(model,
                            rarely()   ? any<float>()
                            : rarely() ? 60
                                       : 8,
                            rarely() ? any<float>() : 100, between(-1, 5));
    for (int calls = 0; calls < 24 && data_.remaining_bytes() > 0; ++calls) {
      const auto call = data_.PickValueInArray({&Caller::push_any, &Caller::push_cut, &Caller::score,
                                                &Caller::explain, &Caller::measure, &Caller::predict,
                                                &Caller::reset, &Caller::aim, &Caller::find_attempt});
      (this->*call)();
    }
  }

 private:
  template <class T>
  T any() {
    T value{};
    data_.ConsumeData(&value, sizeof value);
    return value;
  }
  int between(int least, int most) { return data_.ConsumeIntegralInRange(least, most); }
  bool rarely() { return between(0, 7) == 7; }

  surgsdk_score_options options() {
    return {rarely() ? any<uint32_t>() : uint32_t{sizeof(surgsdk_score_options)}, between(-2, 5),
            any<uint8_t>(), rarely() ? any<double>() : between(0, 4)};
  }

  void push_any() {
    const auto pose = any<surgsdk_pose>();
    now_ = rarely() ? any<double>() : now_ + between(0, 255) * 1e-3 * (rarely() ? 1e-3 : 1);
    surgsdk_stream_push(stream_.get(), now_, &pose, rarely() ? 0 : 1, nullptr, 0);
  }

  void push_cut() {
    const double interval = between(0, 60) * 1e-3;
    const float scale = rarely() ? any<float>() : 1;
    for (int frames = between(1, 300); frames > 0; --frames) {
      surgsdk_pose pose = support::cut_pose(phase_ += interval);
      for (float& value : pose.position) value *= scale;
      surgsdk_stream_push(stream_.get(), now_ += interval, &pose, 1, nullptr, 0);
    }
  }

  void score() {
    const auto chosen = options();
    surgsdk_result result{.size = sizeof result};
    if (surgsdk_stream_score(stream_.get(), &chosen, &result) == SURGSDK_OK)
      require(support::is_sound(result));
    std::vector<float> windows(between(1, 9));
    surgsdk_stream_window_scores(stream_.get(), windows.data(), static_cast<int32_t>(windows.size()));
  }

  void explain() {
    const auto chosen = options();
    std::vector<surgsdk_moment> moments(between(1, SURGSDK_MAX_MOMENTS));
    int32_t count = 0;
    if (!rarely() || surgsdk_stream_explain(stream_.get(), &chosen, moments.data(),
                                            static_cast<int32_t>(moments.size()), &count) != SURGSDK_OK) {
      return;
    }
    for (int i = 0; i < count; ++i) require(std::isfinite(moments[i].contribution));
  }

  void measure() {
    const auto chosen = options();
    float metrics[SURGSDK_METRIC_COUNT] = {};
    surgsdk_stream_metrics(stream_.get(), &chosen, between(-1, 1), metrics,
                           between(-1, SURGSDK_METRIC_COUNT + 1));
    require(std::ranges::all_of(metrics, [](float value) { return std::isfinite(value); }));
  }

  void predict() {
    const auto chosen = options();
    const int steps = between(0, 70);
    const std::vector<float> window(static_cast<size_t>(steps) * 64 + 1, any<float>());
    float mean[SURGSDK_MAX_CLASSES] = {};
    float variance[SURGSDK_MAX_CLASSES] = {};
    surgsdk_stream_predict(stream_.get(), &chosen, window.data(), 1, steps, mean, variance);
    require(std::isfinite(mean[0]) && std::isfinite(variance[0]));
  }

  void aim() {
    float path[] = {0, 1, -0.4F, 0.05F, 1, -0.4F, 0.1F, 1, -0.4F}, normal[] = {0, 1, 0};
    while (rarely()) path[between(0, 8)] = any<float>();
    if (rarely()) normal[between(0, 2)] = any<float>();
    surgsdk_stream_set_target(stream_.get(), rarely() ? 1 : 0, path, between(-1, 3), normal, 1);
  }

  void find_attempt() {
    surgsdk_attempt attempt{.size = sizeof attempt};
    surgsdk_stream_next_attempt(stream_.get(), &attempt);
    float metrics[SURGSDK_TARGET_METRIC_COUNT] = {};
    surgsdk_stream_target_metrics(stream_.get(), nullptr, metrics, SURGSDK_TARGET_METRIC_COUNT);
    require(std::ranges::all_of(metrics, [](float value) { return std::isfinite(value); }));
  }

  void reset() {
    surgsdk_stream_reset(stream_.get());
    now_ = rarely() ? any<double>() : 0;
    phase_ = 0;
  }

  FuzzedDataProvider data_;
  support::Stream stream_{nullptr, surgsdk_stream_free};
  double now_ = 0;
  double phase_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Caller(data, size).run();
  return 0;
}
