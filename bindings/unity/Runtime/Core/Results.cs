using System;
using System.Runtime.InteropServices;

namespace SurgSdk
{
    /// <summary>A score from 0 to 10, with its 90% interval.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct ScoreResult
    {
        internal uint size;
        public readonly float Score, Low, High;
        public readonly float Entropy, Uncertainty;
        readonly int calibrated;
        public readonly int Windows, Classes;
        fixed float probabilities[Native.MaxClasses];
        fixed float variance[Native.MaxClasses];

        /// <summary>A result that was kept from an earlier session, with all that pooling needs of it.</summary>
        public ScoreResult(float score, float low, float high, bool calibrated) : this()
        {
            size = (uint)sizeof(ScoreResult);
            Score = score;
            Low = low;
            High = high;
            this.calibrated = calibrated ? 1 : 0;
        }

        /// <summary>False if the interval is a cautious width, not a measured one.</summary>
        public bool Calibrated => calibrated != 0;

        /// <summary>The probability of one class, where class 0 is the worst.</summary>
        public float Probability(int index)
        {
            fixed (float* values = probabilities) return values[Checked(index)];
        }

        /// <summary>The variance of that probability over the dropout passes.</summary>
        public float Variance(int index)
        {
            fixed (float* values = variance) return values[Checked(index)];
        }

        public override string ToString() => $"{Score:0.0} of 10 ({Low:0.0} to {High:0.0})";

        int Checked(int index) =>
            index >= 0 && index < Classes ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }

    /// <summary>A stretch of the action, in the caller's own times, and what it did to the score.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Moment
    {
        public readonly double Start, End;

        /// <summary>In points. Negative where passing smoothly would have scored higher.</summary>
        public readonly double Contribution;
    }

    /// <summary>A value for each classical metric of one tool.</summary>
    public unsafe struct Metrics
    {
        internal fixed float values[Native.MetricCount];

        public float this[Metric metric]
        {
            get
            {
                if ((uint)metric >= Native.MetricCount) throw new ArgumentOutOfRangeException(nameof(metric));
                fixed (float* all = values) return all[(int)metric];
            }
        }
    }

    /// <summary>The range of each metric over the best-rated training recordings.</summary>
    public struct ExpertRange
    {
        public Metrics Low, High;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ModelInfo
    {
        internal uint size;
        public readonly int Tools, Extras, Classes, Channels, Passes;
        readonly int axesKnown, calibrated;
        public readonly Tier Tier;
        public readonly float MaxSeconds;

        /// <summary>False if the model was trained on recordings that did not declare their axes.</summary>
        public bool AxesKnown => axesKnown != 0;

        /// <summary>False if its intervals could not be calibrated on rated, unseen people.</summary>
        public bool Calibrated => calibrated != 0;
    }
}
