// Samples and commands, as callers give them and as they wait in the queue.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Outgoing } from "./frames.js";
import { SampleFlag, type CommandSchema } from "./generated/fog_pb.js";
import * as values from "./values.js";

/** In metres, with Y up. */
export interface Place {
  scene: string;
  instance?: values.Id;
  x: number;
  y?: number;
  z: number;
}

export interface Sample extends Place {
  character: values.Id;
  /** `Date.now()` by default. */
  timeMs?: number;
  /** By default the scene or the tier decides. A player may not name one. */
  radius?: number;
  /** Do not join it to the sample before. */
  teleported?: boolean;
  /** Reveal nothing: dead, or on a taxi. */
  blind?: boolean;
}

export type ExactPlace = Required<Place> & { instance: bigint };
export type Action = NonNullable<MessageInitShape<typeof CommandSchema>["action"]>;

export interface QueuedSample extends ExactPlace {
  /** Its place among all of the client's reports, from 1. */
  ordinal: number;
  action?: undefined;
  character: bigint;
  timeMs: number;
  radius: number;
  flags: number;
  /** Thinning took the sample before it, which had joined it. */
  followsDropped: boolean;
}

export interface QueuedCommand {
  ordinal: number;
  action: Action;
  character: bigint;
}

export type Report = QueuedSample | QueuedCommand;

export function checkPlace({ scene, instance, x, y = 0, z }: Place): ExactPlace {
  return {
    scene: values.checkName("scene", scene),
    instance: values.checkInstance(instance),
    x: values.checkFloat("x", x),
    y: values.checkFloat("y", y),
    z: values.checkFloat("z", z),
  };
}

export function checkSample(sample: Sample): QueuedSample {
  const { scene, instance, x, y, z } = checkPlace(sample);
  return {
    ordinal: 0,
    character: values.checkCharacter(sample.character),
    scene,
    instance,
    x,
    y,
    z,
    timeMs: values.checkTime(sample.timeMs ?? Date.now()),
    radius: values.checkFloat("radius", sample.radius ?? 0),
    flags: (sample.teleported ? SampleFlag.TELEPORTED : 0) | (sample.blind ? SampleFlag.BLIND : 0),
    followsDropped: false,
  };
}

/** How many reports from `start` can share a message: one command, or samples of one instance. */
export function countBatch(reports: readonly Report[], start: number, end: number): number {
  const first = reports[start]!;
  let at = start + 1;
  for (; !first.action && at < end; at++) {
    const next = reports[at]!;
    if (next.action || next.scene !== first.scene || next.instance !== first.instance) {
      break;
    }
  }
  return at - start;
}

export function encodeBatch(batch: readonly Report[], firstNumber: bigint): Outgoing {
  const first = batch[0]!;
  if (first.action) {
    return { case: "command", value: { number: firstNumber, action: first.action } };
  }
  const samples = batch as readonly QueuedSample[];
  const column = (field: "x" | "y" | "z" | "radius" | "flags") => samples.map((s) => s[field]);
  const unlessZero = (numbers: number[]) => (numbers.some((n) => n !== 0) ? numbers : []);
  return {
    case: "samples",
    value: {
      firstNumber,
      scene: first.scene,
      instance: first.instance,
      character: samples.map((sample) => sample.character),
      timeMs: samples.map((sample) => BigInt(sample.timeMs)),
      x: column("x"),
      y: unlessZero(column("y")),
      z: column("z"),
      radius: unlessZero(column("radius")),
      flags: Uint8Array.from(unlessZero(column("flags"))),
    },
  };
}
