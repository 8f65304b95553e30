using System;
using System.Runtime.InteropServices;

namespace SurgSdk
{
    /// <summary>The calls of the native library that need no model.</summary>
    public static class Library
    {
        /// <summary>The native library's release, such as "0.2.0".</summary>
        public static string Version
        {
            get
            {
                Handshake();
                return Marshal.PtrToStringUTF8(Native.surgsdk_version());
            }
        }

        /// <summary>A name such as "too_short", as Python and the command line give it.</summary>
        public static string Name(this Status status) =>
            Marshal.PtrToStringUTF8(Native.surgsdk_status_name(status));

        /// <summary>A name such as "path_length", likewise.</summary>
        public static string Name(this Metric metric) =>
            Marshal.PtrToStringUTF8(Native.surgsdk_metric_name(metric));

        public static string Message(this Status status) =>
            Marshal.PtrToStringUTF8(Native.surgsdk_status_message(status));

        /// <summary>True if the call was right, but the motion cannot fairly be scored.</summary>
        public static bool IsRefusal(this Status status) => Native.surgsdk_status_is_refusal(status) != 0;

        /// <summary>Rewrites poses in place into OpenXR's axes and metres.</summary>
        public static unsafe void ToOpenXR(Axes axes, ToolPose[] poses)
        {
            Handshake();
            if (poses.Length == 0) return;
            fixed (ToolPose* first = poses)
                SurgException.ThrowUnlessOk(Native.surgsdk_poses_to_openxr(axes, first, poses.Length));
        }

        // No struct may cross before this, since a library of another version would misread it.
        internal static void Handshake()
        {
            uint found;
            try
            {
                found = Native.surgsdk_abi_version();
            }
            catch (DllNotFoundException cause)
            {
                throw new SurgException(Status.FileUnreadable,
                    "The surgsdk native library could not be loaded. Check that the package's Plugins " +
                    "folder has one for this platform and CPU.", cause);
            }
            if (found != Native.AbiVersion)
            {
                throw new SurgException(Status.VersionMismatch,
                    $"These C# files need version {Native.AbiVersion} of surgsdk's native interface, but " +
                    $"the loaded library has version {found}. Take both from one package, and restart " +
                    "the editor: it never unloads a native library.");
            }
        }
    }
}
