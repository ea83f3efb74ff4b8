// Pays each award into a game's own database exactly once, however often it is killed. The XP, the
// award's id and the cursor change in one transaction.
//
//     FOG_TOKEN=$(fogctl token --role ledger) mono Ledger.exe 127.0.0.1:7460 game.db [--once]
using System;
using System.IO;
using System.Threading;
using Fogd;

internal static class Ledger
{
    private static int Main(string[] arguments)
    {
        bool stopsAtEnd = arguments.Length == 3 && arguments[2] == "--once";
        if (arguments.Length != 2 && !stopsAtEnd)
        {
            Console.Error.WriteLine("usage: Ledger ADDRESS DATABASE [--once]");
            return 2;
        }
        var options =
            new FogOptions { Address = arguments[0], Token = Environment.GetEnvironmentVariable("FOG_TOKEN") };
        try
        {
            using (var game = new Sqlite(arguments[1]))
            using (var client = new FogClient(options))
            {
                Prepare(game);
                bool isDone = false;
                client.Awarded += award => Pay(game, award);
                client.CaughtUp += cursor => isDone = stopsAtEnd;
                client.Disconnected += fault => Console.Error.WriteLine("ledger: " + fault.Message);
                client.FollowEnded += fault => { throw fault; };
                client.Follow(game.Run("SELECT cursor FROM progress"));
                client.PollUntil(() => isDone, Timeout.InfiniteTimeSpan);
            }
            return 0;
        }
        catch (Exception fault) when (fault is FogException || fault is IOException)
        {
            Console.Error.WriteLine("ledger: " + fault.Message);
            return 1;
        }
    }

    private static void Prepare(Sqlite game)
    {
        game.Run("PRAGMA busy_timeout = 5000");
        game.Run("PRAGMA journal_mode = WAL");
        game.Run("PRAGMA synchronous = FULL");
        game.Run("CREATE TABLE IF NOT EXISTS characters (id INTEGER PRIMARY KEY, xp INTEGER NOT NULL)");
        game.Run("CREATE TABLE IF NOT EXISTS paid (award TEXT PRIMARY KEY)");
        game.Run("CREATE TABLE IF NOT EXISTS progress (one INTEGER PRIMARY KEY, cursor TEXT NOT NULL)");
    }

    // A failure ends the program, and closing the database rolls back.
    private static void Pay(Sqlite game, FogAward award)
    {
        game.Run("BEGIN IMMEDIATE");
        // The cursor alone is not enough: after a restore, an id can come again under a later one.
        bool isNew = game.Run("INSERT OR IGNORE INTO paid VALUES (?) RETURNING award", award.Id) != null;
        if (isNew)
        {
            game.Run("INSERT INTO characters VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET xp = xp + excluded.xp",
                     award.Character, award.Xp);
        }
        game.Run("REPLACE INTO progress VALUES (1, ?)", award.Cursor);
        game.Run("COMMIT");
        Console.WriteLine(isNew ? $"paid {award.Xp} XP to {award.Character} for {award.Id}" : $"skipped {award.Id}");
    }
}
