using System;
using System.Threading;
using System.Threading.Tasks;

namespace Fogd.Transports
{
    /// <summary>An asynchronous connection. Disposing of it ends whatever is pending on it.</summary>
    internal interface IWire : IDisposable
    {
        Task ConnectAsync(CancellationToken cancellation);

        /// <summary>Gives 0 at the end.</summary>
        Task<int> ReadAsync(byte[] buffer);

        Task WriteAsync(byte[] buffer, int count);
    }

    /// <summary>
    /// Runs a wire on the thread pool, where lookups, handshakes and a full socket hold up nobody. The
    /// game's thread only copies to and from two bounded pipes.
    /// </summary>
    internal sealed class PumpedTransport : IFogTransport
    {
        private const int ChunkBytes = 16 << 10;
        private const int PipeBytes = 256 << 10;

        private readonly string address;
        private readonly Action wake;
        private readonly CancellationTokenSource closing = new CancellationTokenSource();
        private readonly SemaphoreSlim inputTaken = new SemaphoreSlim(0);
        private readonly SemaphoreSlim outputPut = new SemaphoreSlim(0);
        private BytePipe input;
        private BytePipe output;
        private volatile bool hasOpened;
        private volatile string failure;

        internal PumpedTransport(string address, Func<IWire> makeWire, Action wake)
        {
            this.address = address;
            this.wake = wake;
            Task.Run(() => RunAsync(makeWire));
        }

        public bool HasOpened => hasOpened;

        public string Failure => failure != null && (!hasOpened || input.IsEmpty) ? failure : null;

        public int Read(byte[] buffer) => Signal(inputTaken, input.Take(buffer));

        public int Write(byte[] buffer, int count) => Signal(outputPut, output.Put(buffer, 0, count));

        // Closing a socket can block, so that too is left to the pool.
        public void Dispose() => Task.Run(() => closing.Cancel());

        private static int Signal(SemaphoreSlim progress, int count)
        {
            if (count > 0 && progress.CurrentCount == 0)
            {
                progress.Release();
            }
            return count;
        }

        private async Task RunAsync(Func<IWire> makeWire)
        {
            string cause = "it was closed";
            try
            {
                using (IWire wire = makeWire())
                using (closing.Token.Register(wire.Dispose))
                {
                    await wire.ConnectAsync(closing.Token).ConfigureAwait(false);
                    input = new BytePipe(PipeBytes);
                    output = new BytePipe(PipeBytes);
                    hasOpened = true;
                    wake();
                    Task sending = SendAsync(wire);
                    await ReceiveAsync(wire).ConfigureAwait(false);
                    closing.Cancel();
                    await sending.ConfigureAwait(false);
                }
            }
            catch (Exception fault)
            {
                cause = fault.GetBaseException().Message;
            }
            failure = (hasOpened ? "lost the connection to " : "cannot connect to ") + address + ": " + cause;
            wake();
        }

        private async Task ReceiveAsync(IWire wire)
        {
            var chunk = new byte[ChunkBytes];
            int size;
            while ((size = await wire.ReadAsync(chunk).ConfigureAwait(false)) > 0)
            {
                int put = input.Put(chunk, 0, size);
                wake();
                while (put < size)
                {
                    await inputTaken.WaitAsync(closing.Token).ConfigureAwait(false);
                    put += input.Put(chunk, put, size - put);
                    wake();
                }
            }
        }

        private async Task SendAsync(IWire wire)
        {
            var chunk = new byte[ChunkBytes];
            try
            {
                while (true)
                {
                    await outputPut.WaitAsync(closing.Token).ConfigureAwait(false);
                    int size;
                    while ((size = output.Take(chunk)) > 0)
                    {
                        await wire.WriteAsync(chunk, size).ConfigureAwait(false);
                    }
                    wake();
                }
            }
            catch (Exception)
            {
                // The reader reports the break, once it has any goodbye that says whether to try again.
            }
        }
    }
}
