using UnityEngine;
#if SURGSDK_INPUT_SYSTEM
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.XR;
#endif

namespace SurgSdk
{
    /// <summary>Which XR device moves a tool.</summary>
    public enum ToolDevice
    {
        /// <summary>That of the Tracked Pose Driver on the Target or above it, if there is one.</summary>
        Automatic = 0,
        LeftHand = 1,
        RightHand = 2,
        None = 3,
    }

    // All that the package asks of the Input System, which a project need not have.
    internal sealed class XRDevice
    {
#if SURGSDK_INPUT_SYSTEM
        const int PositionAndRotation = 3; // of InputTrackingState

        readonly TrackedDevice device;

        XRDevice(TrackedDevice device) => this.device = device;

        public double PoseTime => device.lastUpdateTime;

        public bool IsTracked => device.added && device.isTracked.isPressed &&
            (device.trackingState.ReadValue() & PositionAndRotation) == PositionAndRotation;

        public static XRDevice Find(ToolDevice choice, Transform target)
        {
            TrackedDevice found = null;
            if (choice == ToolDevice.Automatic) found = Driving(target);
            if (choice == ToolDevice.LeftHand) found = InputSystem.GetDevice<TrackedDevice>(CommonUsages.LeftHand);
            if (choice == ToolDevice.RightHand) found = InputSystem.GetDevice<TrackedDevice>(CommonUsages.RightHand);
            return found == null ? null : new XRDevice(found);
        }

        static TrackedDevice Driving(Transform target)
        {
            var driver = target.GetComponentInParent<TrackedPoseDriver>();
            return driver == null ? null : driver.positionInput.action?.activeControl?.device as TrackedDevice;
        }
#else
        public double PoseTime => 0;
        public bool IsTracked => false;

        public static XRDevice Find(ToolDevice choice, Transform target) => null;
#endif
    }
}
