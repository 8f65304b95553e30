using System.Linq;
using UnityEngine;

namespace SurgSdk.Samples
{
    /// <summary>Put it on a scalpel, and give its Motion Scorer a Planned Line. It finds each cut by itself.</summary>
    [RequireComponent(typeof(MotionScorer))]
    public sealed class Scalpel : MonoBehaviour
    {
        public string Verdict { get; private set; } = "Cut along the line.";

        void Awake()
        {
            var scorer = GetComponent<MotionScorer>();
            // This model was trained on simulated cuts. It shows the workings, and must not grade a trainee.
            if (scorer.Model == null) scorer.Model = Resources.Load<ModelAsset>("SimulatedIncision");
            scorer.Automatic = true;
            scorer.Explain = true;
            scorer.Scored.AddListener(cut => Show(Describe(cut)));
            scorer.Refused.AddListener(cut => Show($"No score. {cut.Message}"));
        }

        void OnGUI() => GUILayout.Label(Verdict);

        void Show(string verdict)
        {
            Verdict = verdict;
            Debug.Log(verdict, this);
        }

        static string Describe(Assessment cut)
        {
            Moment worst = cut.Moments.OrderBy(moment => moment.Contribution).First();
            TargetMetrics line = cut.AgainstTarget.Value;
            return $"{cut}. The weakest moment came {worst.Start - cut.Moments[0].Start:0.0} s in. " +
                $"The cut covered {line[TargetMetric.Coverage]:0%} of the line, " +
                $"and strayed up to {1000 * line[TargetMetric.MaxDistance]:0.0} mm from it.";
        }
    }
}
