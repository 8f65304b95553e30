using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace SurgSdk
{
    /// <summary>Collects frames in memory, and saves them as the CSV that surgsdk trains on and scores.</summary>
    public sealed class Recording
    {
        static readonly string[] PoseColumns =
            { "pos_x", "pos_y", "pos_z", "rot_x", "rot_y", "rot_z", "rot_w", "valid" };

        readonly FrameLayout layout;
        readonly Axes axes;
        readonly List<double> times;
        readonly List<ToolPose> poses;
        readonly List<float> extras;

        /// <summary>Adding makes no garbage up to `frames`. Past that it grows, so nothing is lost.</summary>
        public Recording(FrameLayout layout, Axes axes, int frames)
        {
            this.layout = layout;
            this.axes = axes;
            string taken = Columns().GroupBy(name => name).FirstOrDefault(same => same.Count() > 1)?.Key;
            if (taken != null) throw new ArgumentException($"An extra channel cannot be named {taken}.");
            times = new List<double>(frames);
            poses = new List<ToolPose>(frames * layout.Tools.Count);
            extras = new List<float>(frames * layout.Extras.Count);
        }

        /// <summary>The line that the action was aimed at, if any. It is saved with it.</summary>
        public Target Target { get; set; }

        public void Add(double time, ToolPose[] framePoses, float[] frameExtras = null)
        {
            layout.Require(framePoses, frameExtras);
            times.Add(time);
            foreach (ToolPose pose in framePoses) poses.Add(pose);
            for (int i = 0; i < layout.Extras.Count; i++) extras.Add(frameExtras[i]);
        }

        public void Clear()
        {
            times.Clear();
            poses.Clear();
            extras.Clear();
        }

        /// <summary>The file appears only once it is whole, and never replaces another.</summary>
        public void Save(string path)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path)));
            string partial = $"{path}.{Guid.NewGuid():N}.partial";
            try
            {
                using (var file = new FileStream(partial, FileMode.CreateNew))
                using (var writer = new StreamWriter(file) { NewLine = "\n" })
                {
                    Write(writer);
                    writer.Flush();
                    file.Flush(flushToDisk: true);
                }
                File.Move(partial, path);
            }
            finally
            {
                File.Delete(partial);
            }
        }

        void Write(TextWriter writer)
        {
            ToolPose[] converted = poses.ToArray();
            if (axes != Axes.Model)
            {
                Library.ToOpenXR(axes, converted);
                writer.WriteLine("# axes: openxr");
            }
            writer.WriteLine(string.Join(",", Columns()));
            if (Target != null) writer.WriteLine(Target.ToComment(axes));
            for (int frame = 0, pose = 0, extra = 0; frame < times.Count; frame++)
            {
                writer.Write(times[frame].ToString("G17", CultureInfo.InvariantCulture));
                for (int i = 0; i < layout.Tools.Count; i++) Write(writer, converted[pose++]);
                for (int i = 0; i < layout.Extras.Count; i++) Write(writer, extras[extra++]);
                writer.WriteLine();
            }
        }

        IEnumerable<string> Columns()
        {
            bool prefixed = layout.Tools.Count > 1 || layout.Tools[0] != "tool";
            var ofTools = layout.Tools.SelectMany(
                tool => PoseColumns.Select(column => prefixed ? $"{tool}_{column}" : column));
            return ofTools.Prepend("time").Concat(layout.Extras);
        }

        static void Write(TextWriter writer, ToolPose pose)
        {
            Write(writer, pose.X);
            Write(writer, pose.Y);
            Write(writer, pose.Z);
            Write(writer, pose.RotationX);
            Write(writer, pose.RotationY);
            Write(writer, pose.RotationZ);
            Write(writer, pose.RotationW);
            writer.Write(pose.Valid ? ",1" : ",0");
        }

        // Nine digits give back the same float, as seventeen do a double.
        static void Write(TextWriter writer, float value)
        {
            writer.Write(',');
            writer.Write(value.ToString("G9", CultureInfo.InvariantCulture));
        }
    }
}
