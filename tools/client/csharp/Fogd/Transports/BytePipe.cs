using System;

namespace Fogd.Transports
{
    /// <summary>A bounded queue of bytes between two threads. Its lock is held only to copy.</summary>
    internal sealed class BytePipe
    {
        private readonly byte[] ring;
        private int start;
        private int size;

        internal BytePipe(int capacity)
        {
            ring = new byte[capacity];
        }

        internal bool IsEmpty
        {
            get
            {
                lock (ring)
                {
                    return size == 0;
                }
            }
        }

        internal int Put(byte[] from, int offset, int count)
        {
            lock (ring)
            {
                count = Math.Min(count, ring.Length - size);
                int end = (start + size) % ring.Length;
                int beforeWrap = Math.Min(count, ring.Length - end);
                Buffer.BlockCopy(from, offset, ring, end, beforeWrap);
                Buffer.BlockCopy(from, offset + beforeWrap, ring, 0, count - beforeWrap);
                size += count;
                return count;
            }
        }

        internal int Take(byte[] to)
        {
            lock (ring)
            {
                int count = Math.Min(to.Length, size);
                int beforeWrap = Math.Min(count, ring.Length - start);
                Buffer.BlockCopy(ring, start, to, 0, beforeWrap);
                Buffer.BlockCopy(ring, 0, to, beforeWrap, count - beforeWrap);
                start = (start + count) % ring.Length;
                size -= count;
                return count;
            }
        }
    }
}
