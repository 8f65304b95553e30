/* SurgStream, for GDScript: one tool's poses in, and a score out. Godot's axes are OpenXR's.
 * Each method but `score` returns an empty String, or else what went wrong. */
#include <string.h>
#include <surgsdk.h>

#include "godot.h"

typedef struct SurgStream {
  surgsdk_stream* stream;
} SurgStream;

static const char* message(const SurgStream* self, surgsdk_status status) {
  if (status == SURGSDK_NULL_POINTER && self->stream == NULL) return "No model is loaded. Call load first.";
  return status == SURGSDK_OK ? "" : surgsdk_status_message(status);
}

static void release(void* instance) {
  SurgStream* self = instance;
  surgsdk_stream_free(self->stream);
  self->stream = NULL;
}

static void load(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr error) {
  SurgStream* self = instance;
  release(self);
  int64_t size = 0;
  const uint8_t* bytes = godot_bytes(arguments[0], &size);
  surgsdk_model* model = NULL;
  surgsdk_status status = size > 0 ? surgsdk_model_load(bytes, size, NULL, &model) : SURGSDK_NOT_A_MODEL;
  if (status == SURGSDK_OK) status = surgsdk_model_self_test(model);
  if (status == SURGSDK_OK) status = surgsdk_stream_create(model, NULL, &self->stream);
  surgsdk_model_free(model); /* the stream keeps it alive */
  godot_set_string(error, message(self, status));
}

static void push(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr error) {
  SurgStream* self = instance;
  const double time = *(const double*)arguments[0];
  surgsdk_pose pose = {.valid = *(const GDExtensionBool*)arguments[3]};
  memcpy(pose.position, arguments[1], sizeof pose.position);
  memcpy(pose.rotation, arguments[2], sizeof pose.rotation);
  godot_set_string(error, message(self, surgsdk_stream_push(self->stream, time, &pose, 1, NULL, 0)));
}

static void reset(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr error) {
  SurgStream* self = instance;
  godot_set_string(error, message(self, surgsdk_stream_reset(self->stream)));
}

/* {score, low, high}, or else {reason, message}. */
static void score(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr answer) {
  SurgStream* self = instance;
  surgsdk_result result = {sizeof result};
  const surgsdk_status status = surgsdk_stream_score(self->stream, NULL, &result);
  if (status == SURGSDK_OK) {
    godot_put_number(answer, "score", result.score);
    godot_put_number(answer, "low", result.low);
    godot_put_number(answer, "high", result.high);
  } else {
    godot_put_text(answer, "reason", surgsdk_status_name(status));
    godot_put_text(answer, "message", message(self, status));
  }
}

static const GodotMethod methods[] = {
    {"load", load, GDEXTENSION_VARIANT_TYPE_STRING, {{"model", GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY}}},
    {"push",
     push,
     GDEXTENSION_VARIANT_TYPE_STRING,
     {{"seconds", GDEXTENSION_VARIANT_TYPE_FLOAT},
      {"position", GDEXTENSION_VARIANT_TYPE_VECTOR3},
      {"rotation", GDEXTENSION_VARIANT_TYPE_QUATERNION},
      {"tracked", GDEXTENSION_VARIANT_TYPE_BOOL}}},
    {"reset", reset, GDEXTENSION_VARIANT_TYPE_STRING},
    {"score", score, GDEXTENSION_VARIANT_TYPE_DICTIONARY},
    {NULL},
};

const GodotClass godot_class = {"SurgStream", sizeof(SurgStream), release, methods};
