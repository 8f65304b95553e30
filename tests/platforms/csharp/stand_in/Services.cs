using System;
using System.Collections.Generic;
using StandIn;

namespace UnityEngine
{
    public static class Time
    {
        public static double unscaledTimeAsDouble => Player.OnMainThread(Player.Now);
    }

    public static class Application
    {
        public static string persistentDataPath => Player.OnMainThread(Player.DataPath);
    }

    public static class Resources
    {
        public static T Load<T>(string path) where T : Object => Player.Resources[path] as T;
    }

    public static class Debug
    {
        public static void Log(object message, Object context) => Console.Error.WriteLine(message);
        public static void LogWarning(object message, Object context) => Player.Errors.Add(message.ToString());
        public static void LogException(Exception exception, Object context) => Player.Errors.Add(exception.Message);
    }

    public struct Color
    {
        public static Color magenta => default;
    }

    public static class Gizmos
    {
        public static Color color { get; set; }

        public static void DrawLine(Vector3 from, Vector3 to) { }
        public static void DrawWireSphere(Vector3 center, float radius) { }
    }

    public static class GUILayout
    {
        public static void Label(string text) { }
    }

    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class PreferBinarySerialization : Attribute { }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0;

        public RequireComponent(Type requiredComponent) => m_Type0 = requiredComponent;
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);

    [Serializable]
    public class UnityEvent<T0>
    {
        UnityAction<T0> listeners;

        public void AddListener(UnityAction<T0> call) => listeners += call;
        public void Invoke(T0 arg0) => listeners?.Invoke(Player.OnMainThread(arg0));
    }
}

namespace UnityEditor.AssetImporters
{
    using Object = UnityEngine.Object;

    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext) { }
    }

    public abstract class ScriptedImporter : Object
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public sealed class AssetImportContext
    {
        readonly List<Object> added = new List<Object>();

        public string assetPath { get; internal set; }
        public Object mainObject { get; private set; }

        public void AddObjectToAsset(string identifier, Object obj) => added.Add(obj);
        public void SetMainObject(Object obj) => mainObject = added.Find(other => other == obj);
        public void LogImportError(string msg, Object obj = null) => Player.Errors.Add(msg);
        public void LogImportWarning(string msg, Object obj = null) => Player.Errors.Add(msg);
    }
}

namespace StandIn
{
    using UnityEditor.AssetImporters;

    public static class Assets
    {
        public static UnityEngine.Object Import(ScriptedImporter importer, string path)
        {
            var context = new AssetImportContext { assetPath = path };
            importer.OnImportAsset(context);
            return context.mainObject;
        }
    }
}

// Unity's Test Framework brings NUnit.
namespace NUnit.Framework
{
    public sealed class TestAttribute : Attribute { }

    public delegate void TestDelegate();

    public static class Assert
    {
        public static void IsTrue(bool condition, string message = "")
        {
            if (!condition) throw new Exception($"An assertion failed. {message}");
        }

        public static T Throws<T>(TestDelegate code) where T : Exception
        {
            try
            {
                code();
            }
            catch (T error)
            {
                return error;
            }
            throw new Exception($"No {typeof(T).Name} was thrown.");
        }
    }
}
