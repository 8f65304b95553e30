// Any bytes, given a right checksum, are either refused or are a model that is safe to use.
#include <cstdlib>
#include <cstring>

#include "model/container.h"
#include "support.h"

namespace {

constexpr size_t kChecksumAt = 12;
constexpr size_t kBodyAt = 16;

void use(const support::Model& model) {
  surgsdk_model_info info{.size = sizeof info};
  surgsdk_model_get_info(model.get(), &info);
  surgsdk_model_self_test(model.get());
  const support::Stream stream = support::open(model, support::kCutSeconds + 1, 60);
  if (!stream) return;
  const float path[] = {0, 1, -0.4F, 0.1F, 1, -0.4F}, up[] = {0, 1, 0};
  if (surgsdk_model_needs_target(model.get()) != 0)
    surgsdk_stream_set_target(stream.get(), 0, path, 2, up, 1);
  for (int frame = 0; frame <= 30 * support::kCutSeconds; ++frame) {
    const std::vector<surgsdk_pose> poses(info.tools, support::cut_pose(frame / 30.0));
    const std::vector<float> extras(info.extras, static_cast<float>(frame % 2));
    surgsdk_stream_push(stream.get(), frame / 30.0, poses.data(), info.tools, extras.data(), info.extras);
  }
  const surgsdk_score_options options{sizeof options, 3, 0, 0};
  surgsdk_result result{.size = sizeof result};
  if (surgsdk_stream_score(stream.get(), &options, &result) == SURGSDK_OK && !support::is_sound(result))
    std::abort();
  float metrics[SURGSDK_METRIC_COUNT];
  surgsdk_stream_metrics(stream.get(), nullptr, info.tools - 1, metrics, SURGSDK_METRIC_COUNT);
  surgsdk_model_expert_range(model.get(), info.tools - 1, metrics, metrics, SURGSDK_METRIC_COUNT);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint8_t> bytes(data, data + size);
  if (size >= kBodyAt) {
    const uint32_t checksum = surgsdk::model::checksum(std::as_bytes(std::span(bytes).subspan(kBodyAt)));
    std::memcpy(&bytes[kChecksumAt], &checksum, sizeof checksum);
  }
  // The checksum's own bytes are free to choose the kernels.
  const surgsdk_model_options options{sizeof options, size >= kBodyAt ? data[kChecksumAt] % 7 : 0};
  surgsdk_model* model = nullptr;
  if (surgsdk_model_load(bytes.data(), size, &options, &model) == SURGSDK_OK)
    use({model, surgsdk_model_free});
  return 0;
}
