using System.Runtime.InteropServices;
using static SurgSdk.SurgException;

namespace SurgSdk
{
    /// <summary>One person's level over several attempts, from <see cref="Model.Pool"/>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct SkillLevel
    {
        internal uint size;

        /// <summary>The attempts' mean from 0 to 10, and the 90% interval for the person's mean rating.</summary>
        public readonly float Score, Low, High;

        /// <summary>The error that belongs to the person, which no number of attempts removes.</summary>
        public readonly float Lasting;

        /// <summary>The error that shrinks with the root of the attempts.</summary>
        public readonly float Fading;

        public readonly int Attempts;
        readonly int calibrated;

        /// <summary>False if the interval is a cautious width, not a measured one.</summary>
        public bool Calibrated => calibrated != 0;

        /// <summary>A pass where the whole interval reaches the mark, and a fail where all of it is below.</summary>
        public PassDecision Decide(float passMark)
        {
            SkillLevel level = this;
            var decision = new PassDecision();
            ThrowUnlessOk(Native.surgsdk_level_decide(&level, passMark, &decision));
            return decision;
        }

        public override string ToString() => $"{Score:0.0} of 10 ({Low:0.0} to {High:0.0})";
    }

    public enum PassOutcome
    {
        Undecided = 0,
        Pass = 1,
        Fail = 2,
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PassDecision
    {
        public readonly PassOutcome Outcome;
        readonly int moreAttempts;

        /// <summary>About how many more at this level would settle it: 0 once it is, null if none will.</summary>
        public int? MoreAttempts => moreAttempts == Native.Never ? (int?)null : moreAttempts;
    }
}
