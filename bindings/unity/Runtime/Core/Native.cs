using System;
using System.Runtime.InteropServices;

namespace SurgSdk
{
    // surgsdk.h, line for line. Only handles and blittable types cross, so that Mono and IL2CPP agree.
    internal static unsafe class Native
    {
        public const uint AbiVersion = 1;
        public const int MaxClasses = 16;
        public const int MaxMoments = 32;
        public const int MetricCount = 11;
        public const int TargetMetricCount = 10;
        public const int MaxTargetPoints = 100000;
        public const int Never = -1;

        const string Name = "surgsdk";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_status_name(Status status);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_status_message(Status status);

        [DllImport(Name, CallingConvention = C)]
        public static extern int surgsdk_status_is_refusal(Status status);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_version();

        [DllImport(Name, CallingConvention = C)]
        public static extern uint surgsdk_abi_version();

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_poses_to_openxr(Axes axes, ToolPose* poses, int count);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_metric_name(Metric metric);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_load(
            void* bytes, ulong size, ModelOptions* options, out ModelHandle model);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_load_file(
            IntPtr path, ModelOptions* options, out ModelHandle model);

        [DllImport(Name, CallingConvention = C)]
        public static extern void surgsdk_model_free(IntPtr model);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_get_info(ModelHandle model, ModelInfo* info);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_model_tool_name(ModelHandle model, int tool);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_model_extra_name(ModelHandle model, int extra);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_model_class_name(ModelHandle model, int index);

        [DllImport(Name, CallingConvention = C)]
        public static extern int surgsdk_model_uses_rotation(ModelHandle model, int tool);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_expert_range(
            ModelHandle model, int tool, float* low, float* high, int count);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_self_test(ModelHandle model);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_create(
            ModelHandle model, StreamOptions* options, out StreamHandle stream);

        [DllImport(Name, CallingConvention = C)]
        public static extern void surgsdk_stream_free(IntPtr stream);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_push(
            StreamHandle stream, double time, ToolPose* poses, int poseCount, float* extras, int extraCount);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_reset(StreamHandle stream);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_score(
            StreamHandle stream, ScoreOptions* options, ScoreResult* result);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_window_scores(
            StreamHandle stream, float* scores, int capacity);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_explain(
            StreamHandle stream, ScoreOptions* options, Moment* moments, int capacity, int* count);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_metrics(
            StreamHandle stream, ScoreOptions* options, int tool, float* metrics, int count);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_predict(
            StreamHandle stream, ScoreOptions* options, float* windows, int count, int steps, float* mean,
            float* variance);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_model_pool(
            ModelHandle model, ScoreResult* results, int count, SkillLevel* level);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_level_decide(SkillLevel* level, float passMark, PassDecision* decision);

        [DllImport(Name, CallingConvention = C)]
        public static extern float surgsdk_model_rating(ModelHandle model, float score);

        [DllImport(Name, CallingConvention = C)]
        public static extern int surgsdk_model_needs_target(ModelHandle model);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_set_target(
            StreamHandle stream, int tool, float* path, int points, float* normals, int normalCount);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_next_attempt(StreamHandle stream, FoundAttempt* attempt);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr surgsdk_target_metric_name(TargetMetric metric);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status surgsdk_stream_target_metrics(
            StreamHandle stream, ScoreOptions* options, float* metrics, int count);
    }
}
