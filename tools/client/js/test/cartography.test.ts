import assert from "node:assert/strict";
import { FogMap, type FogClient, type MapName } from "fogd-client";
import { collect, daemonTest, readLedger, until } from "./daemon.js";

const vale = (character: number) => ({ character, scene: "vale" });
const known = (map: FogMap) => map.landmarks.map(({ id, isFound }) => `${id} ${isFound}`).sort();

function stand(source: FogClient, name: MapName, x: number, z: number): void {
  source.report({ ...name, character: name.character!, x, z, teleported: true });
}

daemonTest("landmarks, perks and milestones reach the mirror and the ledger", async (daemon) => {
  const source = daemon.client();
  const map = await source.subscribe(vale(1)).loaded();
  assert.deepEqual([known(map), map.info!.perks], [[], {}]);

  stand(source, vale(1), 100, 100);
  await until(() => map.info!.xp === 50n);
  assert.deepEqual(known(map), ["mill true"]);
  const { name, kind, x, z, isRegion } = map.landmarks[0]!;
  assert.deepEqual([name, kind, x, z, isRegion], ["Moulin d'Été", "mill", 100, 100, false]);

  source.grant({ character: 1 }, { scene: "vale" });
  await until(() => map.info!.exploredFraction === 1);
  assert.deepEqual(known(map), ["mill true", "pond false"]);
  source.setTier(1, 2);
  await until(() => map.info!.tier === 2);
  assert.deepEqual(map.info!.perks, { coordinates: "yes", notes: "50" });
  assert.deepEqual(known(map), ["mill true", "pond false", "shrine false"]);
  source.setTier(1, null);
  await until(() => map.info!.tier === 0);
  assert.deepEqual([known(map), map.info!.perks], [["mill true", "pond false"], {}]);

  source.setMultiplier(1, 2);
  stand(source, vale(1), 300, 300);
  await until(() => known(map).includes("pond true"));
  assert.deepEqual(
    (await readLedger(source)).map((a) => [a.kind, a.subject, a.percent, a.xp]),
    [
      ["landmark", "mill", 0, 50n],
      ["region", "pond", 0, 50n],
      ["milestone", "pond", 100, 80n],
    ],
  );
});

daemonTest("a group's ground shows alone, with its members', and in a relay", async (daemon) => {
  const group = 2n ** 63n - 1n;
  const source = daemon.client();
  const player = daemon.client({ token: await daemon.playerToken(2), stream: undefined });
  const subscriptions = [source.subscribe({ group, scene: "vale" }), player.subscribe(vale(2))];
  const refusals = collect((add) => subscriptions.forEach((each) => each.on("refused", add)));
  const [alone, member] = [await subscriptions[0]!.loaded(), await subscriptions[1]!.loaded()];
  await assert.rejects(player.snapshot({ group, scene: "vale" }), { code: "forbidden" });

  stand(source, vale(1), 100, 100);
  [1, 2, 3].forEach((character) => source.joinGroup(character, group));
  source.joinGroup(2, 5);
  source.grant({ group: 5 }, { scene: "vale", region: "pond" });
  stand(source, vale(1), 200, 20);
  await until(() => [alone, member].every((map) => map.isDiscovered(200, 20)));
  await until(() => member.isDiscovered(300, 300));
  assert.deepEqual(alone.copyCells(), await daemon.raw(1, "vale"));
  assert.deepEqual([alone.info!.group, alone.info!.character], [group, 0n]);
  assert.deepEqual(known(member), ["mill false", "pond false"]);
  assert.equal(member.info!.walkedCoverage, 0);
  assert.deepEqual((await player.subscribe(vale(2)).loaded()).copyCells(), member.copyCells());

  const parts = await player.snapshots(vale(2));
  const relay = new FogMap({ keys: [daemon.key], ...vale(2) });
  const completeAfter = (bytes: Uint8Array) => relay.apply(bytes) && relay.isComplete;
  assert.deepEqual(parts.map(completeAfter), [false, false, true]);
  assert.deepEqual(relay.copyCells(), member.copyCells());
  const guild = new FogMap({ keys: [daemon.key], group: 5 });
  assert.throws(() => guild.apply(parts[0]!), { code: "forbidden" });
  guild.apply(await source.snapshot({ group: 5, scene: "vale" }));
  assert.ok(guild.isDiscovered(300, 300) && !guild.isDiscovered(100, 100));

  source.leaveGroup(2, group);
  source.leaveGroup(3, group, { keepGround: true });
  await until(() => !member.isDiscovered(100, 100));
  assert.deepEqual([member.info!.groups, known(member)], [[5n], ["pond false"]]);
  assert.deepEqual(await daemon.raw(3, "vale"), alone.copyCells());
  source.reset({ group }, { scene: "vale" });
  source.reset({ group: 5 }, { scene: "vale" });
  await until(() => alone.info!.coverage === 0 && member.info!.coverage === 0);
  assert.deepEqual([refusals, known(alone), source.info.refused], [[], [], 0]);
});

daemonTest("an instance's maps are its own, and end with it", async (daemon) => {
  const source = daemon.client();
  const crypt = (instance: number) => ({ character: 1, scene: "crypt", instance });
  source.joinGroup(1, 5);
  await source.flush();
  const party = await source.subscribe({ group: 5, scene: "crypt", instance: 7 }).loaded();
  const [first, second] = [source.subscribe(crypt(7)).map, source.subscribe(crypt(8)).map];
  stand(source, crypt(7), 20, 20);
  stand(source, crypt(8), 80, 80);
  await until(() => [first, party].every((map) => map.isDiscovered(20, 20)));
  await until(() => second.isDiscovered(80, 80));
  assert.ok(!first.isDiscovered(80, 80) && !second.isDiscovered(20, 20));
  const before = await source.snapshot(crypt(7));
  assert.throws(() => second.apply(before), { code: "forbidden" });

  source.closeInstance("crypt", 7);
  await until(() => first.info!.coverage === 0 && party.info!.coverage === 0);
  assert.throws(() => first.apply(before), { code: "stale" });
  stand(source, crypt(7), 80, 20);
  await until(() => first.isDiscovered(80, 20));
  assert.ok(second.isDiscovered(80, 80) && !first.isDiscovered(20, 20));
});
