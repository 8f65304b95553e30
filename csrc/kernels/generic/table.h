// The kernels, written once over a tier's strips. A tier includes this last, inside its own namespace.
//
// Floats agree between tiers because every lane sees the same operations in the same order: nothing is summed
// across lanes, fused into a multiply-add, or estimated.

// The order matters: later kernels use helpers from earlier ones.
// clang-format off
#include "kernels/generic/basics.h"
#include "kernels/generic/quantize.h"
#include "kernels/generic/finish.h"
#include "kernels/generic/multiply.h"
#include "kernels/generic/recur.h"
#include "kernels/generic/masks.h"
#include "kernels/generic/vectors.h"
#include "kernels/generic/subsets.h"
// clang-format on

constexpr Kernels table(int tier, Winograd form = Winograd::kNone, void (*winograd)(const Product&) = nullptr,
                        const MatrixKernels* in_fours = nullptr) noexcept {
  return {.tier = tier,
          .direct = {kDepthUnit, kInputBias, multiply, recur, sizeof(Weight) == 2},
          .in_fours = in_fours,
          .winograd_form = form,
          .winograd = winograd,
          .quantize = quantize,
          .affine = affine,
          .softmax = softmax,
          .draw_masks = draw_masks,
          .drop_bytes = drop_bytes,
          .drop_floats = drop_floats,
          .pick_subsets = pick_subsets,
          .add_subsets = add_subsets};
}
