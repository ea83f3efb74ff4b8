// The few members of UnityEngine that the package and its sample use, written from its scripting reference.
using System;
using System.Collections.Generic;

namespace AOT
{
    public sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}

namespace UnityEngine
{
    public enum TextureFormat { RGBA32 }

    public enum FilterMode { Point, Bilinear }

    public enum TextureWrapMode { Repeat, Clamp }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height)
        {
            xMin = x;
            yMin = y;
            this.width = width;
            this.height = height;
        }

        public float xMin { get; }
        public float yMin { get; }
        public float width { get; }
        public float height { get; }
    }

    public struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; this.a = a; }
    }

    public static class Time
    {
        public static double unscaledTimeAsDouble { get; set; }
    }

    public static class Debug
    {
        public static readonly List<string> MockLog = new List<string>();

        public static void LogWarning(object message) => MockLog.Add(message.ToString());

        public static void LogException(Exception exception) => MockLog.Add(exception.Message);
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public class Object
    {
        public bool MockIsDestroyed { get; private set; }

        public static void Destroy(Object target) => target.MockIsDestroyed = true;
    }

    public class Transform : Object
    {
        public Vector3 position { get; set; }
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new Transform();
    }

    public class Material : Object
    {
        public Texture mainTexture { get; set; }
    }

    public class Texture : Object
    {
        public int width { get; protected set; }
        public int height { get; protected set; }
        public FilterMode filterMode { get; set; }
        public TextureWrapMode wrapMode { get; set; }
    }

    public sealed class Texture2D : Texture
    {
        private readonly Color32[] pixels;

        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear)
        {
            this.width = width;
            this.height = height;
            pixels = new Color32[width * height];
        }

        /// <summary>What the graphics card would hold: a new array after each upload.</summary>
        public Color32[] MockUploaded { get; private set; }

        public void SetPixels32(Color32[] colors)
        {
            if (colors.Length != pixels.Length || MockIsDestroyed)
            {
                throw new ArgumentException("the pixels do not fit a live texture");
            }
            colors.CopyTo(pixels, 0);
        }

        public void Apply(bool updateMipmaps) => MockUploaded = (Color32[])pixels.Clone();
    }
}
