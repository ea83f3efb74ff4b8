using System;
using System.Collections.Generic;
using System.Linq;
using static Fogd.Tests.Walks;

namespace Fogd.Tests
{
    /// <summary>A game server's use: reports, mirrors, relays and calls.</summary>
    internal static class SourceTests
    {
        private const long Alice = 9007199254740993;

        public static void AMirrorKeepsUpWithTheDaemon()
        {
            var daemon = new Daemon();
            FogClient client = daemon.Source();
            FogOfWarMap map = client.Subscribe(Alice, Daemon.Scene);
            Check.That(map.Cells.Length == 0 && !map.IsDiscovered(At(0, 0)) && !map.Reveal(At(0, 0), 9), "it is blank");
            byte[] held = client.Loaded(map).Cells;
            map.ClearDirty();

            client.Walk(Alice, -400, 400, 30);
            client.Until(() => map.SampleTimeMs == 1040000);

            Check.Same(daemon.Cells(Alice), held);
            Check.That(map.IsDirty && map.Xp > 0, "the walk counted");
            Check.Equal($"live {Daemon.Scene} {Alice} 500 400",
                        $"{map.Realm} {map.Scene} {map.Character} {map.CellsX} {map.CellsZ}");
            Check.Equal(Daemon.Field(client.Call("show", $"{{'character': '{Alice}'}}"), "xp"), map.Xp.ToString());
        }

        public static void LocalRevealsAreOnlyDrawn()
        {
            var daemon = new Daemon();
            FogClient client = daemon.Source();
            FogOfWarMap map = client.Loaded(client.Subscribe(1, Daemon.Scene));
            Check.That(map.Reveal(At(500, 500), 50), "it lifted fog");
            client.Walk(1, 0, 0);
            client.Until(() => map.IsDiscovered(At(0, 0)));
            Check.That(map.IsDiscovered(At(500, 500)) && map.Coverage > map.SignedCoverage, "it outlasts an update");
            map.RevealAll();
            client.Drain();

            Check.Equal(1, client.Counts.Reported);
            Check.Equal(1f, map.ExploredFraction());
            map.DropReveals();
            Check.Same(daemon.Cells(1), map.Cells);
        }

        public static void RelayedSnapshotsAreVerified()
        {
            var daemon = new Daemon();
            FogClient client = daemon.Source();
            var relayed = new List<byte[]>();
            FogOfWarMap map = client.Subscribe(1, Daemon.Scene);
            map.SnapshotReceived += (bytes, isUpdate) =>
            {
                Check.Equal(relayed.Count > 0, isUpdate);
                relayed.Add(bytes);
            };
            for (int x = 0; x < 300; x += 100)
            {
                client.Loaded(map);
                client.Walk(1, x, x);
                client.Until(() => map.IsDiscovered(At(x, 0)));
            }

            FogOfWarMap far = FogOfWarMap.ForRelay(daemon.Key, "live", 1, Daemon.Scene);
            far.Apply(relayed[0]);
            var forged = (byte[])relayed[1].Clone();
            forged[20] ^= 1;
            Check.Fails(FogStatus.BadSignature, () => far.Apply(forged));
            Check.Fails(FogStatus.Gap, () => far.Apply(relayed[2]));
            relayed.Skip(1).ToList().ForEach(far.Apply);
            Check.Fails(FogStatus.Stale, () => far.Apply(relayed[0]));
            Check.Throws<FogException>(() => far.Apply(new byte[0]));
            Check.Same(daemon.Cells(1), far.Cells);
            Check.Fails(FogStatus.Forbidden, () => FogOfWarMap.ForRelay(daemon.Key, null, 2, null).Apply(relayed[0]));
        }

        public static void ARotatedKeyIsRelayedAsText()
        {
            var daemon = new Daemon();
            FogOfWarMap far = FogOfWarMap.ForRelay(daemon.Key, null, 0, null);
            daemon.Connect(new FogOptions { Token = daemon.Token("admin") }).Call("rotate", "{'kind': 'snapshot'}");
            FogClient client = daemon.Source();
            byte[] snapshot = null;
            client.Fetch(1, Daemon.Scene).SnapshotReceived += (bytes, isUpdate) => snapshot = bytes;
            client.Until(() => snapshot != null);

            Check.Fails(FogStatus.BadSignature, () => far.Apply(snapshot));
            Check.Fails(FogStatus.BadSignature, () => far.Trust(daemon.Key));
            far.Trust(FogKey.Parse(client.Keys.Last().ToString()));
            far.Apply(snapshot);
            Check.Equal(Daemon.Scene, far.Scene);
        }

        public static void APinnedKeyRefusesAnotherDaemonsMaps()
        {
            var daemon = new Daemon();
            FogClient client =
                daemon.Connect(new FogOptions { Token = daemon.Token("source"), Keys = { new Daemon().Key } });
            FogException fault = null;
            FogOfWarMap map = client.Subscribe(1, Daemon.Scene);
            map.SnapshotRefused += cause => fault = cause;
            client.Until(() => fault != null);
            Check.That(fault.Status == FogStatus.BadSignature && !map.IsLoaded, "nothing was shown");
        }

        public static void TheDaemonsRefusalsNameTheirCause()
        {
            FogClient client = new Daemon().Source();
            var refusals = new List<FogRefusal>();
            client.Refused += refusals.Add;
            client.Walk(1, 0, 0);
            client.Report("Nowhere", new[] { new FogSample(7, At(0, 0), 5), new FogSample(8, At(0, 0), 6) }, 2);
            client.Leave(1);
            client.CloseStream();
            FogOfWarMap map = client.Subscribe(1, "Nowhere");
            client.Drain();
            client.Until(() => map.Failure != null);

            FogRefusal refusal = refusals.Single();
            Check.Equal("NotFound 2 2 7 5",
                        $"{refusal.Status} {refusal.Report} {refusal.Count} {refusal.Character} {refusal.TimeMs}");
            Check.Contains("Nowhere", refusal.Message);
            Check.Equal(FogStatus.NotFound, map.Failure.Status);
            Check.Fails(FogStatus.NotFound, () => client.Call("show", "{'character': '99'}"));
        }

        public static void BadArgumentsNeverReachTheCore()
        {
            string[] addresses = { null, "", "host", "http://host:1/", "tcp://host:99999", "tcp://host:1/x" };
            foreach (string address in addresses)
            {
                Check.Contains("is not an address",
                               Check.Fails(FogStatus.Invalid, () =>
                                   new FogClient(new FogOptions { Address = address }).Dispose()));
            }
            var daemon = new Daemon();
            FogClient client = daemon.Source($" {daemon.Tcp}\n");
            Check.Throws<ArgumentOutOfRangeException>(() => client.Report("demo", new FogSample[1], 2));
            Check.Throws<ArgumentOutOfRangeException>(() => client.Subscribe(1, "demo", -1));
            Check.Throws<ArgumentOutOfRangeException>(() => client.Blink(1, 5, TimeSpan.FromSeconds(-1)));
            Check.Fails(FogStatus.Invalid, () => client.Report("demo\0two", new FogSample()));
            Check.Fails(FogStatus.Invalid, () => FogKey.Parse(new string('g', 64)));
            Check.Equal(0, client.Counts.Reported);
        }

        public static void AFullQueueThinsUnlessToldNotTo()
        {
            var options = new FogOptions { Dialer = Check.NeverDials, Stream = "s", QueueReports = 50 };
            FogClient thinning = Runner.Own(new FogClient(options));
            thinning.Walk(1, 0, 600);
            Check.That(thinning.Counts.Thinned > 0 && thinning.Counts.Queued <= 50, "it made room");
            options.NoThinning = true;
            Check.Fails(FogStatus.OverLimit, () => Runner.Own(new FogClient(options)).Walk(1, 0, 600));
        }
    }
}
