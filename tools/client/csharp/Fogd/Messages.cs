// What events pass. Each is a copy, so it may be kept or handed to another thread.
using Fogd.Interop;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#else
using Fogd.Geometry;
#endif

namespace Fogd
{
    /// <summary>A place in the world.</summary>
    public sealed class FogPlace
    {
        /// <summary>A place in one instance of a scene.</summary>
        public FogPlace(string scene, Vector3 position, ulong instance = 0)
        {
            Scene = scene;
            Position = position;
            Instance = instance;
        }

        /// <summary>The scene's name.</summary>
        public string Scene { get; }
        /// <summary>Where in it.</summary>
        public Vector3 Position { get; }
        /// <summary>Which copy of it.</summary>
        public ulong Instance { get; }
    }

    /// <summary>A run of reports that the daemon would not take.</summary>
    public sealed class FogRefusal
    {
        internal unsafe FogRefusal(NativeEvent* refusal)
        {
            Status = refusal->Status;
            Message = Utf8.Decode(refusal->Message);
            Report = refusal->Report;
            Count = refusal->Count;
            Character = refusal->Character;
            TimeMs = refusal->TimeMs;
            NativePosition* at = refusal->Position;
            if (at != null)
            {
                Place = new FogPlace(Utf8.Decode(at->Scene), new Vector3(at->X, at->Y, at->Z), at->Instance);
            }
        }

        /// <summary>The kind of fault.</summary>
        public FogStatus Status { get; }
        /// <summary>The cause, in words.</summary>
        public string Message { get; }
        /// <summary>The first one's number.</summary>
        public long Report { get; }
        /// <summary>How many.</summary>
        public long Count { get; }
        /// <summary>The first one's character.</summary>
        public long Character { get; }
        /// <summary>The first one's time.</summary>
        public long TimeMs { get; }
        /// <summary>For <see cref="FogStatus.TooFar"/>, where the daemon has the player. Else null.</summary>
        public FogPlace Place { get; }
    }

    /// <summary>A row of the ledger.</summary>
    public sealed class FogAward
    {
        internal unsafe FogAward(NativeAward* award)
        {
            Id = Utf8.Decode(award->Id);
            Cursor = Utf8.Decode(award->Cursor);
            Kind = Utf8.Decode(award->Kind);
            Subject = Utf8.Decode(award->Subject);
            Percent = award->Percent;
            Character = award->Character;
            Xp = award->Xp;
            TotalXp = award->TotalXp;
            TimeMs = award->TimeMs;
            Tier = award->Tier;
            Floor = award->Floor;
            Place = new FogPlace(Utf8.Decode(award->Scene), new Vector3(award->X, award->Y, award->Z), award->Instance);
        }

        /// <summary>Pay each id once.</summary>
        public string Id { get; }
        /// <summary>Resumes after this award. Store it with the payment.</summary>
        public string Cursor { get; }
        /// <summary>"ground", "landmark", "region", "first", "milestone" or "reset".</summary>
        public string Kind { get; }
        /// <summary>The landmark's or region's id, or empty.</summary>
        public string Subject { get; }
        /// <summary>A milestone's.</summary>
        public int Percent { get; }
        /// <summary>Who earned it.</summary>
        public long Character { get; }
        /// <summary>What it pays. Below 0 for a reset that takes XP back.</summary>
        public long Xp { get; }
        /// <summary>The character's XP with it.</summary>
        public long TotalXp { get; }
        /// <summary>When it was earned.</summary>
        public long TimeMs { get; }
        /// <summary>The character's tier with it.</summary>
        public int Tier { get; }
        /// <summary>On which floor it was earned.</summary>
        public int Floor { get; }
        /// <summary>Where it was earned.</summary>
        public FogPlace Place { get; }
    }

    /// <summary>A landmark or region on a map.</summary>
    public sealed class FogLandmark
    {
        internal unsafe FogLandmark(NativeLandmark* landmark)
        {
            Id = Utf8.Decode(landmark->Id);
            Name = Utf8.Decode(landmark->Name);
            Kind = Utf8.Decode(landmark->Kind);
            Position = new Vector3(landmark->X, landmark->Y, landmark->Z);
            IsRegion = landmark->IsRegion != 0;
            IsFound = landmark->IsFound != 0;
        }

        /// <summary>Stable, and the subject of its awards.</summary>
        public string Id { get; }
        /// <summary>For the player to read.</summary>
        public string Name { get; }
        /// <summary>The designer's word for it, by which to pick an icon.</summary>
        public string Kind { get; }
        /// <summary>Where to draw it.</summary>
        public Vector3 Position { get; }
        /// <summary>Whether it is a region.</summary>
        public bool IsRegion { get; }
        /// <summary>Whether the character itself has discovered it on foot.</summary>
        public bool IsFound { get; }
    }

    /// <summary>A client's counts. Samples and commands are reports, numbered from 1.</summary>
    public struct FogCounts
    {
        internal unsafe FogCounts(NativeClientInfo* info)
        {
            Reported = info->Reported;
            Acknowledged = info->Acknowledged;
            Refused = info->Refused;
            Outside = info->Outside;
            Thinned = info->Thinned;
            Lost = info->Lost;
            Queued = info->Queued;
            Connections = info->Connections;
        }

        /// <summary>The number of the latest report.</summary>
        public long Reported { get; }
        /// <summary>Each report up to this one is on disk, or counted as refused, thinned or lost.</summary>
        public long Acknowledged { get; }
        /// <summary>Reports that the daemon would not take.</summary>
        public long Refused { get; }
        /// <summary>Samples off their scene's grid: usually wrong bounds or units.</summary>
        public long Outside { get; }
        /// <summary>Samples dropped from a full queue.</summary>
        public long Thinned { get; }
        /// <summary>Reports sent on a stream that expired before it acknowledged them.</summary>
        public long Lost { get; }
        /// <summary>Reports held in memory now.</summary>
        public long Queued { get; }
        /// <summary>How often the daemon has welcomed this client.</summary>
        public long Connections { get; }
    }
}
