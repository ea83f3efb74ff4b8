#if !UNITY_5_3_OR_NEWER
// Outside Unity these stand in for its types, so that code shared with a game reads the same. They have
// a namespace of their own so as not to clash with another engine's.
namespace Fogd.Geometry
{
    /// <summary>A position in metres.</summary>
    public struct Vector3
    {
        /// <summary>Along the ground.</summary>
        public float x;
        /// <summary>The height.</summary>
        public float y;
        /// <summary>Along the ground.</summary>
        public float z;

        /// <summary>Y is the height.</summary>
        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

#if NET
        /// <summary>Lets .NET's own vectors be passed.</summary>
        public static implicit operator Vector3(System.Numerics.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
#endif

        /// <inheritdoc/>
        public override string ToString() => System.FormattableString.Invariant($"({x}, {y}, {z})");
    }

    /// <summary>A rectangle on the ground. Its y is the world's Z.</summary>
    public struct Rect
    {
        /// <summary>The least X.</summary>
        public float x;
        /// <summary>The least Z.</summary>
        public float y;
        /// <summary>The size along X.</summary>
        public float width;
        /// <summary>The size along Z.</summary>
        public float height;

        /// <summary>From the least corner and the size.</summary>
        public Rect(float x, float y, float width, float height)
        {
            this.x = x;
            this.y = y;
            this.width = width;
            this.height = height;
        }

        /// <summary>The least X.</summary>
        public float xMin => x;

        /// <summary>The least Z.</summary>
        public float yMin => y;

        /// <summary>The greatest X.</summary>
        public float xMax => x + width;

        /// <summary>The greatest Z.</summary>
        public float yMax => y + height;
    }
}
#endif
