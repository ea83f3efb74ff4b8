// A game server in miniature. It walks character 1 round a circle in the scene "demo", and draws the
// verified map.
//
//     FOG_TOKEN=$(fogctl token --role source) mono Explore.exe 127.0.0.1:7460
using System;
using Fogd;
using Fogd.Geometry;

internal static class Explore
{
    private const string Scene = "demo";
    private const long Character = 1;
    private const int Steps = 600;
    private const int StepMs = 200;
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

    private static int Main(string[] arguments)
    {
        var options = new FogOptions
        {
            Address = arguments.Length > 0 ? arguments[0] : "127.0.0.1:7460",
            Token = Environment.GetEnvironmentVariable("FOG_TOKEN"),
            Stream = "explore-example",
            FailFast = true,
        };
        try
        {
            using (var client = new FogClient(options))
            {
                client.Refused += refusal => { throw new FogException(refusal.Status, refusal.Message); };
                Walk(client);
                Draw(Fetch(client));
            }
            return 0;
        }
        catch (FogException fault)
        {
            Console.Error.WriteLine("explore: " + fault.Message);
            return 1;
        }
    }

    private static void Walk(FogClient client)
    {
        long startMs = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() - Steps * StepMs;
        for (int step = 0; step <= Steps; step++)
        {
            double angle = 2 * Math.PI * step / Steps;
            var position = new Vector3(100 * (float)Math.Cos(angle), 0, 100 * (float)Math.Sin(angle));
            client.Report(Scene, new FogSample(Character, position, startMs + step * StepMs));
        }
    }

    // A game would not wait: it would subscribe, and call Poll once a frame.
    private static FogOfWarMap Fetch(FogClient client)
    {
        if (client.Flush(Patience))
        {
            FogOfWarMap map = client.Fetch(Character, Scene);
            map.Ended += fault => { throw fault; };
            if (client.PollUntil(() => map.IsLoaded, Patience))
            {
                return map;
            }
        }
        throw new FogException(FogStatus.Unavailable, "the daemon did not answer in time");
    }

    private static void Draw(FogOfWarMap map)
    {
        for (int z = 130; z >= -130; z -= 13)
        {
            for (int x = -130; x <= 130; x += 6)
            {
                Console.Write(map.IsDiscovered(new Vector3(x, 0, z)) ? '#' : '.');
            }
            Console.WriteLine();
        }
        Console.WriteLine($"{100 * map.ExploredFraction():F1}% explored, {map.Xp} XP");
    }
}
