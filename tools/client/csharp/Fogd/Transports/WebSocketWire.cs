using System;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Fogd.Transports
{
    /// <summary>Binary messages carry the same bytes as TCP, so their bounds mean nothing.</summary>
    internal sealed class WebSocketWire : IWire
    {
        private readonly Uri address;
        private readonly ClientWebSocket socket = new ClientWebSocket();

        internal WebSocketWire(Uri address, Action<ClientWebSocketOptions> configure)
        {
            this.address = address;
            socket.Options.KeepAliveInterval = TimeSpan.Zero; // The core pings.
            configure?.Invoke(socket.Options);
        }

        public Task ConnectAsync(CancellationToken cancellation) => socket.ConnectAsync(address, cancellation);

        public async Task<int> ReadAsync(byte[] buffer)
        {
            while (true)
            {
                WebSocketReceiveResult part = await socket
                    .ReceiveAsync(new ArraySegment<byte>(buffer), CancellationToken.None).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Text)
                {
                    throw new IOException("it sent text, which fogd never does; check the address");
                }
                if (part.Count > 0 || part.MessageType == WebSocketMessageType.Close)
                {
                    return part.Count;
                }
            }
        }

        public Task WriteAsync(byte[] buffer, int count) =>
            socket.SendAsync(new ArraySegment<byte>(buffer, 0, count), WebSocketMessageType.Binary, true,
                             CancellationToken.None);

        public void Dispose() => socket.Dispose();
    }
}
