/* surgsdk: scores surgical tool motion from 0 to 10. This header is the whole C API, and its reference.
 *
 *   surgsdk_model* model;
 *   surgsdk_stream* stream;
 *   surgsdk_result result = {sizeof result};
 *   surgsdk_model_load_file("cut.surgmodel", NULL, &model);
 *   surgsdk_stream_create(model, NULL, &stream);
 *   each frame: surgsdk_stream_push(stream, seconds, &pose, 1, NULL, 0);
 *   surgsdk_status status = surgsdk_stream_score(stream, NULL, &result);
 *   if (status == SURGSDK_OK) show(result.score, result.low, result.high);
 *   else explain(surgsdk_status_message(status));
 *   surgsdk_stream_free(stream);
 *   surgsdk_model_free(model);
 *
 * Threading rule. A model never changes, and any number of threads may share it. A stream has two sides, and
 * each may be used by one thread at a time: feeding (push, reset) and reading (every other call). The two
 * sides may run at once, and neither waits for the other. Free a handle only when no call is using it. A
 * stream keeps its model alive, so handles may be freed in any order.
 *
 * ABI rule. Within one SURGSDK_ABI_VERSION, functions and codes are only added, and structs only grow at the
 * end. A struct that can grow starts with `size`: set it to its sizeof. Zero in any other option selects the
 * default, and so does a null pointer to options.
 *
 * The library starts no threads, keeps no global state and never prints or aborts. Only the calls that load,
 * create or self-test allocate. Results do not depend on the caller's floating-point mode.
 */
#ifndef SURGSDK_H
#define SURGSDK_H

#include <stdint.h>

#if defined(_WIN32) && defined(SURGSDK_BUILDING)
#define SURGSDK_API __declspec(dllexport)
#elif defined(_WIN32)
#define SURGSDK_API
#else
#define SURGSDK_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SURGSDK_ABI_VERSION 1
#define SURGSDK_MAX_CLASSES 16

/* ---- Status ---- */

typedef int32_t surgsdk_status;
enum {
  SURGSDK_OK = 0,

  /* The call was wrong, or could not be carried out. */
  SURGSDK_NULL_POINTER = 1,
  SURGSDK_BAD_ARGUMENT = 2,
  SURGSDK_VERSION_MISMATCH = 3,
  SURGSDK_OUT_OF_MEMORY = 4,
  SURGSDK_FILE_UNREADABLE = 5,
  SURGSDK_NOT_A_MODEL = 6,
  SURGSDK_MODEL_DAMAGED = 7,
  SURGSDK_MODEL_TOO_NEW = 8,
  SURGSDK_SELF_TEST_FAILED = 9,
  SURGSDK_WRONG_FRAME_SHAPE = 10,
  SURGSDK_TIME_NOT_FINITE = 11,
  SURGSDK_TIME_BACKWARDS = 12,
  SURGSDK_ACTION_TOO_LONG = 13,
  SURGSDK_OUTPUT_TOO_SMALL = 14,
  SURGSDK_AXES_UNKNOWN = 15,
  SURGSDK_TARGET_MISSING = 20,
  SURGSDK_TARGET_NOT_A_LINE = 21,
  SURGSDK_TARGET_NOT_FINITE = 22,
  SURGSDK_TARGET_BAD_NORMAL = 23,
  SURGSDK_TARGET_UNITS = 24,

  /* Refusals: the call was right, but this motion cannot fairly be scored. */
  SURGSDK_TOO_SHORT = 100,
  SURGSDK_NOT_MOVING = 101,
  SURGSDK_TRACKING_LOST = 102,
  SURGSDK_IMPLAUSIBLE_UNITS = 103,
  SURGSDK_IMPLAUSIBLE_TIMING = 104,
  SURGSDK_UNFAMILIAR_MOTION = 105,
  SURGSDK_ROUNDED_POSITIONS = 106,
  SURGSDK_NO_CONTACT = 107
};

/* The strings are static: a snake_case name such as "too_short", and a sentence with cause and remedy. */
SURGSDK_API const char* surgsdk_status_name(surgsdk_status status);
SURGSDK_API const char* surgsdk_status_message(surgsdk_status status);
SURGSDK_API int32_t surgsdk_status_is_refusal(surgsdk_status status);

/* The release, such as "0.2.0". */
SURGSDK_API const char* surgsdk_version(void);
/* Compare it with SURGSDK_ABI_VERSION before any other call. */
SURGSDK_API uint32_t surgsdk_abi_version(void);

/* ---- Poses ---- */

/* How the caller's poses are expressed. Times are always in seconds. */
enum {
  SURGSDK_AXES_MODEL = 0,  /* as the model has them: OpenXR, or the unknown axes it was trained on */
  SURGSDK_AXES_OPENXR = 1, /* right-handed; X right, Y up, Z back; metres */
  SURGSDK_AXES_UNITY = 2,  /* left-handed; X right, Y up, Z forward; metres */
  SURGSDK_AXES_UNREAL = 3, /* left-handed; X forward, Y right, Z up; centimetres */
  SURGSDK_AXES_ROS = 4     /* right-handed; X forward, Y left, Z up; metres */
};

typedef struct surgsdk_pose {
  float position[3];
  float rotation[4]; /* a quaternion, xyzw; ignored where the model uses only this tool's position */
  int32_t valid;     /* 0 while tracking is lost */
} surgsdk_pose;

/* Rewrites poses in place from `axes` into OpenXR's axes and metres, as a recorder needs them. */
SURGSDK_API surgsdk_status surgsdk_poses_to_openxr(int32_t axes, surgsdk_pose* poses, int32_t count);

/* ---- Classical metrics of one tool ---- */

enum {
  SURGSDK_METRIC_TIME = 0,         /* s */
  SURGSDK_METRIC_PATH_LENGTH = 1,  /* m */
  SURGSDK_METRIC_ANGULAR_PATH = 2, /* rad; 0 without rotation */
  SURGSDK_METRIC_MEAN_SPEED = 3,   /* m/s */
  SURGSDK_METRIC_PEAK_SPEED = 4,   /* m/s */
  SURGSDK_METRIC_IDLE_TIME = 5,    /* s */
  SURGSDK_METRIC_MOVEMENTS = 6,    /* distinct peaks of speed */
  SURGSDK_METRIC_STRAIGHTNESS = 7, /* chord over path length, 0 to 1 */
  SURGSDK_METRIC_SPARC = 8,        /* spectral arc length; nearer 0 is smoother */
  SURGSDK_METRIC_LOG_JERK = 9,     /* log dimensionless jerk; nearer 0 is smoother */
  SURGSDK_METRIC_COORDINATION = 10 /* correlation of speed with the partner tool's; 0 without one */
};
#define SURGSDK_METRIC_COUNT 11

/* A static snake_case name, such as "path_length". Null where there is no such metric. */
SURGSDK_API const char* surgsdk_metric_name(int32_t metric);

/* ---- Model ---- */

typedef struct surgsdk_model surgsdk_model;

/* Kernel tiers. All give the same results; by default the fastest that the CPU has is used. */
enum {
  SURGSDK_TIER_BEST = 0,
  SURGSDK_TIER_SCALAR = 1,
  SURGSDK_TIER_AVX2 = 2,
  SURGSDK_TIER_AVX_VNNI = 3,
  SURGSDK_TIER_AVX512_VNNI = 4,
  SURGSDK_TIER_NEON = 5,
  SURGSDK_TIER_NEON_DOTPROD = 6,
  SURGSDK_TIER_WASM_SIMD = 7
};

typedef struct surgsdk_model_options {
  uint32_t size;
  int32_t max_tier; /* use no tier above this one */
} surgsdk_model_options;

typedef struct surgsdk_model_info {
  uint32_t size;
  int32_t tools;      /* poses per frame */
  int32_t extras;     /* extra channels per frame */
  int32_t classes;    /* ordered from worst to best */
  int32_t channels;   /* of a window, for surgsdk_stream_predict */
  int32_t passes;     /* the default number of dropout passes */
  int32_t axes_known; /* 0 if it was trained on recordings that did not declare their axes */
  int32_t calibrated; /* 0 if its intervals could not be calibrated on rated, unseen people */
  int32_t tier;       /* the kernels in use */
  float max_seconds;  /* a stream's default */
} surgsdk_model_info;

/* The bytes are copied: free them as soon as this returns. */
SURGSDK_API surgsdk_status surgsdk_model_load(const void* bytes, uint64_t size,
                                              const surgsdk_model_options* options, surgsdk_model** model);
/* The path is as fopen takes it. */
SURGSDK_API surgsdk_status surgsdk_model_load_file(const char* path, const surgsdk_model_options* options,
                                                   surgsdk_model** model);
/* Null is allowed. */
SURGSDK_API void surgsdk_model_free(surgsdk_model* model);

SURGSDK_API surgsdk_status surgsdk_model_get_info(const surgsdk_model* model, surgsdk_model_info* info);
/* Names are UTF-8 and live as long as the model. Null where the index is out of range. */
SURGSDK_API const char* surgsdk_model_tool_name(const surgsdk_model* model, int32_t tool);
SURGSDK_API const char* surgsdk_model_extra_name(const surgsdk_model* model, int32_t extra);
/* Such as "novice". Also null where the model was trained on numbers, and so its classes have no names. */
SURGSDK_API const char* surgsdk_model_class_name(const surgsdk_model* model, int32_t index);
/* 1 if the model uses this tool's rotation. 0 if it uses only its position, or there is no such tool. */
SURGSDK_API int32_t surgsdk_model_uses_rotation(const surgsdk_model* model, int32_t tool);
/* The range of each metric over the best-rated training recordings. `count` floats are written to each array,
 * indexed by SURGSDK_METRIC_*; it is at most SURGSDK_METRIC_COUNT. */
SURGSDK_API surgsdk_status surgsdk_model_expert_range(const surgsdk_model* model, int32_t tool, float* low,
                                                      float* high, int32_t count);
/* Runs the input stored in the model, and checks that this device gives the stored output. */
SURGSDK_API surgsdk_status surgsdk_model_self_test(const surgsdk_model* model);

/* ---- Stream: one action's poses ---- */

typedef struct surgsdk_stream surgsdk_stream;

typedef struct surgsdk_stream_options {
  uint32_t size;
  int32_t axes;      /* SURGSDK_AXES_* */
  float max_seconds; /* the longest action; the default comes from the model */
  float max_rate;    /* the most frames per second, on average over max_seconds; 240 by default */
} surgsdk_stream_options;

#define SURGSDK_NO_DROPOUT (-1)

typedef struct surgsdk_score_options {
  uint32_t size;
  int32_t passes;      /* of MC-dropout, or SURGSDK_NO_DROPOUT; the default comes from the model */
  uint64_t seed;       /* the same model, poses and seed give the same result */
  double last_seconds; /* use only the end of the action, for live feedback; the whole by default */
} surgsdk_score_options;

typedef struct surgsdk_result {
  uint32_t size;
  float score;                              /* 0 to 10 */
  float low;                                /* the 90% interval */
  float high;                               /* likewise */
  float entropy;                            /* of the mean probabilities, in nats */
  float uncertainty;                        /* -sum(v log v) over the classes' variances v */
  int32_t calibrated;                       /* 0 if the interval is a cautious width, not a measured one */
  int32_t windows;                          /* how many were scored */
  int32_t classes;                          /* how many entries of the arrays are used */
  float probabilities[SURGSDK_MAX_CLASSES]; /* the mean over passes and windows */
  float variance[SURGSDK_MAX_CLASSES];      /* over passes, averaged over windows */
} surgsdk_result;

/* A stretch of the action, and what it did to the score. */
typedef struct surgsdk_moment {
  double start;        /* in the caller's own times */
  double end;          /* likewise */
  double contribution; /* in points; negative where passing smoothly would have scored higher */
} surgsdk_moment;
#define SURGSDK_MAX_MOMENTS 32

SURGSDK_API surgsdk_status surgsdk_stream_create(const surgsdk_model* model,
                                                 const surgsdk_stream_options* options,
                                                 surgsdk_stream** stream);
/* Null is allowed. */
SURGSDK_API void surgsdk_stream_free(surgsdk_stream* stream);

/* Adds one frame: a pose per tool and a value per extra channel, in the model's order. A frame that is
 * rejected changes nothing. A full stream drops its oldest frames, so that last_seconds keeps working, but
 * the whole action then gets SURGSDK_ACTION_TOO_LONG. */
SURGSDK_API surgsdk_status surgsdk_stream_push(surgsdk_stream* stream, double time, const surgsdk_pose* poses,
                                               int32_t pose_count, const float* extras, int32_t extra_count);
/* Forgets the action, and starts the next. Its clock may start anywhere. */
SURGSDK_API surgsdk_status surgsdk_stream_reset(surgsdk_stream* stream);

/* Scores the frames pushed so far, and keeps them. `result` is written only on success. */
SURGSDK_API surgsdk_status surgsdk_stream_score(surgsdk_stream* stream, const surgsdk_score_options* options,
                                                surgsdk_result* result);
/* Copies the result.windows scores, one per window, that the last call of surgsdk_stream_score found. */
SURGSDK_API surgsdk_status surgsdk_stream_window_scores(const surgsdk_stream* stream, float* scores,
                                                        int32_t capacity);
/* Splits the action into *count moments, at most SURGSDK_MAX_MOMENTS. They lose no more in all than the
 * score lacks of 10. It costs a few scores with the default recipe, and two for each moment with a network.
 */
SURGSDK_API surgsdk_status surgsdk_stream_explain(surgsdk_stream* stream,
                                                  const surgsdk_score_options* options,
                                                  surgsdk_moment* moments, int32_t capacity, int32_t* count);
/* Writes `count` metrics of one tool, indexed by SURGSDK_METRIC_*; it is at most SURGSDK_METRIC_COUNT. */
SURGSDK_API surgsdk_status surgsdk_stream_metrics(surgsdk_stream* stream,
                                                  const surgsdk_score_options* options, int32_t tool,
                                                  float* metrics, int32_t count);
/* The bare network, in the stream's working memory: `windows` is count x steps x info.channels, already
 * normalised, with no more steps than the stream's own windows can have. `mean` and `variance` each receive
 * count x info.classes floats. */
SURGSDK_API surgsdk_status surgsdk_stream_predict(surgsdk_stream* stream,
                                                  const surgsdk_score_options* options, const float* windows,
                                                  int32_t count, int32_t steps, float* mean, float* variance);

/* ---- Proficiency: one person's attempts ---- */

/* The interval reaches hypot(lasting, fading) to each side of the score, within the scale. */
typedef struct surgsdk_level {
  uint32_t size;
  float score;        /* the attempts' mean, 0 to 10 */
  float low;          /* the 90% interval for the person's mean rating */
  float high;         /* likewise */
  float lasting;      /* the error that belongs to the person, which no number of attempts removes */
  float fading;       /* the error that shrinks with the root of the attempts */
  int32_t attempts;   /* how many were pooled */
  int32_t calibrated; /* 0 if the interval is a cautious width, not a measured one */
} surgsdk_level;

enum {
  SURGSDK_OUTCOME_UNDECIDED = 0,
  SURGSDK_OUTCOME_PASS = 1, /* the whole interval reaches the pass mark */
  SURGSDK_OUTCOME_FAIL = 2  /* the whole interval is below it */
};
#define SURGSDK_NEVER (-1)

typedef struct surgsdk_decision {
  int32_t outcome; /* SURGSDK_OUTCOME_* */
  int32_t
      more_attempts; /* about how many more at this level would settle it: 0 once it is, or SURGSDK_NEVER */
} surgsdk_decision;

/* Pools one or more results that this model gave one person. Only their size, score, low, high and calibrated
 * are read, so those are all that you need keep between sessions. */
SURGSDK_API surgsdk_status surgsdk_model_pool(const surgsdk_model* model, const surgsdk_result* results,
                                              int32_t count, surgsdk_level* level);
/* The pass mark is from 0 to 10. */
SURGSDK_API surgsdk_status surgsdk_level_decide(const surgsdk_level* level, float pass_mark,
                                                surgsdk_decision* decision);
/* Any score, or end of an interval, on the raters' own scale. NaN where the model has no such scale. */
SURGSDK_API float surgsdk_model_rating(const surgsdk_model* model, float score);

/* ---- Target: the planned line, and the attempts at it ---- */

#define SURGSDK_MAX_TARGET_POINTS 100000

/* 1 if the model judges against a target, and so scores nothing without one. */
SURGSDK_API int32_t surgsdk_model_needs_target(const surgsdk_model* model);

/* Plans a line for one tool, whose position is then its tip. `path` is points x 3, in the order of cutting,
 * and `normals` is normal_count x 3: the tissue's outward normal, once or for each point. Both are in the
 * stream's axes and units, and are copied. The line is from 1 mm to 2 m long. From then on the action is the
 * time in contact, for any model. The target outlasts resets. Zero points take it away, and so does a target
 * that is rejected. This call is on the reading side. */
SURGSDK_API surgsdk_status surgsdk_stream_set_target(surgsdk_stream* stream, int32_t tool, const float* path,
                                                     int32_t points, const float* normals,
                                                     int32_t normal_count);

enum {
  SURGSDK_ATTEMPT_STATE_NONE = 0,
  SURGSDK_ATTEMPT_STATE_TOUCHING = 1, /* on the tissue, but it may be only a tap */
  SURGSDK_ATTEMPT_STATE_UNDER_WAY = 2,
  SURGSDK_ATTEMPT_STATE_ENDED = 3 /* reported once for each attempt */
};

typedef struct surgsdk_attempt {
  uint32_t size;
  int32_t state; /* SURGSDK_ATTEMPT_STATE_* */
  double start;  /* of the contact, in the caller's own times */
  double end;    /* likewise, so far */
} surgsdk_attempt;

/* Finds attempts in a stream that is never reset. It reads the frames pushed since its last call, and stops
 * at the end of an attempt. Once it has reported one as under way or ended, the calls that score, explain and
 * measure take that attempt as the action. Call it before the stream is full: otherwise it skips the frames
 * so far, and says SURGSDK_ACTION_TOO_LONG. */
SURGSDK_API surgsdk_status surgsdk_stream_next_attempt(surgsdk_stream* stream, surgsdk_attempt* attempt);

/* Means are along the line. A tool's up axis is its Y, or its Z in Unreal's and ROS's axes. Without a
 * rotation, the angles are 0. */
enum {
  SURGSDK_TARGET_METRIC_DISTANCE = 0,     /* m to the side of the line, as a root mean square */
  SURGSDK_TARGET_METRIC_MAX_DISTANCE = 1, /* m */
  SURGSDK_TARGET_METRIC_DEPTH = 2,        /* m below the surface, on average; negative above it */
  SURGSDK_TARGET_METRIC_MAX_DEPTH = 3,    /* m */
  SURGSDK_TARGET_METRIC_COVERAGE = 4,     /* the share of the line that was cut, 0 to 1 */
  SURGSDK_TARGET_METRIC_OVERSHOOT = 5,    /* m past the line's two ends */
  SURGSDK_TARGET_METRIC_DIRECTION = 6,    /* from 1, all forwards, to -1, all backwards */
  SURGSDK_TARGET_METRIC_BLADE_ANGLE = 7,  /* rad from the normal to the tool's mean up axis */
  SURGSDK_TARGET_METRIC_LEAN = 8,         /* rad by which that axis leans sideways, as a root mean square */
  SURGSDK_TARGET_METRIC_CONTACT_TIME = 9  /* s */
};
#define SURGSDK_TARGET_METRIC_COUNT 10

/* A static snake_case name, such as "coverage". Null where there is no such metric. */
SURGSDK_API const char* surgsdk_target_metric_name(int32_t metric);
/* Writes `count` of them, indexed by SURGSDK_TARGET_METRIC_*; it is at most SURGSDK_TARGET_METRIC_COUNT. */
SURGSDK_API surgsdk_status surgsdk_stream_target_metrics(surgsdk_stream* stream,
                                                         const surgsdk_score_options* options, float* metrics,
                                                         int32_t count);

#ifdef __cplusplus
}
#endif

#endif
