using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace SurgSdk
{
    /// <summary>Where a cut should go, on the tissue's surface and in the order of cutting.</summary>
    [AddComponentMenu("SurgSdk/Planned Line")]
    public sealed class PlannedLine : MonoBehaviour
    {
        const float Unchanged = 1e-4f; // metres, and likewise of a unit normal

        [Tooltip("Two or more. The up axis of each points out of the tissue.")]
        public Transform[] Points = new Transform[0];

        [Tooltip("In place of the points. This object's up axis then points out of the tissue.")]
        public LineRenderer Renderer;

        [Tooltip("With several tools, the name of the one that cuts.")]
        public string Tool = "";

        [NonSerialized] readonly List<float> path = new List<float>(), normals = new List<float>();
        [NonSerialized] Target latest;
        [NonSerialized] float[] latestPath, latestNormals;
        [NonSerialized] string latestTool;

        int Count => Renderer == null ? Points.Length : Renderer.positionCount + (Renderer.loop ? 1 : 0);

        // In the frame of the poses. While nothing moves it is the same object, and makes no garbage.
        internal Target Read(Transform anatomy, float unitsPerMetre)
        {
            Vector3 origin = anatomy == null ? Vector3.zero : anatomy.position;
            Quaternion toFrame = anatomy == null ? Quaternion.identity : Quaternion.Inverse(anatomy.rotation);
            path.Clear();
            normals.Clear();
            for (int i = 0; i < Count; i++)
            {
                if (Renderer == null && Points[i] == null)
                    throw new InvalidOperationException($"Point {i} of the Planned Line is not assigned.");
                Add(path, toFrame * (Place(i) - origin) / unitsPerMetre);
                Add(normals, toFrame * Normal(i));
            }
            if (latest != null && Tool == latestTool && Same(path, latestPath) && Same(normals, latestNormals))
                return latest;
            latest = null;
            latestPath = path.ToArray();
            latestNormals = normals.ToArray();
            latestTool = Tool;
            return latest = new Target(latestPath, latestNormals, Tool);
        }

        void OnDrawGizmos()
        {
            if (Count < 2 || (Renderer == null && Points.Any(point => point == null))) return;
            Gizmos.color = Color.magenta;
            float length = 0;
            for (int i = 1; i < Count; i++)
            {
                Gizmos.DrawLine(Place(i - 1), Place(i));
                length += Vector3.Distance(Place(i - 1), Place(i));
            }
            Gizmos.DrawWireSphere(Place(0), length / 50); // where the cut starts
            for (int i = 0; i < Count; i += 1 + Count / 16) Gizmos.DrawLine(Place(i), Place(i) + Normal(i) * (length / 10));
        }

        Vector3 Place(int index)
        {
            if (Renderer == null) return Points[index].position;
            Vector3 point = Renderer.GetPosition(index % Math.Max(Renderer.positionCount, 1));
            return Renderer.useWorldSpace ? point : Renderer.transform.TransformPoint(point);
        }

        Vector3 Normal(int index) => (Renderer == null ? Points[index] : transform).rotation * new Vector3(0, 1, 0);

        static void Add(List<float> values, Vector3 vector)
        {
            values.Add(vector.x);
            values.Add(vector.y);
            values.Add(vector.z);
        }

        static bool Same(List<float> now, float[] before)
        {
            if (now.Count != before.Length) return false;
            for (int i = 0; i < before.Length; i++)
            {
                if (!(Math.Abs(now[i] - before[i]) < Unchanged)) return false;
            }
            return true;
        }
    }
}
