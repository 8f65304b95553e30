using System;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;

namespace SurgSdk
{
    /// <summary>A planned line on the tissue, with the same origin, axes and units as the poses.</summary>
    public sealed class Target
    {
        internal readonly float[] Path, Normals;

        /// <param name="path">x, y and z of each point, in the order of cutting. They are copied.</param>
        /// <param name="normals">The tissue's outward normal, once or for each point.</param>
        /// <param name="tool">With several tools, the name of the one whose tip should follow it.</param>
        public Target(float[] path, float[] normals, string tool = null)
        {
            if (path.Length % 3 != 0 || normals.Length % 3 != 0)
                throw new ArgumentException("Each point and normal needs three numbers.");
            if (path.Length < 6) SurgException.ThrowUnlessOk(Status.TargetNotALine);
            if (normals.Length != 3 && normals.Length != path.Length)
                SurgException.ThrowUnlessOk(Status.TargetBadNormal);
            if (path.Length > 3 * Native.MaxTargetPoints)
                throw new ArgumentException($"A target has at most {Native.MaxTargetPoints} points.");
            Path = path.ToArray();
            Normals = normals.ToArray();
            Tool = string.IsNullOrEmpty(tool) ? null : FrameLayout.Spelt(tool);
        }

        public string Tool { get; }

        // The line in which a recording carries it. Normals are converted as points are: their length is free.
        internal string ToComment(Axes axes)
        {
            var vectors = new ToolPose[2 * Path.Length / 3];
            for (int i = 0; i < vectors.Length; i++)
            {
                float[] source = i % 2 == 0 ? Path : Normals;
                int at = i / 2 * 3 % source.Length;
                vectors[i] = new ToolPose(source[at], source[at + 1], source[at + 2], 0, 0, 0, 1);
            }
            Library.ToOpenXR(axes, vectors);
            var words = vectors.Select((vector, i) => string.Format(CultureInfo.InvariantCulture,
                "{0}{1:G9} {2:G9} {3:G9}", i > 0 && i % 2 == 0 ? "/ " : "", vector.X, vector.Y, vector.Z));
            return $"# surgsdk target{(Tool == null ? "" : $" of {Tool}")}: {string.Join(" ", words)}";
        }
    }

    public enum AttemptState
    {
        None = 0,

        /// <summary>On the tissue, but it may be only a tap.</summary>
        Touching = 1,
        UnderWay = 2,

        /// <summary>Reported once for each attempt.</summary>
        Ended = 3,
    }

    /// <summary>What <see cref="PoseStream.NextAttempt"/> found.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FoundAttempt
    {
        internal uint size;
        public readonly AttemptState State;

        /// <summary>Of the contact so far, in the caller's own times.</summary>
        public readonly double Start, End;
    }

    /// <summary>How a cut lies against its target, in seconds, metres and radians.</summary>
    public enum TargetMetric
    {
        Distance = 0,
        MaxDistance = 1,
        Depth = 2,
        MaxDepth = 3,
        Coverage = 4,
        Overshoot = 5,
        Direction = 6,
        BladeAngle = 7,
        Lean = 8,
        ContactTime = 9,
    }

    public unsafe struct TargetMetrics
    {
        internal fixed float values[Native.TargetMetricCount];

        public float this[TargetMetric metric]
        {
            get
            {
                if ((uint)metric >= Native.TargetMetricCount) throw new ArgumentOutOfRangeException(nameof(metric));
                fixed (float* all = values) return all[(int)metric];
            }
        }
    }
}
