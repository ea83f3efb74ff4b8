import { createPublicKey, verify } from "node:crypto";
import { connect, type NetConnectOpts } from "node:net";
import WebSocket from "ws";
import { FogError } from "./errors.js";
import { isWebSocket, parseUrl, type Dial, type Platform } from "./platform.js";

/** When every address of a host fails, Node's error has a code and no message. */
function describe(error: NodeJS.ErrnoException): string {
  return error.message || String(error.code);
}

function socketDialer(options: NetConnectOpts): Dial {
  return (events) => {
    const socket = connect(options).setNoDelay();
    socket.on("connect", events.opened);
    socket.on("data", events.received);
    socket.on("error", (error) => events.closed(describe(error)));
    socket.on("close", () => events.closed("the connection closed"));
    return { send: (bytes) => socket.write(bytes), close: () => socket.destroy() };
  };
}

function webSocketDialer(url: URL, ca: string | undefined): Dial {
  return (events) => {
    const socket = new WebSocket(url, { ca, perMessageDeflate: false });
    socket.on("open", events.opened);
    socket.on("message", (data) => events.received(data as Buffer));
    socket.on("error", (error) => events.closed(describe(error)));
    socket.on("close", () => events.closed("the connection closed"));
    return { send: (bytes) => socket.send(bytes), close: () => socket.terminate() };
  };
}

export const platform: Platform = {
  dialer(text, ca) {
    if (/^unix:./.test(text)) {
      return socketDialer({ path: text.slice("unix:".length) });
    }
    const url = parseUrl(text.includes("://") ? text : `tcp://${text}`);
    if (url && isWebSocket(url)) {
      return webSocketDialer(url, ca);
    }
    if (url?.protocol === "tcp:" && url.port !== "") {
      return socketDialer({ host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port) });
    }
    throw new FogError(
      "invalid",
      `"${text}" is not an address; write tcp://HOST:PORT, unix:PATH, ws://HOST:PORT or wss://HOST`,
    );
  },

  verify(signature, message, publicKey) {
    const x = Buffer.from(publicKey).toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    return verify(null, message, key, signature);
  },
};
