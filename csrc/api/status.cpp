#include "base/status.h"

namespace {

struct Description {
  surgsdk_status status;
  const char* name;
  const char* message;
};

constexpr Description kDescriptions[] = {
    {SURGSDK_OK, "ok", "No error."},
    {SURGSDK_NULL_POINTER, "null_pointer", "A pointer that is needed was null."},
    {SURGSDK_BAD_ARGUMENT, "bad_argument", "An argument or option is outside its range."},
    {SURGSDK_VERSION_MISMATCH, "version_mismatch",
     "A struct's size is not one that this library knows. Set its size field, and use the header or bindings "
     "that came with the library."},
    {SURGSDK_OUT_OF_MEMORY, "out_of_memory", "There is not enough memory."},
    {SURGSDK_FILE_UNREADABLE, "file_unreadable", "The file does not exist or cannot be read."},
    {SURGSDK_NOT_A_MODEL, "not_a_model", "This is not a .surgmodel file."},
    {SURGSDK_MODEL_DAMAGED, "model_damaged", "The model is damaged or cut short. Copy or train it again."},
    {SURGSDK_MODEL_TOO_NEW, "model_too_new", "The model has a newer format. Upgrade surgsdk to open it."},
    {SURGSDK_SELF_TEST_FAILED, "self_test_failed",
     "This device does not reproduce the result stored in the model. Do not trust its scores."},
    {SURGSDK_WRONG_FRAME_SHAPE, "wrong_frame_shape",
     "A frame needs one pose for each of the model's tools, and one value for each of its extra channels."},
    {SURGSDK_TIME_NOT_FINITE, "time_not_finite", "A frame's time is infinite or not a number."},
    {SURGSDK_TIME_BACKWARDS, "time_backwards",
     "Time runs backwards: a frame is older than the one before it. Reset the stream between actions."},
    {SURGSDK_ACTION_TOO_LONG, "action_too_long",
     "The action is longer than the stream can hold. Raise max_seconds, or max_rate for a fast tracker."},
    {SURGSDK_OUTPUT_TOO_SMALL, "output_too_small", "The array for the output is too small."},
    {SURGSDK_AXES_UNKNOWN, "axes_unknown",
     "The model was trained on recordings with unknown axes, so poses cannot be converted for it. Give them "
     "in the axes of those recordings, or train it again with their axes declared."},
    {SURGSDK_TARGET_MISSING, "target_missing",
     "This needs a target, the planned line on the tissue, and none was given."},
    {SURGSDK_TARGET_NOT_A_LINE, "target_not_a_line", "A target needs two or more different points."},
    {SURGSDK_TARGET_NOT_FINITE, "target_not_finite",
     "A point or normal of the target is infinite or not a number."},
    {SURGSDK_TARGET_BAD_NORMAL, "target_bad_normal",
     "A target needs one normal, or one for each point, that points out of the tissue: it cannot be zero, or "
     "lie along the line."},
    {SURGSDK_TARGET_UNITS, "target_units",
     "The target's line is shorter than 1 mm or longer than 2 m. Check that it is in the same units as the "
     "poses."},
    {SURGSDK_TOO_SHORT, "too_short", "The action is too short, or has too few frames, to be scored."},
    {SURGSDK_NOT_MOVING, "not_moving", "The tool hardly moved."},
    {SURGSDK_TRACKING_LOST, "tracking_lost", "Tracking was lost for too long to bridge the gap."},
    {SURGSDK_IMPLAUSIBLE_UNITS, "implausible_units",
     "The motion is far larger or smaller than any the model was trained on. Check that it is in metres."},
    {SURGSDK_IMPLAUSIBLE_TIMING, "implausible_timing",
     "The frames are far sparser, or the action far longer, than any the model was trained on. Check that "
     "time is in seconds."},
    {SURGSDK_UNFAMILIAR_MOTION, "unfamiliar_motion",
     "The motion is unlike the task that the model was trained on. If it is that task, check that rotations "
     "and extra channels hold real values."},
    {SURGSDK_ROUNDED_POSITIONS, "rounded_positions",
     "The positions were rounded to millimetres or more, which would change the score. Keep all their "
     "digits."},
    {SURGSDK_NO_CONTACT, "no_contact",
     "The tool never touched the tissue near the target. If it did, check that the target has the same "
     "origin, axes and units as the poses, and that their position is the tool's tip."},
};
constexpr Description kUnknown = {-1, "unknown", "This library has no such status."};

const Description& describe(surgsdk_status status) {
  for (const Description& description : kDescriptions) {
    if (description.status == status) return description;
  }
  return kUnknown;
}

}  // namespace

const char* surgsdk_status_name(surgsdk_status status) { return describe(status).name; }

const char* surgsdk_status_message(surgsdk_status status) { return describe(status).message; }

int32_t surgsdk_status_is_refusal(surgsdk_status status) { return status >= SURGSDK_TOO_SHORT ? 1 : 0; }

const char* surgsdk_version() { return SURGSDK_VERSION; }

uint32_t surgsdk_abi_version() { return SURGSDK_ABI_VERSION; }
