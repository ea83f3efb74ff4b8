using System.Runtime.InteropServices;

namespace Fogd
{
    /// <summary>Visible cells in one row.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FogRun
    {
        /// <summary>The index of the first: x + z * CellsX.</summary>
        public uint First;
        /// <summary>How many.</summary>
        public int Count;
    }
}
