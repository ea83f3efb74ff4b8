using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Fogd.Interop
{
    /// <summary>
    /// One thread's use of the core, which takes no locks. It never waits: it turns a race that would
    /// corrupt memory into an exception. It also keeps the gate, and so its memory, from the finalizer.
    /// </summary>
    internal struct Turn : IDisposable
    {
        private readonly SafeHandle gate;

        internal Turn(SafeHandle gate, SafeHandle used, string name)
        {
            if (!Monitor.TryEnter(gate))
            {
                throw new InvalidOperationException(
                    "two threads are using one " + name + "; use a client and its maps from one at a time");
            }
            if (used.IsClosed)
            {
                Monitor.Exit(gate);
                throw new ObjectDisposedException(name);
            }
            this.gate = gate;
        }

        public void Dispose() => Monitor.Exit(gate);
    }
}
