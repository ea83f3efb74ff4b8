using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading;
using UnityEngine;

namespace Fogd.Tests
{
    /// <summary>Compiled with the sources of the packed Unity package, which lies unpacked at $FOG_PACKAGE.</summary>
    internal static class SampleTests
    {
        public static void TheTextureIsWhiteWithFogForAlpha()
        {
            var map = new FogOfWarMap(new Rect(0, 0, 200, 100), 4);
            map.Reveal(new Vector3(30, 0, 70), 20);
            Texture2D texture = map.GetTexture(5);
            Check.Equal("50 25", $"{texture.width} {texture.height}");
            Check.Same(map.Cells, Alphas(texture));
            Check.That(texture.MockUploaded.All(pixel => (pixel.r & pixel.g & pixel.b) == 255), "it is white");

            map.RevealAll();
            map.ClearDirty();
            Check.Same(map.Cells, Alphas(map.GetTexture()));
            Color32[] uploaded = texture.MockUploaded;
            Check.That(map.GetTexture().MockUploaded == uploaded, "an unchanged map uploads nothing");

            map.ReleaseTexture();
            map.ReleaseTexture();
            Check.That(texture.MockIsDestroyed && !map.GetTexture().MockIsDestroyed, "a new one replaces it");
        }

        public static void AFadeTakesItsTimeAtAnyFrameRate()
        {
            foreach (int rate in new[] { 2, 60, 1000 })
            {
                var map = new FogOfWarMap(new Rect(0, 0, 100, 100), 4);
                Texture2D texture = map.GetTexture(2);
                map.Reveal(new Vector3(2, 0, 2), 20);
                map.Reveal(new Vector3(90, 0, 90), 20);
                for (int frame = 1; frame <= 2 * rate + 1; frame++)
                {
                    Time.unscaledTimeAsDouble += 1.0 / rate;
                    map.GetTexture(2);
                    double expected = Math.Max(0, 255 - 127.5 * frame / rate);
                    Check.That(Math.Abs(texture.MockUploaded[0].a - expected) < 1.01,
                               $"frame {frame} at {rate} Hz is on time");
                }
                Check.Same(map.Cells, Alphas(texture));
            }
        }

        public static void TheExplorerReportsDrawsAndIsPulledBack()
        {
            var daemon = new Daemon();
            var explorer = new FogExplorer
            {
                address = daemon.WebSocket,
                token = daemon.Mint("{'role': 'player', 'character': '1', " +
                                    "'report': {'scene': 'demo', 'x': 0, 'z': 0, 'speed': 2}}"),
                reportsPosition = true,
                fogMaterial = new Material(),
            };
            Send(explorer, "OnEnable");
            Play(explorer, () => (explorer.fogMaterial.mainTexture as Texture2D)?.MockUploaded[200 * 500 + 250].a == 0);
            Check.Equal(0, Debug.MockLog.Count);
            explorer.transform.position = new Vector3(900, 0, 0);
            Play(explorer, () => explorer.transform.position.x == 0);
            Send(explorer, "OnDisable");
            Check.That(explorer.fogMaterial.mainTexture.MockIsDestroyed, "the texture was released");
        }

        public static void WithAViewTheTextureShowsThreeStates()
        {
            FogClient client = new Daemon().Source();
            FogOfWarMap map = client.Loaded(client.Subscribe(1, "demo"));
            FogView view = client.Watch(1, "demo");
            Func<string> alphas = () => string.Join(" ", new[] { 250, 350, 450 }
                .Select(x => map.GetTexture(0, view).MockUploaded[200 * 500 + x].a));
            client.Report("demo", new FogSample(1, new Vector3(0, 0, 0), 1000));
            client.Until(() => alphas() == "0 255 255");
            client.Report("demo", new FogSample(1, new Vector3(400, 0, 0), 2000));
            client.Until(() => alphas() == "150 0 255");
            client.Leave(1);
            client.Until(() => alphas() == "150 150 255");
            Check.Same(map.Cells, Alphas(map.GetTexture()));
        }

        public static void TheExplorerShowsSmokeComingAndGoing()
        {
            var daemon = new Daemon("[scene hall]\nmin_x = -10\nmin_z = -10\nwidth = 20\ndepth = 20\n" +
                                    "cell_size = 1\nlayers = smoke\nweather_clock = commands");
            var explorer = new FogExplorer
            {
                address = daemon.WebSocket,
                token = daemon.Mint("{'role': 'player', 'character': '1', " +
                                    "'report': {'scene': 'hall', 'x': 0, 'z': 0, 'speed': 2}}"),
                scene = "hall",
                reportsPosition = true,
                fogMaterial = new Material(),
                smokeMaterial = new Material(),
            };
            Send(explorer, "OnEnable");
            FogClient source = daemon.Source();
            foreach (byte alpha in new byte[] { 51, 0 })
            {
                source.Fill("hall", "smoke", alpha / 255f);
                source.Drain();
                Play(explorer, () =>
                    (explorer.smokeMaterial.mainTexture as Texture2D)?.MockUploaded[10 * 20 + 10].a == alpha);
            }
            Send(explorer, "OnDisable");
            Check.That(explorer.smokeMaterial.mainTexture.MockIsDestroyed, "the texture was released");
        }

        public static void EveryAssetHasAMetaFileWithAGuidOfItsOwn()
        {
            string root = Environment.GetEnvironmentVariable("FOG_PACKAGE");
            string[] guids = Directory.GetFileSystemEntries(root, "*", SearchOption.AllDirectories)
                .Where(path => !Regex.IsMatch(path, @"(\.meta|~|~/[^/]+)$"))
                .Select(path =>
                    Regex.Match(File.ReadAllText(path + ".meta"), "guid: ([0-9a-f]{32})\n").Value).ToArray();
            Check.That(!guids.Contains("") && guids.Distinct().Count() == guids.Length, "each has its own");
            Check.Contains("PluginImporter",
                           File.ReadAllText(Directory.GetFiles(root, "*.so.meta", SearchOption.AllDirectories)[0]));
            Check.That(Regex.IsMatch(File.ReadAllText(root + "/package.json"), @"""version"": ""\d+\.\d+\.\d+"),
                       "it has a version");
        }

        private static byte[] Alphas(Texture2D texture) => texture.MockUploaded.Select(pixel => pixel.a).ToArray();

        private static void Send(MonoBehaviour script, string message) =>
            script.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);

        private static void Play(MonoBehaviour script, Func<bool> isDone)
        {
            var clock = System.Diagnostics.Stopwatch.StartNew();
            double start = Time.unscaledTimeAsDouble;
            Check.That(SpinWait.SpinUntil(() =>
            {
                Time.unscaledTimeAsDouble = start + clock.Elapsed.TotalSeconds;
                Send(script, "Update");
                return isDone();
            }, Check.Patience), "it happened in time: " + string.Join("; ", Debug.MockLog));
        }
    }
}
