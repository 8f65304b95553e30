#include "model/model.h"

#include <algorithm>
#include <cfloat>

#include "model/container.h"
#include "model/network_reader.h"
#include "model/reader.h"
#include "motion/outline.h"
#include "motion/windows.h"

namespace surgsdk::model {
namespace {

constexpr int kMaxSteps = 4096;
constexpr float kMaxRate = 1000;

// Runs `read` over a section, which it must use up.
template <class Read>
Status parse(Bytes section, Arena& arena, Read read) {
  Reader reader(section, arena);
  read(reader);
  if (arena.failed()) return SURGSDK_OUT_OF_MEMORY;
  return reader.ok() && reader.at_end() ? SURGSDK_OK : SURGSDK_MODEL_DAMAGED;
}

void read_later_inputs(Reader& reader, motion::Inputs& inputs) {
  if (reader.at_end() && inputs.view != motion::View::kMeasures) return;  // as in format 1
  int resting[1];
  reader.shape(resting, 1 + inputs.extra_count());
  reader.require(resting[0] == 1 + inputs.extra_count() ||
                 (resting[0] == 0 && inputs.view != motion::View::kMeasures));
  inputs.resting = reader.values<float>(resting[0]);
  reader.require(std::ranges::all_of(inputs.resting, [](float limit) { return limit > 1e-15F; }));
  inputs.needs_target = !reader.at_end() && reader.flag();
  reader.require(!inputs.needs_target || inputs.view == motion::View::kMeasures);
}

void read_scoring(Reader& reader, const motion::Inputs& inputs, Scoring& scoring) {
  scoring.passes = reader.integer(1, nn::kMaxPasses);
  scoring.max_seconds = reader.real(1, motion::kMaxSeconds);
  scoring.calibrated = reader.flag();
  scoring.margin = reader.real(0, 10);
  scoring.margin_per_spread = reader.real(0, 1e6F);
  scoring.expert_low = reader.array<float>({inputs.tool_count(), SURGSDK_METRIC_COUNT});
  scoring.expert_high = reader.array<float>({inputs.tool_count(), SURGSDK_METRIC_COUNT});
}

void read_guards(Reader& reader, const motion::Inputs& inputs, Guards& guards) {
  for (float* limit : {&guards.shortest, &guards.longest, &guards.longest_interval, &guards.longest_pause,
                       &guards.smallest, &guards.largest, &guards.coarsest_rounding}) {
    *limit = reader.real(0, FLT_MAX);
  }
  guards.random_limit = reader.real(-FLT_MAX, FLT_MAX);
  for (std::span<float>* values :
       {&guards.familiar.low, &guards.familiar.high, &guards.familiar.gain, &guards.random_slopes}) {
    *values = reader.array<float>({motion::trait_count(inputs)});
  }
}

void read_experience(Reader& reader, const motion::Inputs& inputs, Experience& experience) {
  if (reader.at_end()) return;
  const int traits = motion::trait_count(inputs);
  for (std::span<float>* values :
       {&experience.range.low, &experience.range.high, &experience.range.gain, &experience.centre}) {
    *values = reader.array<float>({traits});
  }
  int shape[2];
  reader.shape(shape, traits);
  reader.require(shape[1] == traits);
  experience.whitening = reader.values<float>(static_cast<size_t>(shape[0]) * traits);
}

void read_pooling(Reader& reader, Pooling& pooling) {
  if (!reader.at_end()) pooling = {true, reader.real(0, 10), reader.real(0, 10)};
}

void read_scale(Reader& reader, Scale& scale) {
  if (!reader.at_end()) scale = {reader.real(-FLT_MAX, FLT_MAX), reader.real(-FLT_MAX, FLT_MAX)};
}

void read_self_test(Reader& reader, const nn::Network& network, SelfTest& test) {
  test.passes = reader.integer(0, 256);
  int shape[2];
  reader.shape(shape, kMaxSteps);
  test.steps = shape[0];
  reader.require(test.steps > 0 && shape[1] == network.channels);
  test.window = reader.values<float>(static_cast<size_t>(test.steps) * network.channels);
  test.mean = reader.array<float>({network.classes});
  test.variance = reader.array<float>({network.classes});
}

void read_class_names(Reader& reader, Model& model) {
  if (reader.at_end()) return;  // the section is optional
  const int classes = model.network.classes;
  model.class_names = model.arena.take<const char*>(reader.integer(classes, classes));
  for (const char*& name : model.class_names) name = reader.text();
}

}  // namespace

Status read_inputs(Bytes section, Arena& arena, motion::Inputs& inputs) {
  return parse(section, arena, [&](Reader& reader) {
    inputs.tools = arena.take<motion::Tool>(reader.integer(1, motion::kMaxTools));
    for (motion::Tool& tool : inputs.tools) {
      tool = {reader.text(), reader.flag(), reader.integer(-1, inputs.tool_count() - 1)};
    }
    inputs.extras = arena.take<const char*>(reader.integer(0, motion::kMaxExtras));
    for (const char*& name : inputs.extras) name = reader.text();
    inputs.axes_known = reader.flag();
    inputs.view = static_cast<motion::View>(reader.integer(0, static_cast<int>(motion::View::kMeasures)));
    inputs.rate = reader.real(0.01F, kMaxRate);
    inputs.steps =
        inputs.view == motion::View::kMeasures ? reader.integer(1, 1) : reader.integer(2, kMaxSteps);
    int shape[2];
    reader.shape(shape, kMaxSteps);
    const auto [rows, channels] = shape;
    inputs.mean = reader.values<float>(static_cast<size_t>(rows) * channels);
    inputs.gain = reader.array<float>({channels});
    reader.require(std::ranges::all_of(inputs.mean, [](float mean) { return std::abs(mean) < 1e30F; }));
    read_later_inputs(reader, inputs);
    const bool fits = rows == (inputs.view == motion::View::kStroke ? inputs.steps : 1) &&
                      channels == motion::channel_count(inputs);
    reader.require(fits || (rows == 0 && channels == 0));
  });
}

Status read_model(Bytes file, int max_tier, Model& model) {
  if (file.size() > kMaxFileBytes) return SURGSDK_NOT_A_MODEL;
  SURGSDK_TRY(check_container(file));
  SURGSDK_TRY(read_inputs(find_section(file, "INPT"), model.arena, model.inputs));
  SURGSDK_TRY(read_network(find_section(file, "NETW"), max_tier, model.arena, model.network));
  if (std::ssize(model.inputs.gain) != model.network.channels || model.network.classes < 2 ||
      model.network.classes > SURGSDK_MAX_CLASSES) {
    return SURGSDK_MODEL_DAMAGED;
  }
  SURGSDK_TRY(parse(find_section(file, "SCOR"), model.arena,
                    [&](Reader& reader) { read_scoring(reader, model.inputs, model.scoring); }));
  SURGSDK_TRY(parse(find_section(file, "GARD"), model.arena,
                    [&](Reader& reader) { read_guards(reader, model.inputs, model.guards); }));
  SURGSDK_TRY(parse(find_section(file, "CLAS"), model.arena,
                    [&](Reader& reader) { read_class_names(reader, model); }));
  SURGSDK_TRY(parse(find_section(file, "EXPR"), model.arena,
                    [&](Reader& reader) { read_experience(reader, model.inputs, model.experience); }));
  SURGSDK_TRY(parse(find_section(file, "POOL"), model.arena,
                    [&](Reader& reader) { read_pooling(reader, model.pooling); }));
  SURGSDK_TRY(parse(find_section(file, "SCAL"), model.arena,
                    [&](Reader& reader) { read_scale(reader, model.scale); }));
  return parse(find_section(file, "TEST"), model.arena,
               [&](Reader& reader) { read_self_test(reader, model.network, model.self_test); });
}

}  // namespace surgsdk::model
