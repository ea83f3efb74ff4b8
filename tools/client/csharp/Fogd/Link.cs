using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using Fogd.Interop;

namespace Fogd
{
    /// <summary>Gives the core the connections that it asks for, and carries its bytes.</summary>
    internal sealed unsafe class Link : IDisposable
    {
        // Of reads, and of writes, in one poll: a flood must not hold up the game's frame.
        private const int Turns = 16;

        private readonly ClientHandle client;
        private readonly NativeClientInfo* info;
        private readonly FogDialer dial;
        private readonly byte[] chunk = new byte[32 << 10];
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly ManualResetEventSlim news = new ManualResetEventSlim(false, 0);
        private IFogTransport transport;
        private int timersDueMs;

        internal Link(ClientHandle client, FogDialer dial)
        {
            this.client = client;
            this.dial = dial;
            info = Native.fog_client_get_info(client);
        }

        internal long NowMs => clock.ElapsedMilliseconds;

        /// <summary>Runs the timers, connects, and reads what has arrived.</summary>
        internal void Receive()
        {
            news.Reset();
            timersDueMs = Native.fog_tick(client, NowMs);
            if (info->State == FogState.Dialing)
            {
                transport = transport ?? dial(news.Set);
                if (transport.HasOpened)
                {
                    Native.fog_transport_opened(client, NowMs);
                }
            }
            for (int turn = 0; turn < Turns && ReadOnce(); turn++)
            {
                news.Set();
            }
            string failure = transport?.Failure;
            if (failure != null)
            {
                fixed (byte* reason = Utf8.Encode(failure))
                {
                    Native.fog_transport_closed(client, reason, NowMs);
                }
            }
            if (info->State == FogState.Waiting || info->State == FogState.Ended)
            {
                Dispose();
            }
        }

        internal void Send()
        {
            for (int turn = 0; turn < Turns && IsConnected; turn++)
            {
                byte* data;
                int size = (int)Math.Min((ulong)Native.fog_transport_output(client, &data), (ulong)chunk.Length);
                if (size == 0)
                {
                    return;
                }
                Marshal.Copy((IntPtr)data, chunk, 0, size);
                int sent = transport.Write(chunk, size);
                Native.fog_transport_sent(client, (UIntPtr)(uint)sent, NowMs);
                if (sent < size)
                {
                    return;
                }
            }
        }

        /// <summary>Blocks until the transport has done something, a timer is due, or the time is up.</summary>
        internal void Wait(int timeoutMs) => news.Wait(Math.Min(timeoutMs, timersDueMs));

        public void Dispose()
        {
            transport?.Dispose();
            transport = null;
        }

        private bool IsConnected => info->State == FogState.Greeting || info->State == FogState.Ready;

        private bool ReadOnce()
        {
            int size = IsConnected && Native.fog_transport_wants_input(client) != 0 ? transport.Read(chunk) : 0;
            if (size < 0 || size > chunk.Length)
            {
                throw new InvalidOperationException($"the transport read {size} bytes into {chunk.Length}");
            }
            if (size > 0)
            {
                fixed (byte* data = chunk)
                {
                    Native.fog_transport_receive(client, data, (UIntPtr)(uint)size, NowMs);
                }
            }
            return size > 0;
        }
    }
}
