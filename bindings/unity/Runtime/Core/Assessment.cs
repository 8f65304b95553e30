using System;
using System.Collections.Generic;

namespace SurgSdk
{
    /// <summary>What came of one action: a score, or the reason why there is none.</summary>
    public sealed class Assessment
    {
        internal Assessment() { }

        /// <summary>An action that has no score.</summary>
        public Assessment(string reason, string message)
        {
            Reason = reason;
            Message = message;
        }

        public bool IsScored => Reason == null;

        /// <summary>From 0 to 10. Like the interval, it is NaN unless the action was scored.</summary>
        public float Score => IsScored ? Result.Score : float.NaN;

        public float Low => IsScored ? Result.Low : float.NaN;
        public float High => IsScored ? Result.High : float.NaN;
        public ScoreResult Result { get; internal set; }

        /// <summary>Why there is no score, as a name such as "too_short". Null if there is one.</summary>
        public string Reason { get; internal set; }

        /// <summary>The same as a sentence.</summary>
        public string Message { get; internal set; }

        /// <summary>What each stretch did to the score. Empty unless an explanation was asked for.</summary>
        public IReadOnlyList<Moment> Moments { get; internal set; } = Array.Empty<Moment>();

        /// <summary>Each of the model's tools. Empty unless an explanation was asked for.</summary>
        public IReadOnlyList<ToolReport> Tools { get; internal set; } = Array.Empty<ToolReport>();

        /// <summary>Null unless there was a target, and an explanation was asked for.</summary>
        public TargetMetrics? AgainstTarget { get; internal set; }

        /// <summary>The file that holds the action. Null unless it was recorded and saved.</summary>
        public string RecordingPath { get; internal set; }

        /// <summary>What went wrong in saving or explaining the action. Neither affects its score.</summary>
        public IList<Exception> Errors { get; } = new List<Exception>();

        public override string ToString() => IsScored ? Result.ToString() : Message;
    }

    /// <summary>One tool's classical metrics, beside those of the best-rated training recordings.</summary>
    public sealed class ToolReport
    {
        public string Name { get; internal set; }
        public Metrics Metrics { get; internal set; }
        public ExpertRange Experts { get; internal set; }
    }
}
