using System;
using System.Runtime.InteropServices;
using Fogd.Interop;

namespace Fogd
{
    // What signed snapshots add, whether they come from a client or through the game's own netcode.
    public sealed unsafe partial class FogOfWarMap
    {
        /// <summary>A snapshot has been verified and applied. XP can change when no cell does.</summary>
        public event Action Updated;

        /// <summary>A subscription's snapshot as it came, fit to relay, and whether it is only an update.</summary>
        public event Action<byte[], bool> SnapshotReceived;

        /// <summary>A subscription's snapshot failed its checks, and is asked for again.</summary>
        public event Action<FogException> SnapshotRefused;

        /// <summary>The daemon has ended the subscription.</summary>
        public event Action<FogException> Ended;

        /// <summary>Why the daemon ended the subscription, or null.</summary>
        public FogException Failure { get; private set; }

        /// <summary>False while the map awaits its first snapshot. Until then, what follows is 0 or empty.</summary>
        public bool IsLoaded => info.IsLoaded != 0;

        /// <summary>Loaded, and the map of each of <see cref="Groups"/> has arrived.</summary>
        public bool IsComplete => info.IsComplete != 0;

        /// <summary>The installation that signed it.</summary>
        public string Realm { get; private set; }

        /// <summary>The scene's name.</summary>
        public string Scene { get; private set; }

        /// <summary>Whose map it is.</summary>
        public long Character => info.Character;

        /// <summary>Set in place of the character, for a group's map alone.</summary>
        public long Group => info.Group;

        /// <summary>0 unless the scene's maps last as long as their instance.</summary>
        public ulong Instance => info.Instance;

        /// <summary>Which of the scene's floors.</summary>
        public int Floor => info.Floor;

        /// <summary>The character's XP, over all scenes.</summary>
        public long Xp => info.Xp;

        /// <summary>The character's tier.</summary>
        public int Tier => info.Tier;

        /// <summary>Rises when the map is replaced, as by a reset or a restore.</summary>
        public ulong Epoch => info.Epoch;

        /// <summary>Rises with each change within an epoch.</summary>
        public ulong Revision => info.Revision;

        /// <summary>When the latest snapshot was taken, on the daemon's clock.</summary>
        public long TimeMs => info.TimeMs;

        /// <summary>The time of the last sample that changed the map, or 0.</summary>
        public long SampleTimeMs => info.SampleTimeMs;

        /// <summary>The sum of 255 - fog as it is shown, local reveals included.</summary>
        public long Coverage => info.Coverage;

        /// <summary>The coverage that the daemon has signed for, walked, given or shared.</summary>
        public long SignedCoverage => info.SignedCoverage;

        /// <summary>The coverage that was walked, which is what earns XP.</summary>
        public long WalkedCoverage => info.WalkedCoverage;

        /// <summary>
        /// A map with no connection, fed by <see cref="Apply"/>. A null realm or scene, or a character or
        /// instance of 0, is settled by the first snapshot.
        /// </summary>
        public static FogOfWarMap ForRelay(
            FogKey key, string realm, long character, string scene, int floor = 0, ulong instance = 0)
        {
            if (key == null)
            {
                throw new ArgumentNullException(nameof(key));
            }
            IntPtr map;
            NativeError error;
            fixed (byte* realmText = Utf8.Encode(realm), sceneText = Utf8.Encode(scene))
            fixed (byte* keys = FogKey.Join(new[] { key }))
            {
                NativeMapOptions options = Options(character, 0, floor, instance);
                options.Scene = sceneText;
                options.Realm = realmText;
                options.Keys = keys;
                options.KeyCount = (UIntPtr)1;
                Native.Check(Native.fog_map_create(&options, &map, &error), &error);
            }
            return new FogOfWarMap(map, null, null);
        }

        /// <summary>
        /// Verifies and applies a snapshot. One that is forged, of another map, stale or after a gap
        /// throws, and leaves the map as it was.
        /// </summary>
        public void Apply(byte[] snapshot)
        {
            if (snapshot == null)
            {
                throw new ArgumentNullException(nameof(snapshot));
            }
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* data = snapshot)
                {
                    Native.Check(Native.fog_map_apply(handle, data, (UIntPtr)snapshot.Length, &error), &error);
                }
                RefreshFromSnapshot();
                Updated?.Invoke();
            }
        }

        /// <summary>Trusts a later key. Throws unless a key that is already trusted endorsed it.</summary>
        public void Trust(FogKey key)
        {
            if (key == null)
            {
                throw new ArgumentNullException(nameof(key));
            }
            NativeKey native = key.Value;
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_map_trust(handle, &native, &error), &error);
            }
        }

        internal static NativeMapOptions Options(long character, long group, int floor, ulong instance) =>
            new NativeMapOptions
            {
                Size = (UIntPtr)sizeof(NativeMapOptions),
                Character = character,
                Group = group,
                Floor = Arguments.Count(floor, nameof(floor)),
                Instance = instance,
            };

        internal void OnSnapshot(NativeEvent* snapshot)
        {
            // Copied first, since a handler that disposes of the map frees the event.
            bool isUpdate = snapshot->IsUpdate != 0;
            byte[] bytes = SnapshotReceived == null ? null : new byte[(int)snapshot->Size];
            if (bytes != null)
            {
                Marshal.Copy(snapshot->Data, bytes, 0, bytes.Length);
            }
            RefreshFromSnapshot();
            if (bytes != null)
            {
                SnapshotReceived?.Invoke(bytes, isUpdate);
            }
            Updated?.Invoke();
        }

        internal void OnSnapshotRefused(FogException fault) => SnapshotRefused?.Invoke(fault);

        internal void OnEnded(FogException fault)
        {
            Failure = fault;
            Ended?.Invoke(fault);
        }
    }
}
