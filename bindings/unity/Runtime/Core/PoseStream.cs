using System;
using System.Collections.Generic;
using static SurgSdk.SurgException;

namespace SurgSdk
{
    /// <summary>
    /// One action's poses. Any thread may call anything, and feeding never waits for scoring.
    /// Only the calls that return an array or throw make garbage.
    /// </summary>
    public sealed unsafe class PoseStream : IDisposable
    {
        public const int MaxMoments = Native.MaxMoments;

        readonly StreamHandle handle;
        readonly ModelInfo info;
        readonly IReadOnlyList<string> tools;

        // The library lets one thread at a time use each side of a stream.
        readonly object feeding = new object(), reading = new object();
        int windows;

        public PoseStream(Model model, StreamOptions options = default)
        {
            info = model.Info;
            tools = model.Tools;
            options.size = (uint)sizeof(StreamOptions);
            ThrowUnlessOk(Native.surgsdk_stream_create(model.Handle, &options, out handle));
        }

        /// <summary>Adds a frame, for a model of one tool. Time is in seconds.</summary>
        public void Push(double time, ToolPose pose)
        {
            lock (feeding) ThrowUnlessOk(Native.surgsdk_stream_push(handle, time, &pose, 1, null, 0));
        }

        /// <summary>Adds a frame: a pose per tool and a value per extra, in the model's order.</summary>
        public void Push(double time, ToolPose[] poses, float[] extras = null)
        {
            lock (feeding)
            fixed (ToolPose* pose = poses)
            fixed (float* extra = extras)
                ThrowUnlessOk(
                    Native.surgsdk_stream_push(handle, time, pose, poses.Length, extra, extras?.Length ?? 0));
        }

        /// <summary>Forgets the action, and starts the next. Its clock may start anywhere.</summary>
        public void Reset()
        {
            lock (feeding) ThrowUnlessOk(Native.surgsdk_stream_reset(handle));
        }

        /// <summary>From then on the action is the time in contact. It outlasts Reset; null takes it away.</summary>
        public void SetTarget(Target target)
        {
            int tool = target == null ? 0 : FrameLayout.FindTool(tools, target);
            int points = target?.Path.Length / 3 ?? 0, normalCount = target?.Normals.Length / 3 ?? 0;
            lock (reading)
            fixed (float* path = target?.Path)
            fixed (float* normals = target?.Normals)
                ThrowUnlessOk(Native.surgsdk_stream_set_target(handle, tool, path, points, normals, normalCount));
        }

        /// <summary>
        /// Reads the frames pushed since the last call, and stops at the end of an attempt. Once one is under way
        /// or has ended, it is the action that is scored, explained and measured.
        /// </summary>
        public FoundAttempt NextAttempt()
        {
            var attempt = new FoundAttempt { size = (uint)sizeof(FoundAttempt) };
            lock (reading) ThrowUnlessOk(Native.surgsdk_stream_next_attempt(handle, &attempt));
            return attempt;
        }

        public TargetMetrics TargetMetrics(ScoreOptions options = default)
        {
            var metrics = new TargetMetrics();
            options.size = (uint)sizeof(ScoreOptions);
            lock (reading)
                ThrowUnlessOk(
                    Native.surgsdk_stream_target_metrics(handle, &options, metrics.values, Native.TargetMetricCount));
            return metrics;
        }

        /// <summary>Scores the frames so far. The result holds only if the status is Ok.</summary>
        public Status TryScore(out ScoreResult result, ScoreOptions options = default)
        {
            var found = new ScoreResult { size = (uint)sizeof(ScoreResult) };
            options.size = (uint)sizeof(ScoreOptions);
            lock (reading)
            {
                Status status = Native.surgsdk_stream_score(handle, &options, &found);
                result = found;
                windows = found.Windows;
                return status;
            }
        }

        /// <summary>Scores the frames so far, or throws the reason why it cannot.</summary>
        public ScoreResult Score(ScoreOptions options = default)
        {
            ThrowUnlessOk(TryScore(out ScoreResult result, options));
            return result;
        }

        /// <summary>The score of each window, from the last call of Score or TryScore.</summary>
        public float[] WindowScores()
        {
            lock (reading)
            {
                var scores = new float[windows];
                if (windows == 0) return scores;
                fixed (float* first = scores)
                    ThrowUnlessOk(Native.surgsdk_stream_window_scores(handle, first, scores.Length));
                return scores;
            }
        }

        /// <summary>
        /// Fills an array of MaxMoments with what each moment did to the score, and returns how many there
        /// are. It costs about one score for each.
        /// </summary>
        public int Explain(Moment[] moments, ScoreOptions options = default)
        {
            int count;
            options.size = (uint)sizeof(ScoreOptions);
            lock (reading)
            fixed (Moment* first = moments)
                ThrowUnlessOk(Native.surgsdk_stream_explain(handle, &options, first, moments.Length, &count));
            return count;
        }

        public Metrics Metrics(int tool = 0, ScoreOptions options = default)
        {
            var metrics = new Metrics();
            options.size = (uint)sizeof(ScoreOptions);
            lock (reading)
                ThrowUnlessOk(
                    Native.surgsdk_stream_metrics(handle, &options, tool, metrics.values, Native.MetricCount));
            return metrics;
        }

        /// <summary>
        /// The bare network. It reads normalised windows as [count, steps, channels], and fills mean and
        /// variance as [count, classes].
        /// </summary>
        public void Predict(float[,,] windows, float[,] mean, float[,] variance, ScoreOptions options = default)
        {
            int count = windows.GetLength(0), steps = windows.GetLength(1);
            RequireShape(windows, count, info.Channels, nameof(windows));
            RequireShape(mean, count, info.Classes, nameof(mean));
            RequireShape(variance, count, info.Classes, nameof(variance));
            if (windows.Length == 0) ThrowUnlessOk(Status.BadArgument);
            options.size = (uint)sizeof(ScoreOptions);
            lock (reading)
            fixed (float* input = &windows[0, 0, 0], means = &mean[0, 0], variances = &variance[0, 0])
                ThrowUnlessOk(
                    Native.surgsdk_stream_predict(handle, &options, input, count, steps, means, variances));
        }

        /// <summary>A call that is running on another thread finishes first. Later ones throw.</summary>
        public void Dispose() => handle.Dispose();

        static void RequireShape(Array array, int first, int last, string name)
        {
            if (array.GetLength(0) != first || array.GetLength(array.Rank - 1) != last)
                throw new ArgumentException($"The first dimension must be {first} and the last {last}.", name);
        }
    }
}
