// What the tests of the C API share: the stored models, and a cut for them to score.
#pragma once

#include <cmath>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "surgsdk.h"

namespace support {

constexpr const char* kModelNames[] = {"auto", "cut", "skill", "../../surgsdk/models/cut"};
constexpr double kCutSeconds = 3;

using Model = std::unique_ptr<surgsdk_model, decltype(&surgsdk_model_free)>;
using Stream = std::unique_ptr<surgsdk_stream, decltype(&surgsdk_stream_free)>;

inline std::string model_path(const std::string& name) {
  return SURGSDK_SOURCE_DIR "/tests/models/" + name + ".surgmodel";
}

inline std::vector<char> model_bytes(const std::string& name) {
  std::ifstream file(model_path(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline Model load(const std::string& name) {
  surgsdk_model* model = nullptr;
  surgsdk_model_load_file(model_path(name).c_str(), nullptr, &model);
  return {model, surgsdk_model_free};
}

inline Stream open(const Model& model, float max_seconds = 0, float max_rate = 0, int32_t axes = 0) {
  const surgsdk_stream_options options{sizeof options, axes, max_seconds, max_rate};
  surgsdk_stream* stream = nullptr;
  surgsdk_stream_create(model.get(), &options, &stream);
  return {stream, surgsdk_stream_free};
}

// A 10 cm stroke with a slight bow and tremor. It goes there and back for as long as time runs.
inline surgsdk_pose cut_pose(double seconds) {
  const double phase = 1 - std::abs(1 - std::fmod(seconds / kCutSeconds, 2));
  const double along = phase * phase * phase * (10 - 15 * phase + 6 * phase * phase);
  const double arch = std::sin(3.14159 * along);
  const double tremor = 3e-4 * std::sin(55 * seconds);
  const double pitch = 0.35 + 0.05 * along + 0.002 * std::sin(31 * seconds);
  return {{static_cast<float>(0.1 * along), static_cast<float>(1 - 0.003 * arch + tremor),
           static_cast<float>(-0.4 + 0.002 * arch * along + 3e-4 * std::sin(61 * seconds))},
          {0, 0, static_cast<float>(std::sin(pitch)), static_cast<float>(std::cos(pitch))},
          1};
}

// Pushes `seconds` of it, with a clock that starts at `start`, and returns the first failure.
inline surgsdk_status push_cut(surgsdk_stream* stream, double seconds = kCutSeconds, double rate = 90,
                               double start = 0) {
  for (int frame = 0; frame <= seconds * rate; ++frame) {
    const surgsdk_pose pose = cut_pose(frame / rate);
    const surgsdk_status status = surgsdk_stream_push(stream, start + frame / rate, &pose, 1, nullptr, 0);
    if (status != SURGSDK_OK) return status;
  }
  return SURGSDK_OK;
}

struct Outcome {
  surgsdk_status status;
  surgsdk_result result;
};

inline Outcome score(surgsdk_stream* stream, double last_seconds = 0) {
  const surgsdk_score_options options{sizeof options, 0, 0, last_seconds};
  Outcome outcome{};
  outcome.result.size = sizeof outcome.result;
  outcome.status = surgsdk_stream_score(stream, &options, &outcome.result);
  return outcome;
}

inline bool is_sound(const surgsdk_result& result) {
  return 0 <= result.low && result.low <= result.score && result.score <= result.high && result.high <= 10 &&
         std::isfinite(result.entropy) && std::isfinite(result.uncertainty);
}

}  // namespace support
