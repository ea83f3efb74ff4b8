using System;
using System.Collections.Generic;
using System.Linq;
using static Fogd.Tests.Walks;

namespace Fogd.Tests
{
    internal static class PlayerTests
    {
        public static void APlayerSeesOnlyItsOwnMap()
        {
            var daemon = new Daemon();
            FogClient player = Join(daemon);
            FogOfWarMap own = player.Subscribe(42, Daemon.Scene);
            FogOfWarMap other = player.Subscribe(43, Daemon.Scene);
            player.Report(Daemon.Scene, new FogSample(42, At(11, 20)));
            player.Until(() => own.IsDiscovered(At(11, 20)) && other.Failure != null);
            Check.Equal(FogStatus.Forbidden, other.Failure.Status);
        }

        public static void AJumpIsCorrectedUnlessASourceAllowsIt()
        {
            var daemon = new Daemon();
            FogClient player = Join(daemon);
            FogClient source = daemon.Source();
            var refusals = new List<FogRefusal>();
            player.Refused += refusals.Add;
            Func<float, bool> moves = x =>
            {
                refusals.Clear();
                source.Drain();
                player.Report(Daemon.Scene, new FogSample(42, At(x, 20)));
                player.Drain();
                return refusals.Count == 0;
            };

            Check.That(moves(11) && !moves(900), "only the step passes");
            FogRefusal refusal = refusals.Single();
            Check.Equal($"TooFar {Daemon.Scene} (11, 0, 20)",
                        $"{refusal.Status} {refusal.Place.Scene} {refusal.Place.Position}");

            source.Teleport(42, new FogPlace(Daemon.Scene, At(900, 20)));
            Check.That(moves(900), "the teleport passes");
            source.Blink(42, 400, TimeSpan.FromMinutes(1));
            Check.That(moves(500) && !moves(100), "the blink passes once");
            source.SetSpeed(42, 500);
            source.Until(() => moves(100));
            Check.Equal(0, source.Counts.Refused);
        }

        private static FogClient Join(Daemon daemon) => daemon.Connect(new FogOptions
        {
            Address = daemon.WebSocket,
            Stream = "player",
            Token = daemon.Mint("{'role': 'player', 'character': '42', " +
                                $"'report': {{'scene': '{Daemon.Scene}', 'x': 10, 'z': 20, 'speed': 2}}}}"),
        });
    }
}
