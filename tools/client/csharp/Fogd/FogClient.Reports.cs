using System;
using Fogd.Interop;

namespace Fogd
{
    // All of these only queue, connected or not.
    public sealed unsafe partial class FogClient
    {
        private byte[] sceneBytes;

        /// <summary>Queues a sample, with no garbage. If it is bad, that raises <see cref="Refused"/>.</summary>
        public void Report(string scene, FogSample sample, ulong instance = 0) => Report(scene, &sample, 1, instance);

        /// <summary>Queues the first <paramref name="count"/> samples, all or none.</summary>
        public void Report(string scene, FogSample[] samples, int count, ulong instance = 0)
        {
            if (samples == null)
            {
                throw new ArgumentNullException(nameof(samples));
            }
            if (count < 0 || count > samples.Length)
            {
                throw new ArgumentOutOfRangeException(nameof(count), count, $"the array holds {samples.Length}");
            }
            fixed (FogSample* first = samples)
            {
                Report(scene, first, count, instance);
            }
        }

        /// <summary>The character has left this game server.</summary>
        public void Leave(long character)
        {
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_leave(handle, character, &error), &error);
            }
        }

        /// <summary>Nothing more will be reported. Maps, calls and the ledger carry on.</summary>
        public void CloseStream()
        {
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_close_stream(handle, &error), &error);
            }
        }

        /// <summary>Lets a player jump to a place, once. The offer stands for 30 s unless a life is given.</summary>
        public void Teleport(long character, FogPlace to, TimeSpan life = default(TimeSpan))
        {
            if (to == null)
            {
                throw new ArgumentNullException(nameof(to));
            }
            uint lifeMs = Arguments.Milliseconds(life, nameof(life));
            NativeError error;
            using (TakeTurn())
            {
                fixed (byte* scene = Utf8.Encode(to.Scene ?? ""))
                {
                    var place = new NativePosition
                    {
                        Scene = scene,
                        Instance = to.Instance,
                        X = to.Position.x,
                        Y = to.Position.y,
                        Z = to.Position.z,
                    };
                    Native.Check(Native.fog_teleport(handle, character, &place, lifeMs, &error), &error);
                }
            }
        }

        /// <summary>Lets a player jump so many metres in any direction, once. The life is as for a teleport.</summary>
        public void Blink(long character, float distance, TimeSpan life = default(TimeSpan))
        {
            uint lifeMs = Arguments.Milliseconds(life, nameof(life));
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_blink(handle, character, distance, lifeMs, &error), &error);
            }
        }

        /// <summary>
        /// Overrides a player's top speed, in metres a second: 0 roots it, and below 0 ends the override.
        /// So does the passing of a life, if one is given.
        /// </summary>
        public void SetSpeed(long character, float speed, TimeSpan life = default(TimeSpan))
        {
            uint lifeMs = Arguments.Milliseconds(life, nameof(life));
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_set_speed(handle, character, speed, lifeMs, &error), &error);
            }
        }

        private void Report(string scene, FogSample* samples, int count, ulong instance)
        {
            NativeError error;
            using (TakeTurn())
            {
                Utf8.Encode(scene ?? "", ref sceneBytes);
                fixed (byte* name = sceneBytes)
                {
                    Native.Check(Native.fog_report(handle, name, instance, samples, (UIntPtr)count, &error), &error);
                }
            }
        }
    }
}
