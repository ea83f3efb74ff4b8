using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.InteropServices;
using Fogd.Interop;

namespace Fogd
{
    /// <summary>A public key that signs snapshots.</summary>
    public sealed unsafe class FogKey
    {
        private readonly NativeKey key;

        internal FogKey(NativeKey key)
        {
            this.key = key;
        }

        internal NativeKey Value => key;

        /// <summary>
        /// Reads the 64 hex digits that <c>fogctl status</c> prints, or the 192 of <see cref="ToString"/>.
        /// </summary>
        public static FogKey Parse(string hex)
        {
            hex = (hex ?? "").Trim();
            bool isValid = hex.Length == 2 * NativeKey.KeyBytes || hex.Length == 2 * sizeof(NativeKey);
            var key = new NativeKey();
            for (int i = 0; isValid && i < hex.Length / 2; i++)
            {
                isValid = byte.TryParse(hex.Substring(2 * i, 2), NumberStyles.AllowHexSpecifier,
                                        CultureInfo.InvariantCulture, out ((byte*)&key)[i]);
            }
            if (!isValid)
            {
                throw new FogException(FogStatus.Invalid,
                                       "a key is 64 hex digits; `fogctl status` prints the realm's");
            }
            return new FogKey(key);
        }

        /// <summary>In hex, the key and then its endorsement by the key before: fit to relay.</summary>
        public override string ToString()
        {
            NativeKey copy = key;
            var bytes = new byte[sizeof(NativeKey)];
            Marshal.Copy((IntPtr)(&copy), bytes, 0, bytes.Length);
            return BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();
        }

        /// <summary>The public halves, end to end.</summary>
        internal static byte[] Join(IList<FogKey> keys)
        {
            var bytes = new byte[keys.Count * NativeKey.KeyBytes];
            for (int i = 0; i < keys.Count; i++)
            {
                NativeKey copy = keys[i].key;
                Marshal.Copy((IntPtr)copy.PublicKey, bytes, i * NativeKey.KeyBytes, NativeKey.KeyBytes);
            }
            return bytes;
        }
    }
}
