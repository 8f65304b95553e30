/* calls [ONCE], in a case's folder: the score, and then the median nanoseconds of a frame, a score, an
 * explanation and a pooled level. With a target, each frame also asks for the next attempt. Calls.cs and
 * calls.mjs do the same. With an argument it only scores, for counting instructions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surgsdk.h>
#include <time.h>

enum { kRoom = 1 << 22, kRepeats = 31, kAttempts = 10 };

static float frames[kRoom], target[kRoom];
static size_t frame_count, frame_floats;
static surgsdk_model* model;
static surgsdk_model_info info = {sizeof info};
static surgsdk_stream* stream;
static surgsdk_result results[kAttempts];

static void require(surgsdk_status status) {
  if (status == SURGSDK_OK) return;
  fputs(surgsdk_status_message(status), stderr);
  exit(1);
}

static size_t read_floats(const char* name, float* floats) {
  FILE* file = fopen(name, "rb");
  if (file == NULL) exit(2);
  const size_t count = fread(floats, sizeof *floats, kRoom, file);
  fclose(file);
  return count;
}

static void push_all(void) {
  const int32_t has_target = surgsdk_model_needs_target(model);
  surgsdk_attempt attempt = {sizeof attempt};
  require(surgsdk_stream_reset(stream));
  for (size_t i = 0; i < frame_count; ++i) {
    const float* frame = frames + i * frame_floats;
    double time = 0;
    memcpy(&time, frame, sizeof time);
    require(surgsdk_stream_push(stream, time, (const surgsdk_pose*)(frame + 2), info.tools,
                                frame + frame_floats - info.extras, info.extras));
    if (has_target) require(surgsdk_stream_next_attempt(stream, &attempt));
  }
}

static void score(void) {
  results[0].size = sizeof *results;
  require(surgsdk_stream_score(stream, NULL, results));
}

static void explain(void) {
  surgsdk_moment moments[SURGSDK_MAX_MOMENTS];
  int32_t count = 0;
  require(surgsdk_stream_explain(stream, NULL, moments, SURGSDK_MAX_MOMENTS, &count));
}

static void pool(void) {
  surgsdk_level level = {sizeof level};
  require(surgsdk_model_pool(model, results, kAttempts, &level));
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

/* The frames are new each time, since a stream keeps what it has worked out. */
static double median(void (*call)(void)) {
  double times[kRepeats];
  for (int i = 0; i < kRepeats; ++i) {
    push_all();
    const double start = nanoseconds();
    call();
    times[i] = nanoseconds() - start;
  }
  qsort(times, kRepeats, sizeof *times, ascending);
  return times[kRepeats / 2];
}

int main(int count, char** arguments) {
  (void)arguments;
  require(surgsdk_model_load_file("model", NULL, &model));
  require(surgsdk_model_get_info(model, &info));
  require(surgsdk_stream_create(model, NULL, &stream));
  frame_floats = 2 + info.tools * (sizeof(surgsdk_pose) / sizeof *frames) + info.extras;
  frame_count = read_floats("frames", frames) / frame_floats;
  if (surgsdk_model_needs_target(model)) {
    const int32_t points = (int32_t)(read_floats("target", target) / 6);
    require(surgsdk_stream_set_target(stream, 0, target, points, target + 3 * (size_t)points, points));
  }
  push_all();
  score();
  printf("%.9g\n", results[0].score);
  if (count > 1) return 0;
  for (int i = 1; i < kAttempts; ++i) results[i] = results[0];
  printf("%f\n", median(push_all) / (double)frame_count);
  printf("%f\n", median(score));
  printf("%f\n", median(explain));
  printf("%f\n", median(pool));
  return 0;
}
