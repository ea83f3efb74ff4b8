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

        /// <summary>A map that the client keeps current, until you dispose of either.</summary>
        public FogOfWarMap Subscribe(long character, string scene, int floor = 0) =>
            Subscribe(character, scene, floor, 0);

        /// <summary>A map that gets one whole snapshot, and no updates.</summary>
        public FogOfWarMap Fetch(long character, string scene, int floor = 0) =>
            Subscribe(character, scene, floor, MapFlags.Once);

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

        private FogOfWarMap Subscribe(long character, string scene, int floor, MapFlags flags)
        {
            IntPtr map;
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* name = Utf8.Encode(scene ?? ""))
                {
                    NativeMapOptions options = FogOfWarMap.Options(character, name, floor);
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
