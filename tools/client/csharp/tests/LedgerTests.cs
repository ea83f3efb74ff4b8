using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Fogd.Tests
{
    internal static class LedgerTests
    {
        public static void AnAwardWhoseHandlerThrowsComesAgain()
        {
            var daemon = new Daemon();
            List<FogAward> ledger = Earn(daemon, 1);
            FogClient client = daemon.Source();
            var paid = new List<string>();
            int tries = 0;
            client.Awarded += award =>
            {
                if (++tries == 2)
                {
                    throw new IOException("the game's database is down");
                }
                paid.Add(award.Id);
            };
            client.Follow(ledger[0].Cursor);
            Check.Throws<IOException>(() => client.Until(() => false));
            client.Until(() => paid.Count == ledger.Count - 1);
            Check.Same(ledger.Skip(1).Select(award => award.Id), paid);
            Check.Equal(ledger.Sum(award => award.Xp), ledger.Last().TotalXp);
            Check.Equal(Daemon.Scene, ledger[0].Place.Scene);
        }

        public static void ABadCursorEndsTheFollow()
        {
            FogClient client = new Daemon().Source();
            client.FollowEnded += fault => { throw fault; };
            client.Follow("nonsense");
            Check.Contains("cursor", Check.Fails(FogStatus.Invalid, () => client.Until(() => false)));
        }

        public static void TheExamplePaysOnceAcrossKills()
        {
            var daemon = new Daemon();
            string token = "FOG_TOKEN=" + daemon.Token("ledger");
            string path = Runner.Folder + "/game.db";
            var random = new Random(5);
            for (int round = 1; round <= 3; round++)
            {
                List<FogAward> soFar = Earn(daemon, 30 * round);
                Child follower = Child.Example("Ledger", token, daemon.Tcp, path);
                for (int lines = random.Next(1, 20); lines > 0; lines--)
                {
                    follower.Await("paid");
                }
                follower.Kill();
                CheckBooks(path, soFar);
            }

            List<FogAward> ledger = Earn(daemon, 100);
            Check.That(!Child.Example("Ledger", token, daemon.Tcp, path, "--once").Finish().Contains("skipped"),
                       "it resumed");
            Check.Equal(ledger.Count, CheckBooks(path, ledger));

            // Ids that come again, as they may after a restore, pay nothing.
            using (var game = new Sqlite(path))
            {
                game.Run("UPDATE progress SET cursor = ?", ledger[ledger.Count - 3].Cursor);
            }
            Check.Contains("skipped", Child.Example("Ledger", token, daemon.Tcp, path, "--once").Finish());
            Check.Equal(ledger.Count, CheckBooks(path, ledger));
        }

        public static void TheExampleKeepsNothingOfAFailedPayment()
        {
            var daemon = new Daemon();
            List<FogAward> ledger = Earn(daemon, 1);
            string path = Runner.Folder + "/game.db";
            using (var game = new Sqlite(path))
            {
                game.Run("CREATE TABLE progress (one INTEGER PRIMARY KEY, " +
                         $"cursor TEXT CHECK (cursor <> '{ledger[2].Cursor}'))");
            }
            Check.Contains("CHECK",
                           Child.Example("Ledger", "FOG_TOKEN=" + daemon.Token("ledger"), daemon.Tcp, path).Finish(1));
            Check.Equal(2, CheckBooks(path, ledger));
        }

        private static List<FogAward> Earn(Daemon daemon, int characters)
        {
            FogClient client = daemon.Source();
            for (int character = 1; character <= characters; character++)
            {
                client.Walk(character, -990, 990);
            }
            client.Drain();
            var ledger = new List<FogAward>();
            bool isCaughtUp = false;
            client.Awarded += ledger.Add;
            client.CaughtUp += cursor => isCaughtUp = true;
            client.Follow(null);
            client.Until(() => isCaughtUp);
            Check.That(ledger.Count >= 5 * characters, "the walks earned awards");
            return ledger;
        }

        /// <summary>The ids, XP and cursor must all be those of one prefix of the ledger. Gives its length.</summary>
        private static int CheckBooks(string path, List<FogAward> ledger)
        {
            using (var game = new Sqlite(path))
            {
                List<FogAward> paid = ledger.Take(int.Parse(game.Run("SELECT count(*) FROM paid"))).ToList();
                Check.Equal(paid.Last().Cursor, game.Run("SELECT cursor FROM progress"));
                Check.Equal(paid.Sum(award => award.Xp).ToString(), game.Run("SELECT sum(xp) FROM characters"));
                foreach (FogAward last in paid.GroupBy(award => award.Character).Select(awards => awards.Last()))
                {
                    Check.Equal(last.Id, game.Run("SELECT award FROM paid WHERE award = ?", last.Id));
                    Check.Equal(last.TotalXp.ToString(),
                                game.Run("SELECT xp FROM characters WHERE id = ?", last.Character));
                }
                return paid.Count;
            }
        }
    }
}
