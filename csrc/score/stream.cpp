#include "score/stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "score/refusal.h"

namespace surgsdk::score {
namespace {

constexpr int kMoments = 24;
// A fault may be brief or long, so each moment is mended along with this many moments to either side.
// Measures are sums, which the first serves alone.
constexpr double kReaches[] = {1.5, 3.5};
// Seconds to either side. A moment of a long action holds a whole fault, and is mended by itself.
constexpr double kLongestReach = 1;

// Moments overlap and the score is bounded, so their effects may add up to more than there is to gain or
// lose.
void keep_within(float score, std::span<surgsdk_moment> moments) {
  double lost = 0, gained = 0;
  for (const surgsdk_moment& moment : moments)
    (moment.contribution < 0 ? lost : gained) += std::abs(moment.contribution);
  for (surgsdk_moment& moment : moments) {
    const auto [sum, most] =
        moment.contribution < 0 ? std::pair{lost, 10.0 - score} : std::pair{gained, double{score}};
    if (sum > most) moment.contribution *= most / sum;
  }
}

}  // namespace

Stream::Stream(const model::Model& model, const motion::Axes& axes, double max_seconds, int max_frames)
    : model_(model),
      action_(model.inputs, axes, max_seconds, max_frames, arena_),
      workspace_(nn::make_workspace(model.network, action_.windows().max_steps, arena_)),
      window_scores_(arena_.take<float>(action_.windows().max_count)) {}

Status Stream::prepare(const Request& request) {
  const Status prepared = action_.prepare(request.last_seconds);
  return judge(model_.guards, prepared, action_.outline());
}

Tally Stream::run_network(motion::Windows& windows, nn::Sampling sampling, std::span<float> window_scores) {
  Tally tally(model_.network.classes);
  for (int i = 0; i < windows.count(); ++i) {
    float mean[SURGSDK_MAX_CLASSES];
    float variance[SURGSDK_MAX_CLASSES];
    nn::predict(model_.network, workspace_, windows.make(i).data(), windows.steps(), sampling, mean,
                variance);
    const float score = tally.add(mean, variance);
    if (!window_scores.empty()) window_scores[i] = score;
  }
  return tally;
}

Status Stream::score(const Request& request, surgsdk_result& result) {
  scored_windows_ = 0;
  SURGSDK_TRY(prepare(request));
  const Tally tally = run_network(action_.cut(request.sampling.seed), request.sampling, window_scores_);
  const auto traits = action_.outline().traits;
  const float novel = novelty(model_.experience, traits);
  result = tally.result(model_.scoring, request.sampling.passes, novel);
  if (model_.inputs.needs_target && novel > 1) {
    const float but_for_target =
        novelty(model_.experience, traits.first(motion::first_of_target(model_.inputs)));
    if (but_for_target < novel)
      result.high = std::min(result.high, tally.most_after_miss(model_.scoring, but_for_target));
  }
  if (request.last_seconds > 0) result.calibrated = 0;  // the interval was measured on whole actions
  scored_windows_ = result.windows;
  return SURGSDK_OK;
}

// A moment's contribution is what the score loses against the same action with that stretch mended. Asking
// the whole pipeline works for any network, and counts what a pause costs through the duration too.
Status Stream::explain(const Request& request, std::span<surgsdk_moment, SURGSDK_MAX_MOMENTS> moments,
                       int& count) {
  SURGSDK_TRY(prepare(request));
  const uint64_t seed = request.sampling.seed;
  const float score = run_network(action_.cut(seed), request.sampling, {}).score();
  const auto reaches = std::span(kReaches).first(model_.inputs.view == motion::View::kMeasures ? 1 : 2);
  const double start = action_.start_time();
  const double length = (action_.end_time() - start) / kMoments;
  count = kMoments;
  for (int i = 0; i < kMoments; ++i) {
    const double middle = start + (i + 0.5) * length;
    double contribution = 0;
    for (const double furthest : reaches) {
      const double reach = std::clamp(kLongestReach / length, 0.5, furthest);
      motion::Windows& mended = action_.cut_mended(middle - reach * length, middle + reach * length, seed);
      contribution += (score - run_network(mended, request.sampling, {}).score()) / (2 * reach);
    }
    moments[i] = {start + i * length, start + (i + 1) * length,
                  contribution / static_cast<double>(reaches.size())};
  }
  keep_within(score, moments.first(kMoments));
  return SURGSDK_OK;
}

Status Stream::measure(const Request& request, int tool, motion::Metrics& metrics) {
  return action_.measure_tool(request.last_seconds, tool, metrics);
}

Status Stream::predict(nn::Sampling sampling, const float* windows, int count, int steps, float* mean,
                       float* variance) {
  if (count < 0 || steps < 1 || steps > action_.windows().max_steps) return SURGSDK_BAD_ARGUMENT;
  const nn::Network& network = model_.network;
  if (!nn::is_finite({windows, static_cast<size_t>(count) * steps * network.channels}))
    return SURGSDK_BAD_ARGUMENT;
  for (size_t i = 0; i < static_cast<size_t>(count); ++i) {
    nn::predict(network, workspace_, windows + i * steps * network.channels, steps, sampling,
                mean + i * network.classes, variance + i * network.classes);
  }
  return SURGSDK_OK;
}

}  // namespace surgsdk::score
