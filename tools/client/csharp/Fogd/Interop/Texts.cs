using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Fogd.Interop
{
    /// <summary>Any number of texts, pinned as UTF-8 until it is disposed of.</summary>
    internal sealed unsafe class Texts : IDisposable
    {
        private readonly List<GCHandle> pins = new List<GCHandle>();

        /// <summary>Null for null.</summary>
        internal byte* Pin(string text)
        {
            GCHandle pin = GCHandle.Alloc(Utf8.Encode(text), GCHandleType.Pinned);
            pins.Add(pin);
            return (byte*)pin.AddrOfPinnedObject();
        }

        public void Dispose()
        {
            foreach (GCHandle pin in pins)
            {
                pin.Free();
            }
            pins.Clear();
        }
    }
}
