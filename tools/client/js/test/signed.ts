// Snapshots under a key of the tests' own.
import { generateKeyPairSync, sign } from "node:crypto";
import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { join } from "../dist/frames.js";
import { SignedSnapshotSchema, SnapshotSchema } from "../dist/generated/fog_pb.js";

const pair = generateKeyPairSync("ed25519");
export const key = Buffer.from(pair.publicKey.export({ format: "jwk" }).x!, "base64url");

export function signed(side: number, fields: MessageInitShape<typeof SnapshotSchema>): Uint8Array {
  const geometry = fields.geometry ?? {
    width: side,
    depth: side,
    cellSize: 1,
    cellsX: side,
    cellsZ: side,
  };
  const payload = toBinary(SnapshotSchema, {
    ...create(SnapshotSchema, fields),
    geometry: create(SnapshotSchema, { geometry }).geometry,
  });
  const signature = sign(null, join([Buffer.from("fogd.snapshot.v1\0"), payload]), pair.privateKey);
  const envelope = create(SignedSnapshotSchema, { payload, signature, keyId: key.subarray(0, 8) });
  return toBinary(SignedSnapshotSchema, envelope);
}
