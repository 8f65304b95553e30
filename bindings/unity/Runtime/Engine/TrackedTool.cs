using System;
using UnityEngine;

namespace SurgSdk
{
    /// <summary>A Transform to follow, and where its tip is.</summary>
    [Serializable]
    public sealed class TrackedTool
    {
        [Tooltip("With several tools, the name that the model knows this one by, such as left or right.")]
        public string Name = "tool";

        public Transform Target;

        [Tooltip("From the Target to the tip, in metres along the Target's own axes. Its scale is ignored.")]
        public Vector3 TipOffset;

        [Tooltip("The XR device that says when each pose was taken, and whether it is tracked. " +
            "Name the hand if the Target is not under its Tracked Pose Driver, as when it is grabbed.")]
        public ToolDevice Device;

        // Inverted, because the Inspector makes new elements without running their initialisers.
        [NonSerialized]
        bool lost;

        /// <summary>For a tracker that is no XR device. An inactive or destroyed Target also counts as lost.</summary>
        public bool IsTracked
        {
            get => !lost;
            set => lost = !value;
        }

        internal Vector3 Tip(float unitsPerMetre) =>
            Target.position + Target.rotation * (TipOffset * unitsPerMetre);

        // Not InverseTransformPoint: an organ that was imported at a scale of 0.01 would turn metres into
        // centimetres, and one that is stretched would bend the path.
        internal ToolPose Pose(Vector3 origin, Quaternion toFrame, float unitsPerMetre, bool isSeen)
        {
            if (Target == null) return default;
            Vector3 tip = toFrame * (Tip(unitsPerMetre) - origin) / unitsPerMetre;
            Quaternion turn = toFrame * Target.rotation;
            bool valid = isSeen && IsTracked && Target.gameObject.activeInHierarchy;
            return new ToolPose(tip.x, tip.y, tip.z, turn.x, turn.y, turn.z, turn.w, valid);
        }
    }

    /// <summary>A number that a script keeps up to date, such as how far a trigger is pulled.</summary>
    [Serializable]
    public sealed class ExtraChannel
    {
        public string Name;

        [NonSerialized]
        public float Value;
    }
}
