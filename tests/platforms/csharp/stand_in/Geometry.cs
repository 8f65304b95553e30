using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 zero => default;

        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

        public static float Distance(Vector3 a, Vector3 b) => (float)Math.Sqrt(Dot(a - b, a - b));
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
        public static Vector3 operator /(Vector3 a, float d) => new Vector3(a.x / d, a.y / d, a.z / d);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }

        Quaternion(Vector3 v, float w) : this(v.x, v.y, v.z, w) { }

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        Vector3 V => new Vector3(x, y, z);

        public static Quaternion AngleAxis(float degrees, Vector3 axis)
        {
            double half = degrees * Math.PI / 360;
            return new Quaternion(axis * (float)(Math.Sin(half) / Math.Sqrt(Vector3.Dot(axis, axis))),
                (float)Math.Cos(half));
        }

        public static Quaternion Inverse(Quaternion q) => new Quaternion(q.V * -1, q.w);

        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion(b.V * a.w + a.V * b.w + Vector3.Cross(a.V, b.V), a.w * b.w - Vector3.Dot(a.V, b.V));

        public static Vector3 operator *(Quaternion q, Vector3 point) =>
            point + Vector3.Cross(q.V, Vector3.Cross(q.V, point) + point * q.w) * 2;
    }

    public struct Mathf
    {
        public static float Clamp01(float value) => Math.Min(1, Math.Max(0, value));
    }
}
