using System;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Fogd.Transports
{
    internal sealed class TcpWire : IWire
    {
        // Leaves time, within the core's 10 s, for the address after one that swallows packets.
        private const int AddressPatienceMs = 3000;

        private readonly Uri address;
        private volatile TcpClient connection;
        private NetworkStream stream;

        internal TcpWire(Uri address)
        {
            this.address = address;
        }

        public async Task ConnectAsync(CancellationToken cancellation)
        {
            IPAddress[] hosts = await Dns.GetHostAddressesAsync(address.DnsSafeHost).ConfigureAwait(false);
            for (int i = 0; i < hosts.Length; i++)
            {
                bool isLast = i == hosts.Length - 1;
                try
                {
                    await ConnectAsync(hosts[i], isLast ? Timeout.Infinite : AddressPatienceMs, cancellation)
                        .ConfigureAwait(false);
                    return;
                }
                catch (Exception) when (!isLast)
                {
                    Dispose();
                }
            }
            throw new SocketException((int)SocketError.HostNotFound);
        }

        public Task<int> ReadAsync(byte[] buffer) => stream.ReadAsync(buffer, 0, buffer.Length);

        public Task WriteAsync(byte[] buffer, int count) => stream.WriteAsync(buffer, 0, count);

        public void Dispose() => connection?.Close();

        private async Task ConnectAsync(IPAddress host, int patienceMs, CancellationToken cancellation)
        {
            var attempt = new TcpClient(host.AddressFamily) { NoDelay = true };
            connection = attempt;
            using (var patience = CancellationTokenSource.CreateLinkedTokenSource(cancellation))
            using (patience.Token.Register(attempt.Close))
            {
                patience.CancelAfter(patienceMs);
                await attempt.ConnectAsync(host, address.Port).ConfigureAwait(false);
            }
            stream = attempt.GetStream();
        }
    }
}
