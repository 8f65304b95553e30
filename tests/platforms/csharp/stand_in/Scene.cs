// A stand-in for the few parts of Unity that the package uses, with the signatures and behaviour that the
// Unity Scripting API documents. Members that Unity does not have are in the StandIn namespace.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;

namespace UnityEngine
{
    public class Object
    {
        static int made;
        readonly int id = ++made;
        internal bool destroyed;

        public static void Destroy(Object target)
        {
            (target as GameObject)?.SetActive(false);
            (target as GameObject)?.components.ForEach(component => component.destroyed = true);
            target.destroyed = true;
        }

        // A destroyed object equals null, though the reference is not null.
        public static bool operator ==(Object a, Object b) => ReferenceEquals(Living(a), Living(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => this == other as Object;
        public override int GetHashCode() => id;

        static object Living(Object target) => (object)target == null || target.destroyed ? null : target;

        internal T Guarded<T>(T value) =>
            destroyed ? throw new InvalidOperationException("The object was destroyed.") : Player.OnMainThread(value);
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();

        public GameObject() => transform = AddComponent<Transform>();

        public Transform transform { get; }
        public bool activeInHierarchy { get; private set; } = true;

        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();

        public void SetActive(bool value)
        {
            activeInHierarchy = value;
            foreach (MonoBehaviour script in components.OfType<MonoBehaviour>().ToArray()) script.Refresh();
        }

        Component Add(Type type)
        {
            Type needed = type.GetCustomAttribute<RequireComponent>()?.m_Type0;
            if (needed != null && !components.Any(needed.IsInstanceOfType)) Add(needed);
            var component = (Component)Activator.CreateInstance(type, nonPublic: true);
            component.owner = this;
            components.Add(component);
            if (component is MonoBehaviour script) Player.Register(script);
            return component;
        }
    }

    public class Component : Object
    {
        internal GameObject owner;

        public GameObject gameObject => Guarded(owner);
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        public T GetComponentInParent<T>() where T : Component =>
            GetComponent<T>() ?? transform.parent?.GetComponentInParent<T>();
    }

    public class LineRenderer : Component
    {
        Vector3[] points = new Vector3[0];

        public bool loop { get; set; }
        public bool useWorldSpace { get; set; } = true;
        public int positionCount { get => points.Length; set => System.Array.Resize(ref points, value); }

        public Vector3 GetPosition(int index) => points[index];
        public void SetPositions(Vector3[] positions) => positions.CopyTo(points, 0);
    }

    public class Transform : Component
    {
        Vector3 place;
        Quaternion turn = Quaternion.identity;

        protected Transform() { }

        public Vector3 position { get => Guarded(place); set => place = Guarded(value); }
        public Quaternion rotation { get => Guarded(turn); set => turn = Guarded(value); }

        public Vector3 TransformPoint(Vector3 point) => position + rotation * point;
        public Transform parent { get; set; } // which here does not move its children
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
    }

    // Awake and OnEnable run at once when a script is added to an active object, and OnDisable when the
    // script is disabled or its object is deactivated or destroyed.
    public class MonoBehaviour : Component
    {
        internal bool running, woken, started;
        internal Action update, lateUpdate;
        bool wanted = true;

        public bool enabled
        {
            get => wanted;
            set
            {
                wanted = value;
                Refresh();
            }
        }

        internal void Refresh()
        {
            if (owner.activeInHierarchy && !woken)
            {
                woken = true;
                Message("Awake")?.Invoke();
            }
            if (running == (wanted && owner.activeInHierarchy)) return;
            running = !running;
            Message(running ? "OnEnable" : "OnDisable")?.Invoke();
        }

        internal Action Message(string name) =>
            (Action)GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)
                ?.CreateDelegate(typeof(Action), this);
    }
}

namespace StandIn
{
    using System.Threading;
    using UnityEngine;

    /// <summary>The player loop, and what a test can see of the engine.</summary>
    public static class Player
    {
        static readonly List<MonoBehaviour> scripts = new List<MonoBehaviour>();
        static readonly Thread main = Thread.CurrentThread;

        public static readonly List<string> Errors = new List<string>();
        public static readonly Dictionary<string, Object> Resources = new Dictionary<string, Object>();
        public static string DataPath;
        public static double Now;

        public static void Frame(double time)
        {
            Now = time;
            for (int i = 0; i < scripts.Count; i++) // a script may add another
            {
                MonoBehaviour script = scripts[i];
                if (!script.running) continue;
                if (!script.started) script.Message("Start")?.Invoke();
                script.started = true;
                script.update?.Invoke();
            }
            foreach (MonoBehaviour script in scripts)
            {
                if (script.running) script.lateUpdate?.Invoke();
            }
        }

        public static T OnMainThread<T>(T value) =>
            Thread.CurrentThread == main ? value : throw new InvalidOperationException("Not the main thread.");

        internal static void Register(MonoBehaviour script)
        {
            script.update = script.Message("Update");
            script.lateUpdate = script.Message("LateUpdate");
            scripts.Add(script);
            script.Refresh();
        }
    }
}
