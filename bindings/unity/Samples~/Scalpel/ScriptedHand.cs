using System;
using UnityEngine;

namespace SurgSdk.Samples
{
    /// <summary>Stands in for a trainee, and cuts again and again. Add it to an empty object and press Play.</summary>
    [RequireComponent(typeof(Scalpel))]
    public sealed class ScriptedHand : MonoBehaviour
    {
        const float Length = 0.1f, Depth = 0.003f, Lift = 0.03f;
        const double Stroke = 2.5, Stillness = 0.2, Break = 1.5;

        [Range(0, 1), Tooltip("Adds a tremor and a curve. Change it while playing, and watch the score.")]
        public float Clumsiness;

        Vector3 start;
        double startTime;

        void Start()
        {
            start = transform.position;
            startTime = Time.unscaledTimeAsDouble;
            var line = new GameObject().AddComponent<PlannedLine>();
            line.Points = new[] { Mark(start), Mark(start + new Vector3(Length, 0, 0)) };
            GetComponent<MotionScorer>().Line = line;
        }

        void Update()
        {
            double seconds = (Time.unscaledTimeAsDouble - startTime) % (Stroke + 2 * Stillness + Break);
            double away = (seconds - Stroke - 2 * Stillness) / Break; // from 0 to 1, on the way back
            float progress = Smooth((seconds - Stillness) / Stroke) - Smooth(2 * away - 0.5);
            float height = Lift * (Smooth(4 * away) - Smooth(4 * away - 3));
            float bow = Wave(progress / 2);
            var tremor = new Vector3(Wave(8.3 * seconds), Wave(9.1 * seconds), Wave(9.7 * seconds));
            var path = new Vector3(Length * progress, height - Depth * bow, 0.008f * Clumsiness * bow);
            transform.position = start + path + tremor * (0.0001f + 0.0012f * Clumsiness);
            transform.rotation = Quaternion.AngleAxis(40 + 6 * progress, new Vector3(0, 0, 1));
        }

        void OnDrawGizmos() => Gizmos.DrawWireSphere(transform.position, 0.005f);

        static Transform Mark(Vector3 place)
        {
            Transform mark = new GameObject().transform;
            mark.position = place;
            return mark;
        }

        // The minimum-jerk profile of a calm hand.
        static float Smooth(double phase)
        {
            float x = Mathf.Clamp01((float)phase);
            return x * x * x * (10 - 15 * x + 6 * x * x);
        }

        static float Wave(double cycles) => (float)Math.Sin(2 * Math.PI * cycles);
    }
}
