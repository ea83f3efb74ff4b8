using System.Runtime.InteropServices;

namespace Fogd
{
    /// <summary>A block of a map's cells. It is empty when its width is 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct CellRect
    {
        /// <summary>The first column.</summary>
        public int X;
        /// <summary>The first row.</summary>
        public int Z;
        /// <summary>How many columns.</summary>
        public int Width;
        /// <summary>How many rows.</summary>
        public int Depth;

        /// <summary>From the least corner and the size.</summary>
        public CellRect(int x, int z, int width, int depth)
        {
            X = x;
            Z = z;
            Width = width;
            Depth = depth;
        }
    }
}
