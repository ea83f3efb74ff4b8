using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using AOT;
using Fogd.Interop;

namespace Fogd
{
    /// <summary>
    /// Answers the core's "is there a token yet?" from an asynchronous provider. The callback only notes
    /// the wish and hands over what is ready, so the game's code never runs under a native frame.
    /// </summary>
    internal sealed class TokenFetcher : IDisposable
    {
        private const int TokenBytes = 8192;
        private const int PatienceMs = 30000;
        private const int FirstPauseMs = 250;
        private const int LongestPauseMs = 10000;

        // The field keeps the delegate, and so the pointer, alive.
        private static readonly unsafe Native.TokenProvider Callback = Provide;
        internal static readonly IntPtr CallbackPointer = Marshal.GetFunctionPointerForDelegate(Callback);

        private readonly Func<CancellationToken, Task<string>> provider;
        private CancellationTokenSource cancellation;
        private Task<string> fetch;
        private byte[] ready;
        private string latest;
        private bool isWanted;
        private bool predatesRefusal;
        private bool isRepeat;
        private long dueMs;
        private int pauseMs;

        internal TokenFetcher(Func<CancellationToken, Task<string>> provider, string first)
        {
            this.provider = provider;
            latest = first?.Trim();
        }

        /// <summary>The token that has been fetched. If there is none, the next advance fetches one.</summary>
        internal byte[] Take()
        {
            byte[] token = ready;
            ready = null;
            isWanted = token == null;
            return token;
        }

        /// <summary>Starts or finishes a fetch. Returns its fault, if it has just failed.</summary>
        internal Exception Advance(long nowMs)
        {
            try
            {
                if (fetch == null && isWanted && nowMs >= dueMs)
                {
                    predatesRefusal = false;
                    dueMs = nowMs + PatienceMs;
                    cancellation = new CancellationTokenSource();
                    fetch = provider(cancellation.Token) ?? Task.FromResult("");
                }
                if (fetch != null && fetch.IsCompleted)
                {
                    Accept(fetch.GetAwaiter().GetResult());
                }
                else if (fetch != null && nowMs >= dueMs)
                {
                    throw new TimeoutException("the token provider gave no answer in 30 s");
                }
                return null;
            }
            catch (Exception fault)
            {
                Dispose();
                pauseMs = Math.Min(Math.Max(2 * pauseMs, FirstPauseMs), LongestPauseMs);
                dueMs = nowMs + pauseMs;
                return fault;
            }
        }

        /// <summary>
        /// The core gives up if it is handed the token that was just refused. That is fair only to a
        /// provider that was asked after the refusal.
        /// </summary>
        internal void NoteRefusal()
        {
            predatesRefusal = true;
            if (isRepeat)
            {
                ready = null;
            }
        }

        public void Dispose()
        {
            CancellationTokenSource running = cancellation;
            cancellation = null;
            fetch = null;
            running?.Cancel();
        }

        private void Accept(string token)
        {
            token = (token ?? "").Trim();
            byte[] bytes = Utf8.Encode(token);
            if (token.Length == 0 || bytes.Length > TokenBytes + 1)
            {
                string cause = $"the token provider gave {bytes.Length - 1} bytes; a token has 1 to {TokenBytes}";
                throw new FogException(FogStatus.BadToken, cause);
            }
            isRepeat = token == latest;
            latest = token;
            ready = isRepeat && predatesRefusal ? null : bytes;
            cancellation = null;
            fetch = null;
            isWanted = false;
            dueMs = pauseMs = 0;
        }

        [MonoPInvokeCallback(typeof(Native.TokenProvider))]
        private static unsafe byte Provide(IntPtr context, byte* token, UIntPtr size)
        {
            byte[] ready = ((TokenFetcher)GCHandle.FromIntPtr(context).Target).Take();
            if (ready == null || (ulong)ready.Length > (ulong)size)
            {
                return 0;
            }
            Marshal.Copy(ready, 0, (IntPtr)token, ready.Length);
            return 1;
        }
    }
}
