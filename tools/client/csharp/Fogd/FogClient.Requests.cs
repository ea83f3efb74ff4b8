using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Fogd.Interop;

namespace Fogd
{
    // Maps, the ledger and calls: what the client asks the daemon for.
    public sealed unsafe partial class FogClient
    {
        private readonly Dictionary<IntPtr, FogOfWarMap> maps = new Dictionary<IntPtr, FogOfWarMap>();
        private readonly Dictionary<uint, TaskCompletionSource<string>> calls =
            new Dictionary<uint, TaskCompletionSource<string>>();

        /// <summary>
        /// A map that the client keeps current, until you dispose of either. It shows the ground of the
        /// character's groups too. The instance counts only where maps last as long as theirs.
        /// </summary>
        public FogOfWarMap Subscribe(long character, string scene, int floor = 0, ulong instance = 0) =>
            Subscribe(scene, FogOfWarMap.Options(character, 0, floor, instance), 0);

        /// <summary>A map that gets whole snapshots until it is complete, and no updates.</summary>
        public FogOfWarMap Fetch(long character, string scene, int floor = 0, ulong instance = 0) =>
            Subscribe(scene, FogOfWarMap.Options(character, 0, floor, instance), MapFlags.Once);

        /// <summary>A group's map alone, kept current. Not for players.</summary>
        public FogOfWarMap SubscribeGroup(long group, string scene, int floor = 0, ulong instance = 0) =>
            Subscribe(scene, FogOfWarMap.Options(0, group, floor, instance), 0);

        /// <summary>A group's map alone, with no updates. Not for players.</summary>
        public FogOfWarMap FetchGroup(long group, string scene, int floor = 0, ulong instance = 0) =>
            Subscribe(scene, FogOfWarMap.Options(0, group, floor, instance), MapFlags.Once);

        /// <summary>
        /// Raises <see cref="Awarded"/> for every award after the cursor. Null or "" is the ledger's
        /// beginning, and "now" its end.
        /// </summary>
        public void Follow(string cursor)
        {
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* text = Utf8.Encode(cursor))
                {
                    Native.Check(Native.fog_follow(handle, text, &error), &error);
                }
                unhandledAward = null;
            }
        }

        /// <summary>
        /// Makes a call, whose arguments and answer are JSON. Poll completes the task, so never block on
        /// it. One that a disconnect cuts off fails as unavailable, and is not repeated.
        /// </summary>
        public Task<string> CallAsync(string name, string arguments = null)
        {
            uint call;
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* nameText = Utf8.Encode(name ?? ""), argumentsText = Utf8.Encode(arguments))
                {
                    Native.Check(Native.fog_call(handle, nameText, argumentsText, &call, &error), &error);
                }
                return (calls[call] = new TaskCompletionSource<string>()).Task;
            }
        }

        internal void Unsubscribe(IntPtr map)
        {
            maps.Remove(map);
            Native.fog_unsubscribe(handle, map);
        }

        private FogOfWarMap Subscribe(string scene, NativeMapOptions options, MapFlags flags)
        {
            IntPtr map;
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* name = Utf8.Encode(scene ?? ""))
                {
                    options.Scene = name;
                    options.Flags = flags;
                    Native.Check(Native.fog_subscribe(handle, &options, &map, &error), &error);
                }
                return maps[map] = new FogOfWarMap(map, this, handle);
            }
        }

        private void Answer(NativeEvent* answer)
        {
            TaskCompletionSource<string> call = calls[answer->Call];
            calls.Remove(answer->Call);
            if (answer->Status == FogStatus.Ok)
            {
                call.SetResult(Utf8.Decode(answer->Text));
            }
            else
            {
                call.SetException(Fault(answer));
            }
        }

        private void AbandonCalls()
        {
            foreach (TaskCompletionSource<string> call in calls.Values)
            {
                call.SetException(new ObjectDisposedException(nameof(FogClient)));
            }
            calls.Clear();
        }
    }
}
