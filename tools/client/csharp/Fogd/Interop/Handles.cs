using System;
using System.Runtime.InteropServices;

namespace Fogd.Interop
{
    internal sealed class ClientHandle : SafeHandle
    {
        private GCHandle tokens;

        /// <summary>Takes over both the client and the root that its callback finds tokens by.</summary>
        internal ClientHandle(IntPtr client, GCHandle tokens) : base(IntPtr.Zero, true)
        {
            SetHandle(client);
            this.tokens = tokens;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.fog_client_destroy(handle);
            tokens.Free();
            return true;
        }
    }

    /// <summary>Never owned: a view's client frees it.</summary>
    internal sealed class ViewHandle : SafeHandle
    {
        internal ViewHandle(IntPtr view) : base(IntPtr.Zero, false)
        {
            SetHandle(view);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => true;
    }

    internal sealed class MapHandle : SafeHandle
    {
        /// <summary>A subscription's map is not owned: its client frees it.</summary>
        internal MapHandle(IntPtr map, bool isOwned) : base(IntPtr.Zero, isOwned)
        {
            SetHandle(map);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.fog_map_destroy(handle);
            return true;
        }
    }
}
