#include <algorithm>
#include <cstdio>

#include "api/handles.h"
#include "base/float_mode.h"

using namespace surgsdk;

namespace {

Status read_file(std::FILE* file, Arena& arena, std::span<std::byte>& bytes) {
  // A folder opens, and fails only when it is read.
  if (std::fgetc(file) == EOF && std::ferror(file) != 0) return SURGSDK_FILE_UNREADABLE;
  const long size = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  if (size < 0 || std::fseek(file, 0, SEEK_SET) != 0) return SURGSDK_FILE_UNREADABLE;
  if (size == 0 || static_cast<size_t>(size) > model::kMaxFileBytes) return SURGSDK_NOT_A_MODEL;
  bytes = arena.take<std::byte>(size);
  if (arena.failed()) return SURGSDK_OUT_OF_MEMORY;
  return std::fread(bytes.data(), 1, bytes.size(), file) == bytes.size() ? SURGSDK_OK
                                                                         : SURGSDK_FILE_UNREADABLE;
}

}  // namespace

surgsdk_status surgsdk_model_load(const void* bytes, uint64_t size, const surgsdk_model_options* options,
                                  surgsdk_model** model) {
  if (model == nullptr) return SURGSDK_NULL_POINTER;
  *model = nullptr;
  if (bytes == nullptr) return SURGSDK_NULL_POINTER;
  surgsdk_model_options chosen;
  SURGSDK_TRY(api::read_options(options, chosen));
  if (chosen.max_tier < SURGSDK_TIER_BEST || chosen.max_tier > SURGSDK_TIER_WASM_SIMD)
    return SURGSDK_BAD_ARGUMENT;

  const StandardFloatMode mode;
  void* memory = std::malloc(sizeof(surgsdk_model));
  if (memory == nullptr) return SURGSDK_OUT_OF_MEMORY;
  auto* handle = new (memory) surgsdk_model;
  const Status status = model::read_model({static_cast<const std::byte*>(bytes), static_cast<size_t>(size)},
                                          chosen.max_tier, handle->model);
  if (status == SURGSDK_OK) {
    *model = handle;
  } else {
    api::destroy(handle);
  }
  return status;
}

surgsdk_status surgsdk_model_load_file(const char* path, const surgsdk_model_options* options,
                                       surgsdk_model** model) {
  if (model == nullptr) return SURGSDK_NULL_POINTER;
  *model = nullptr;
  if (path == nullptr) return SURGSDK_NULL_POINTER;
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) return SURGSDK_FILE_UNREADABLE;
  Arena arena;
  std::span<std::byte> bytes;
  const Status status = read_file(file, arena, bytes);
  std::fclose(file);
  return status == SURGSDK_OK ? surgsdk_model_load(bytes.data(), bytes.size(), options, model) : status;
}

void surgsdk_model_free(surgsdk_model* model) {
  if (model != nullptr) api::release(model);
}

surgsdk_status surgsdk_model_get_info(const surgsdk_model* model, surgsdk_model_info* info) {
  if (model == nullptr || info == nullptr) return SURGSDK_NULL_POINTER;
  SURGSDK_TRY(api::check_size(*info));
  const model::Model& loaded = model->model;
  *info = {.size = sizeof *info,
           .tools = loaded.inputs.tool_count(),
           .extras = loaded.inputs.extra_count(),
           .classes = loaded.network.classes,
           .channels = loaded.network.channels,
           .passes = loaded.scoring.passes,
           .axes_known = loaded.inputs.axes_known ? 1 : 0,
           .calibrated = loaded.scoring.calibrated ? 1 : 0,
           .tier = loaded.network.tier(),
           .max_seconds = loaded.scoring.max_seconds};
  return SURGSDK_OK;
}

const char* surgsdk_model_tool_name(const surgsdk_model* model, int32_t tool) {
  if (model == nullptr || tool < 0 || tool >= model->model.inputs.tool_count()) return nullptr;
  return model->model.inputs.tools[tool].name;
}

const char* surgsdk_model_extra_name(const surgsdk_model* model, int32_t extra) {
  if (model == nullptr || extra < 0 || extra >= model->model.inputs.extra_count()) return nullptr;
  return model->model.inputs.extras[extra];
}

const char* surgsdk_model_class_name(const surgsdk_model* model, int32_t index) {
  if (model == nullptr || index < 0 || index >= std::ssize(model->model.class_names)) return nullptr;
  return model->model.class_names[index];
}

int32_t surgsdk_model_uses_rotation(const surgsdk_model* model, int32_t tool) {
  if (model == nullptr || tool < 0 || tool >= model->model.inputs.tool_count()) return 0;
  return model->model.inputs.tools[tool].has_rotation ? 1 : 0;
}

int32_t surgsdk_model_needs_target(const surgsdk_model* model) {
  return model != nullptr && model->model.inputs.needs_target ? 1 : 0;
}

surgsdk_status surgsdk_model_expert_range(const surgsdk_model* model, int32_t tool, float* low, float* high,
                                          int32_t count) {
  if (model == nullptr || low == nullptr || high == nullptr) return SURGSDK_NULL_POINTER;
  if (tool < 0 || tool >= model->model.inputs.tool_count() || count < 0 || count > SURGSDK_METRIC_COUNT) {
    return SURGSDK_BAD_ARGUMENT;
  }
  std::copy_n(&model->model.scoring.expert_low[tool * SURGSDK_METRIC_COUNT], count, low);
  std::copy_n(&model->model.scoring.expert_high[tool * SURGSDK_METRIC_COUNT], count, high);
  return SURGSDK_OK;
}

surgsdk_status surgsdk_model_self_test(const surgsdk_model* model) {
  if (model == nullptr) return SURGSDK_NULL_POINTER;
  const StandardFloatMode mode;
  const model::SelfTest& test = model->model.self_test;
  Arena arena;
  nn::Workspace workspace = nn::make_workspace(model->model.network, test.steps, arena);
  if (arena.failed()) return SURGSDK_OUT_OF_MEMORY;
  float mean[SURGSDK_MAX_CLASSES];
  float variance[SURGSDK_MAX_CLASSES];
  nn::predict(model->model.network, workspace, test.window.data(), test.steps, {test.passes, 0}, mean,
              variance);
  // Devices agree exactly. The tolerance leaves later releases free to round differently.
  const auto is_close = [](float stored, float found) { return std::abs(stored - found) <= 1e-3F; };
  const bool agrees = std::equal(test.mean.begin(), test.mean.end(), mean, is_close) &&
                      std::equal(test.variance.begin(), test.variance.end(), variance, is_close);
  return agrees ? SURGSDK_OK : SURGSDK_SELF_TEST_FAILED;
}
