using Fogd.Geometry;

namespace Fogd.Tests
{
    internal static class Walks
    {
        internal static Vector3 At(float x, float z) => new Vector3(x, 0, z);

        /// <summary>Walks east along a line at 10 m/s, with a sample every 10 m.</summary>
        internal static void Walk(this FogClient client, long character, int fromX, int toX, float z = 0)
        {
            for (int x = fromX; x <= toX; x += 10)
            {
                client.Report(Daemon.Scene, new FogSample(character, At(x, z), 1000000 + 100 * x));
            }
        }
    }
}
