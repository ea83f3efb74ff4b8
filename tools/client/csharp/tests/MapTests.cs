using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using Fogd.Geometry;
using static Fogd.Tests.Walks;

namespace Fogd.Tests
{
    /// <summary>Maps with no daemon.</summary>
    internal static class MapTests
    {
        private static readonly Rect Ground = new Rect(-10, 20, 101, 50);

        public static void ANewMapIsAllFogAndClean()
        {
            var map = new FogOfWarMap(Ground, 4);
            Check.Equal(Ground, map.WorldRect);
            Check.Equal("26 13 4", $"{map.CellsX} {map.CellsZ} {map.CellSize}");
            Check.Same(Enumerable.Repeat(FogOfWarMap.Unexplored, 26 * 13), map.Cells);
            Check.That(!map.IsDirty && map.ExploredFraction() == 0, "it is untouched");
            Check.Equal(0.5f, new FogOfWarMap(Ground, 0.1f).CellSize);
        }

        public static void OffTheGridIsExplored()
        {
            var map = new FogOfWarMap(Ground, 4);
            int x, z;
            Check.That(map.TryGetCell(At(-1, 71), out x, out z) && x == 2 && z == 12, "the last row is on the grid");
            Check.That(!map.TryGetCell(At(-10.5f, 29), out x, out z) && x == -1 && z == 2, "the cell is still given");
            Check.That(!map.TryGetCell(At(float.NaN, 30), out x, out z), "NaN is nowhere");
            Check.That(!map.TryGetCell(At(1e30f, 30), out x, out z), "far away is off the grid");
            Check.Equal(1f, map.ExploredAt(At(-11, 30)));
            Check.That(map.IsDiscovered(At(-11, 30)) && !map.IsDiscovered(At(0, 30)), "only outside is discovered");
        }

        public static void FromCellsCopiesCellsThatFit()
        {
            var cells = new byte[26 * 13];
            new Random(1).NextBytes(cells);
            FogOfWarMap map = FogOfWarMap.FromCells(Ground, 4, cells);
            Check.Same(cells, map.Cells);
            Check.That(map.Cells != cells && !map.IsDirty, "it is a clean copy");
            Check.Equal((float)(cells.Sum(fog => 255 - fog) / (255.0 * cells.Length)), map.ExploredFraction());
            foreach (byte[] misfit in new[] { null, new byte[0], new byte[cells.Length + 1] })
            {
                Check.Equal(null, FogOfWarMap.FromCells(Ground, 4, misfit));
            }
            Check.Fails(FogStatus.Invalid, () => FogOfWarMap.FromCells(new Rect(float.NaN, 0, 1, 1), 4, cells));
        }

        public static void EveryViewOfAMapAgreesAfterRandomReveals()
        {
            var random = new Random(2);
            var map = new FogOfWarMap(new Rect(-53.7f, -41.2f, 307.3f, 183.9f), 1.7f);
            byte[] held = map.Cells;
            for (int i = 0; i < 300; i++)
            {
                var before = (byte[])held.Clone();
                Vector3 at = At(random.Next(-900, 2900) / 10f, random.Next(-700, 1700) / 10f);
                map.ClearDirty();
                bool hasChanged = map.Reveal(at, random.Next(-2, 25));
                Check.Equal(!before.SequenceEqual(held), hasChanged);
                Check.Equal(hasChanged, map.IsDirty);

                int x, z;
                at.x += 11;
                int fog = map.TryGetCell(at, out x, out z) ? held[z * map.CellsX + x] : FogOfWarMap.Explored;
                Check.Equal(255 - fog, (int)Math.Round(255 * map.ExploredAt(at)));
                Check.Equal(fog < 128, map.IsDiscovered(at));
            }
            Check.Equal(held.Sum(fog => 255L - fog), map.Coverage);
            map.RevealAll();
            Check.That(held.All(fog => fog == FogOfWarMap.Explored) && map.ExploredFraction() == 1, "no fog is left");
        }

        public static void RevealsMatchFishMmosVectors()
        {
            const string Path = "../shared/data/reveal-vectors.txt";
            if (!File.Exists(Path))
            {
                Console.WriteLine($"skipped {nameof(RevealsMatchFishMmosVectors)}: {Path} is absent");
                return;
            }
            FogOfWarMap map = null;
            foreach (string line in File.ReadLines(Path).Where(line => line.Contains("=>")))
            {
                string[] step = line.Substring(0, line.IndexOf(" =>", StringComparison.Ordinal)).Split(' ');
                float[] n = step.Skip(1).Select(word => float.Parse(word, CultureInfo.InvariantCulture)).ToArray();
                map = step[0] == "grid" ? new FogOfWarMap(new Rect(n[0], n[1], n[2], n[3]), n[4]) : map;
                Check.Equal(line, string.Join(" ", step) + " => " + Perform(map, step[0], n));
            }
        }

        public static void ChangedNamesTheCellsWhateverClearDirtyDoes()
        {
            var map = new FogOfWarMap(new Rect(0, 0, 1000, 1000), 4);
            var changes = new List<CellRect>();
            map.Changed += changes.Add;
            map.Reveal(At(502, 102), 10);
            map.ClearDirty();
            map.Reveal(At(502, 102), 10);
            CellRect block = changes.Single();
            Check.That(block.X <= 123 && block.X + block.Width > 127 && block.Z <= 23 && block.Z + block.Depth > 27,
                       "it covers the disc");
            Check.That(block.Width <= 32 && block.Depth <= 32, "it is small");
        }

        public static void ADisposedMapThrows()
        {
            var map = new FogOfWarMap(Ground, 4);
            map.Dispose();
            map.Dispose();
            Check.Throws<ObjectDisposedException>(() => map.ExploredAt(At(0, 0)));
            Check.Throws<ObjectDisposedException>(map.RevealAll);
        }

        private static string Perform(FogOfWarMap map, string verb, float[] n)
        {
            int x, z;
            switch (verb)
            {
                case "grid":
                    return $"{map.CellsX} {map.CellsZ}";
                case "reveal":
                    return map.Reveal(At(n[0], n[1]), n[2]) ? "1" : "0";
                case "probe":
                    bool isInside = map.TryGetCell(At(n[0], n[1]), out x, out z);
                    return (isInside ? map.Cells[z * map.CellsX + x].ToString() : "outside") +
                           (map.IsDiscovered(At(n[0], n[1])) ? " 1" : " 0");
                default:
                    using (SHA256 hash = SHA256.Create())
                    {
                        return map.Coverage + " " +
                            string.Concat(hash.ComputeHash(map.Cells).Select(b => b.ToString("x2")));
                    }
            }
        }
    }
}
