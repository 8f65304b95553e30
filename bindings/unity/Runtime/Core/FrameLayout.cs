using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace SurgSdk
{
    /// <summary>
    /// The names of the tools and extra channels, in the order in which a frame gives them. They are spelt as
    /// training spells a file's columns, so "Left Hand" and "leftHand" are both left_hand.
    /// </summary>
    public sealed class FrameLayout
    {
        public FrameLayout(IEnumerable<string> tools, IEnumerable<string> extras = null)
        {
            Tools = tools.Select(Spelt).ToArray();
            Extras = extras?.Select(Spelt).ToArray() ?? new string[0];
            if (Tools.Count == 0) throw new ArgumentException("At least one tool is needed.");
            RequireDistinct(Tools, "tool");
            RequireDistinct(Extras, "extra channel");
        }

        public IReadOnlyList<string> Tools { get; }
        public IReadOnlyList<string> Extras { get; }

        internal void Require(ToolPose[] poses, float[] extras)
        {
            if (poses.Length != Tools.Count || (extras?.Length ?? 0) != Extras.Count)
                SurgException.ThrowUnlessOk(Status.WrongFrameShape);
        }

        // Matching is by name, since a swapped left and right hand would get a plausible, wrong score.
        internal int[] FindTools(Model model) =>
            Tools.Count == 1 && model.Tools.Count == 1 ? new[] { 0 } : Find(model.Tools, Tools, "tool");

        internal static int FindTool(IReadOnlyList<string> tools, Target target)
        {
            int index = tools.Count == 1 ? 0 : tools.Select(Spelt).ToList().IndexOf(target.Tool);
            return index >= 0 ? index : throw new ArgumentException($"The target must name one of {Listed(tools)}.");
        }

        internal int[] FindExtras(Model model) => Find(model.Extras, Extras, "extra channel");

        internal static string Spelt(string name) =>
            Regex.Replace(name ?? "", @"[\W_]+|(?<=[a-z])(?=[A-Z])", "_").Trim('_').ToLowerInvariant();

        static int[] Find(IReadOnlyList<string> wanted, IReadOnlyList<string> given, string kind) =>
            wanted.Select(Spelt).Select(name => given.Contains(name)
                ? given.ToList().IndexOf(name)
                : throw new ArgumentException($"The model needs the {kind} {name}, but is given {Listed(given)}."))
                .ToArray();

        static void RequireDistinct(IReadOnlyList<string> names, string kind)
        {
            if (names.Contains("") || names.Distinct().Count() != names.Count)
                throw new ArgumentException($"Each {kind} needs a name of its own, not {Listed(names)}.");
        }

        static string Listed(IEnumerable<string> names) => $"[{string.Join(", ", names)}]";
    }
}
