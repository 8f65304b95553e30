// The parts of the Input System package that find a device and read its state. Here tests set that state.
using System.Collections.Generic;

namespace UnityEngine.InputSystem
{
    public static class CommonUsages
    {
        public static readonly string LeftHand = "LeftHand", RightHand = "RightHand";
    }

    public static class InputSystem
    {
        public static TDevice GetDevice<TDevice>(string usage) where TDevice : InputDevice =>
            StandIn.Devices.ByUsage.TryGetValue(usage, out InputDevice device) ? device as TDevice : null;
    }

    public class InputControl
    {
        public InputDevice device { get; set; }
    }

    public class InputDevice : InputControl
    {
        public bool added { get; set; } = true;
        public double lastUpdateTime { get; set; }
    }

    public class TrackedDevice : InputDevice
    {
        public Controls.ButtonControl isTracked { get; } = new Controls.ButtonControl();
        public Controls.IntegerControl trackingState { get; } = new Controls.IntegerControl();
    }

    public sealed class InputAction
    {
        public InputControl activeControl { get; set; }
    }

    public struct InputActionProperty
    {
        public InputAction action { get; set; }
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class ButtonControl : InputControl
    {
        public bool isPressed { get; set; }
    }

    public class IntegerControl : InputControl
    {
        public int value { get; set; }

        public int ReadValue() => value;
    }
}

namespace UnityEngine.InputSystem.XR
{
    public class TrackedPoseDriver : MonoBehaviour
    {
        public InputActionProperty positionInput { get; set; }
    }
}

namespace StandIn
{
    using UnityEngine.InputSystem;

    public static class Devices
    {
        public static readonly Dictionary<string, InputDevice> ByUsage = new Dictionary<string, InputDevice>();
    }
}
