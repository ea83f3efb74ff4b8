import { ed25519 } from "@noble/curves/ed25519";
import { FogError } from "./errors.js";
import { isWebSocket, parseUrl, type Platform } from "./platform.js";

export const platform: Platform = {
  dialer(text) {
    const url = parseUrl(text);
    if (!url || !isWebSocket(url)) {
      throw new FogError(
        "invalid",
        `a browser cannot reach "${text}"; write ws:// and fogd's http address, or wss:// and its https one`,
      );
    }
    return (events) => {
      const socket = new WebSocket(url);
      socket.binaryType = "arraybuffer";
      socket.onopen = events.opened;
      socket.onmessage = ({ data }) => events.received(new Uint8Array(data as ArrayBuffer));
      socket.onclose = ({ code }) => events.closed(`the WebSocket closed with code ${code}`);
      return { send: (bytes) => socket.send(bytes), close: () => socket.close() };
    };
  },

  // WebCrypto's Ed25519 is asynchronous, and absent from pages served over plain HTTP.
  verify: (signature, message, publicKey) =>
    ed25519.verify(signature, message, publicKey, { zip215: false }),
};
