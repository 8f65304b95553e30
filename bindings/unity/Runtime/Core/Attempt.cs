using System;
using System.Linq;

namespace SurgSdk
{
    // The buffers of one action. The game's thread fills them, the worker assesses them, and they are reused.
    internal sealed class Attempt : IDisposable
    {
        const float SecondsWithoutModel = 120;

        readonly Model model;
        readonly FrameLayout layout;
        readonly StreamOptions options;
        readonly int[] toolOrder, extraOrder;
        readonly ToolPose[] orderedPoses;
        readonly float[] orderedExtras;
        Recording recording;
        string recordingPath;
        Target target;

        public Attempt(Model model, FrameLayout layout, StreamOptions options)
        {
            this.model = model;
            this.layout = layout;
            this.options = options;
            if (model == null) return;
            toolOrder = layout.FindTools(model);
            extraOrder = layout.FindExtras(model);
            orderedPoses = new ToolPose[toolOrder.Length];
            orderedExtras = new float[extraOrder.Length];
            Stream = new PoseStream(model, options);
        }

        // Null without a model.
        public PoseStream Stream { get; }

        public void Start(string recordTo, Target aimedAt)
        {
            if (aimedAt != null) FrameLayout.FindTool(layout.Tools, aimedAt);
            Stream?.SetTarget(aimedAt);
            target = aimedAt;
            recordingPath = recordTo;
            if (recordTo != null && recording == null)
            {
                float seconds =
                    options.MaxSeconds > 0 ? options.MaxSeconds : model?.Info.MaxSeconds ?? SecondsWithoutModel;
                recording = new Recording(layout, options.Axes, (int)(seconds * options.MaxRate) + 1);
            }
            recording?.Clear();
            Stream?.Reset();
        }

        public void Push(double time, ToolPose[] poses, float[] extras)
        {
            if (recordingPath != null) recording.Add(time, poses, extras);
            if (Stream == null) return;
            for (int i = 0; i < toolOrder.Length; i++) orderedPoses[i] = poses[toolOrder[i]];
            for (int i = 0; i < extraOrder.Length; i++) orderedExtras[i] = extras[extraOrder[i]];
            Stream.Push(time, orderedPoses, orderedExtras);
        }

        public Assessment Assess(bool explain)
        {
            Assessment assessment = Score();
            if (explain && assessment.IsScored) Try(Explain, assessment);
            if (recordingPath != null) Try(Save, assessment);
            return assessment;
        }

        public void Dispose() => Stream?.Dispose();

        Assessment Score()
        {
            if (Stream == null) return new Assessment("no_model", "There is no model to score the action with.");
            Status status = Stream.TryScore(out ScoreResult result);
            if (status != Status.Ok) return new Assessment(status.Name(), status.Message());
            return new Assessment { Result = result };
        }

        void Explain(Assessment assessment)
        {
            assessment.Tools = model.Tools.Select((name, tool) =>
                new ToolReport { Name = name, Metrics = Stream.Metrics(tool), Experts = model.ExpertRange(tool) })
                .ToArray();
            if (target != null) assessment.AgainstTarget = Stream.TargetMetrics();
            var moments = new Moment[PoseStream.MaxMoments];
            assessment.Moments = moments.Take(Stream.Explain(moments)).ToArray();
        }

        void Save(Assessment assessment)
        {
            recording.Target = target;
            recording.Save(recordingPath);
            assessment.RecordingPath = recordingPath;
        }

        // An exception that escaped would end the worker, and with it every later score.
        static void Try(Action<Assessment> step, Assessment assessment)
        {
            try
            {
                step(assessment);
            }
            catch (Exception error)
            {
                assessment.Errors.Add(error);
            }
        }
    }
}
