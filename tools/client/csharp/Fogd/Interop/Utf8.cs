using System.Text;

namespace Fogd.Interop
{
    /// <summary>Text crosses as bytes, so that no runtime's marshaller picks the encoding.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>Terminated bytes, or null for null.</summary>
        internal static byte[] Encode(string text)
        {
            byte[] bytes = null;
            if (text != null)
            {
                Encode(text, ref bytes);
            }
            return bytes;
        }

        /// <summary>Allocates only if <paramref name="buffer"/> is too small.</summary>
        internal static void Encode(string text, ref byte[] buffer)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new FogException(FogStatus.Invalid, "text for fogd holds a NUL; remove it");
            }
            int size = Encoding.UTF8.GetByteCount(text);
            if (buffer == null || buffer.Length <= size)
            {
                buffer = new byte[size + 1];
            }
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
        }

        internal static string Decode(byte* text)
        {
            int size = 0;
            while (text != null && text[size] != 0)
            {
                size++;
            }
            return size == 0 ? "" : Encoding.UTF8.GetString(text, size);
        }
    }
}
