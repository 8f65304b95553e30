using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using static SurgSdk.SurgException;

namespace SurgSdk
{
    /// <summary>A trained model. It never changes, and any number of threads may share it.</summary>
    public sealed unsafe class Model : IDisposable
    {
        /// <summary>Loads the bytes of a .surgmodel file. They are copied.</summary>
        public Model(byte[] bytes, ModelOptions options = default)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            Library.Handshake();
            if (bytes.Length == 0) ThrowUnlessOk(Status.NotAModel);
            options.size = (uint)sizeof(ModelOptions);
            fixed (byte* first = bytes)
                ThrowUnlessOk(Native.surgsdk_model_load(first, (ulong)bytes.Length, &options, out Handle));

            var info = new ModelInfo { size = (uint)sizeof(ModelInfo) };
            ThrowUnlessOk(Native.surgsdk_model_get_info(Handle, &info));
            Info = info;
            Tools = Names(info.Tools, Native.surgsdk_model_tool_name);
            Extras = Names(info.Extras, Native.surgsdk_model_extra_name);
            bool named = Native.surgsdk_model_class_name(Handle, 0) != IntPtr.Zero;
            ClassNames = Names(named ? info.Classes : 0, Native.surgsdk_model_class_name);
        }

        // Read here rather than by the library, whose fopen cannot take every Unicode path on Windows.
        public static Model FromFile(string path, ModelOptions options = default) =>
            new Model(File.ReadAllBytes(path), options);

        internal readonly ModelHandle Handle;

        public ModelInfo Info { get; }

        /// <summary>The tools, in the order in which a frame gives their poses.</summary>
        public IReadOnlyList<string> Tools { get; }

        /// <summary>The extra channels, in the order in which a frame gives their values.</summary>
        public IReadOnlyList<string> Extras { get; }

        /// <summary>From worst to best. Empty where the model was trained on numbers.</summary>
        public IReadOnlyList<string> ClassNames { get; }

        /// <summary>Whether it judges against a target, and so scores nothing without one.</summary>
        public bool NeedsTarget => Native.surgsdk_model_needs_target(Handle) != 0;

        public bool UsesRotation(int tool = 0) => Native.surgsdk_model_uses_rotation(Handle, tool) != 0;

        public ExpertRange ExpertRange(int tool = 0)
        {
            var range = new ExpertRange();
            ThrowUnlessOk(Native.surgsdk_model_expert_range(
                Handle, tool, range.Low.values, range.High.values, Native.MetricCount));
            return range;
        }

        /// <summary>One person's level, from one or more results that this model gave their attempts.</summary>
        public SkillLevel Pool(IEnumerable<ScoreResult> results)
        {
            ScoreResult[] all = new List<ScoreResult>(results).ToArray();
            if (all.Length == 0) throw new ArgumentException("There is nothing to pool.", nameof(results));
            var level = new SkillLevel { size = (uint)sizeof(SkillLevel) };
            fixed (ScoreResult* first = all)
                ThrowUnlessOk(Native.surgsdk_model_pool(Handle, first, all.Length, &level));
            return level;
        }

        /// <summary>A score on the raters' own scale. Null where the model has no such scale.</summary>
        public float? Rating(float score)
        {
            float rating = Native.surgsdk_model_rating(Handle, score);
            return float.IsNaN(rating) ? (float?)null : rating;
        }

        /// <summary>Throws unless this device reproduces the result that is stored in the model.</summary>
        public void SelfTest() => ThrowUnlessOk(Native.surgsdk_model_self_test(Handle));

        /// <summary>Streams made from the model keep working.</summary>
        public void Dispose() => Handle.Dispose();

        string[] Names(int count, Func<ModelHandle, int, IntPtr> nameOf)
        {
            var names = new string[count];
            for (int i = 0; i < count; i++) names[i] = Marshal.PtrToStringUTF8(nameOf(Handle, i));
            return names;
        }
    }
}
