# The C API for Cython. surgsdk.h, beside this file, is its reference. No call needs the GIL.
from libc.stdint cimport int32_t, uint32_t, uint64_t

cdef extern from "surgsdk.h" nogil:
    enum:
        SURGSDK_ABI_VERSION
        SURGSDK_MAX_CLASSES

    ctypedef int32_t surgsdk_status

    enum:
        SURGSDK_OK
        SURGSDK_NULL_POINTER
        SURGSDK_BAD_ARGUMENT
        SURGSDK_VERSION_MISMATCH
        SURGSDK_OUT_OF_MEMORY
        SURGSDK_FILE_UNREADABLE
        SURGSDK_NOT_A_MODEL
        SURGSDK_MODEL_DAMAGED
        SURGSDK_MODEL_TOO_NEW
        SURGSDK_SELF_TEST_FAILED
        SURGSDK_WRONG_FRAME_SHAPE
        SURGSDK_TIME_NOT_FINITE
        SURGSDK_TIME_BACKWARDS
        SURGSDK_ACTION_TOO_LONG
        SURGSDK_OUTPUT_TOO_SMALL
        SURGSDK_AXES_UNKNOWN
        SURGSDK_TARGET_MISSING
        SURGSDK_TARGET_NOT_A_LINE
        SURGSDK_TARGET_NOT_FINITE
        SURGSDK_TARGET_BAD_NORMAL
        SURGSDK_TARGET_UNITS
        SURGSDK_TOO_SHORT
        SURGSDK_NOT_MOVING
        SURGSDK_TRACKING_LOST
        SURGSDK_IMPLAUSIBLE_UNITS
        SURGSDK_IMPLAUSIBLE_TIMING
        SURGSDK_UNFAMILIAR_MOTION
        SURGSDK_ROUNDED_POSITIONS
        SURGSDK_NO_CONTACT

    const char* surgsdk_status_name(surgsdk_status status)
    const char* surgsdk_status_message(surgsdk_status status)
    int32_t surgsdk_status_is_refusal(surgsdk_status status)
    const char* surgsdk_version()
    uint32_t surgsdk_abi_version()

    enum:
        SURGSDK_AXES_MODEL
        SURGSDK_AXES_OPENXR
        SURGSDK_AXES_UNITY
        SURGSDK_AXES_UNREAL
        SURGSDK_AXES_ROS

    ctypedef struct surgsdk_pose:
        float position[3]
        float rotation[4]
        int32_t valid

    surgsdk_status surgsdk_poses_to_openxr(int32_t axes, surgsdk_pose* poses, int32_t count)

    enum:
        SURGSDK_METRIC_TIME
        SURGSDK_METRIC_PATH_LENGTH
        SURGSDK_METRIC_ANGULAR_PATH
        SURGSDK_METRIC_MEAN_SPEED
        SURGSDK_METRIC_PEAK_SPEED
        SURGSDK_METRIC_IDLE_TIME
        SURGSDK_METRIC_MOVEMENTS
        SURGSDK_METRIC_STRAIGHTNESS
        SURGSDK_METRIC_SPARC
        SURGSDK_METRIC_LOG_JERK
        SURGSDK_METRIC_COORDINATION

    enum:
        SURGSDK_METRIC_COUNT

    const char* surgsdk_metric_name(int32_t metric)

    ctypedef struct surgsdk_model

    enum:
        SURGSDK_TIER_BEST
        SURGSDK_TIER_SCALAR
        SURGSDK_TIER_AVX2
        SURGSDK_TIER_AVX_VNNI
        SURGSDK_TIER_AVX512_VNNI
        SURGSDK_TIER_NEON
        SURGSDK_TIER_NEON_DOTPROD
        SURGSDK_TIER_WASM_SIMD

    ctypedef struct surgsdk_model_options:
        uint32_t size
        int32_t max_tier

    ctypedef struct surgsdk_model_info:
        uint32_t size
        int32_t tools
        int32_t extras
        int32_t classes
        int32_t channels
        int32_t passes
        int32_t axes_known
        int32_t calibrated
        int32_t tier
        float max_seconds

    surgsdk_status surgsdk_model_load(
        const void* bytes, uint64_t size, const surgsdk_model_options* options, surgsdk_model** model)
    surgsdk_status surgsdk_model_load_file(
        const char* path, const surgsdk_model_options* options, surgsdk_model** model)
    void surgsdk_model_free(surgsdk_model* model)
    surgsdk_status surgsdk_model_get_info(const surgsdk_model* model, surgsdk_model_info* info)
    const char* surgsdk_model_tool_name(const surgsdk_model* model, int32_t tool)
    const char* surgsdk_model_extra_name(const surgsdk_model* model, int32_t extra)
    const char* surgsdk_model_class_name(const surgsdk_model* model, int32_t index)
    int32_t surgsdk_model_uses_rotation(const surgsdk_model* model, int32_t tool)
    surgsdk_status surgsdk_model_expert_range(
        const surgsdk_model* model, int32_t tool, float* low, float* high, int32_t count)
    surgsdk_status surgsdk_model_self_test(const surgsdk_model* model)

    ctypedef struct surgsdk_stream

    ctypedef struct surgsdk_stream_options:
        uint32_t size
        int32_t axes
        float max_seconds
        float max_rate

    enum:
        SURGSDK_NO_DROPOUT

    ctypedef struct surgsdk_score_options:
        uint32_t size
        int32_t passes
        uint64_t seed
        double last_seconds

    ctypedef struct surgsdk_result:
        uint32_t size
        float score
        float low
        float high
        float entropy
        float uncertainty
        int32_t calibrated
        int32_t windows
        int32_t classes
        float probabilities[SURGSDK_MAX_CLASSES]
        float variance[SURGSDK_MAX_CLASSES]

    ctypedef struct surgsdk_moment:
        double start
        double end
        double contribution

    enum:
        SURGSDK_MAX_MOMENTS

    surgsdk_status surgsdk_stream_create(
        const surgsdk_model* model, const surgsdk_stream_options* options, surgsdk_stream** stream)
    void surgsdk_stream_free(surgsdk_stream* stream)
    surgsdk_status surgsdk_stream_push(
        surgsdk_stream* stream, double time, const surgsdk_pose* poses, int32_t pose_count,
        const float* extras, int32_t extra_count)
    surgsdk_status surgsdk_stream_reset(surgsdk_stream* stream)
    surgsdk_status surgsdk_stream_score(
        surgsdk_stream* stream, const surgsdk_score_options* options, surgsdk_result* result)
    surgsdk_status surgsdk_stream_window_scores(const surgsdk_stream* stream, float* scores, int32_t capacity)
    surgsdk_status surgsdk_stream_explain(
        surgsdk_stream* stream, const surgsdk_score_options* options, surgsdk_moment* moments,
        int32_t capacity, int32_t* count)
    surgsdk_status surgsdk_stream_metrics(
        surgsdk_stream* stream, const surgsdk_score_options* options, int32_t tool, float* metrics,
        int32_t count)
    surgsdk_status surgsdk_stream_predict(
        surgsdk_stream* stream, const surgsdk_score_options* options, const float* windows, int32_t count,
        int32_t steps, float* mean, float* variance)

    ctypedef struct surgsdk_level:
        uint32_t size
        float score
        float low
        float high
        float lasting
        float fading
        int32_t attempts
        int32_t calibrated

    enum:
        SURGSDK_OUTCOME_UNDECIDED
        SURGSDK_OUTCOME_PASS
        SURGSDK_OUTCOME_FAIL

    enum:
        SURGSDK_NEVER

    ctypedef struct surgsdk_decision:
        int32_t outcome
        int32_t more_attempts

    surgsdk_status surgsdk_model_pool(
        const surgsdk_model* model, const surgsdk_result* results, int32_t count, surgsdk_level* level)
    surgsdk_status surgsdk_level_decide(const surgsdk_level* level, float pass_mark, surgsdk_decision* decision)
    float surgsdk_model_rating(const surgsdk_model* model, float score)

    enum:
        SURGSDK_MAX_TARGET_POINTS

    int32_t surgsdk_model_needs_target(const surgsdk_model* model)
    surgsdk_status surgsdk_stream_set_target(
        surgsdk_stream* stream, int32_t tool, const float* path, int32_t points, const float* normals,
        int32_t normal_count)

    enum:
        SURGSDK_ATTEMPT_STATE_NONE
        SURGSDK_ATTEMPT_STATE_TOUCHING
        SURGSDK_ATTEMPT_STATE_UNDER_WAY
        SURGSDK_ATTEMPT_STATE_ENDED

    ctypedef struct surgsdk_attempt:
        uint32_t size
        int32_t state
        double start
        double end

    surgsdk_status surgsdk_stream_next_attempt(surgsdk_stream* stream, surgsdk_attempt* attempt)

    enum:
        SURGSDK_TARGET_METRIC_DISTANCE
        SURGSDK_TARGET_METRIC_MAX_DISTANCE
        SURGSDK_TARGET_METRIC_DEPTH
        SURGSDK_TARGET_METRIC_MAX_DEPTH
        SURGSDK_TARGET_METRIC_COVERAGE
        SURGSDK_TARGET_METRIC_OVERSHOOT
        SURGSDK_TARGET_METRIC_DIRECTION
        SURGSDK_TARGET_METRIC_BLADE_ANGLE
        SURGSDK_TARGET_METRIC_LEAN
        SURGSDK_TARGET_METRIC_CONTACT_TIME

    enum:
        SURGSDK_TARGET_METRIC_COUNT

    const char* surgsdk_target_metric_name(int32_t metric)
    surgsdk_status surgsdk_stream_target_metrics(
        surgsdk_stream* stream, const surgsdk_score_options* options, float* metrics, int32_t count)
