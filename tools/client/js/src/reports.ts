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
  /** 0, or if thinning took samples before it, 1 more than how far its sweep may stray from them. */
  stray: number;
}

export interface QueuedCommand {
  ordinal: number;
  action: Action;
  /** Unless it is for a group, an instance or everyone, or its file says whom. */
  character?: bigint;
  by?: string;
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
    stray: 0,
  };
}

export function toCommand(action: Action, by?: string): QueuedCommand {
  const { character } = action.value as { character?: bigint };
  return { ordinal: 0, action, character: character || undefined, by };
}

/** The size of the file or snapshot that it carries, if any. */
export function fileBytesOf({ action }: Report): number {
  if (action?.case === "importFow") {
    return action.value.file!.length;
  }
  return action?.case === "restore" ? action.value.snapshot!.length : 0;
}

/** A message holds one command, or samples of one instance. */
export function shareBatch(a: Report, b: Report): boolean {
  return !a.action && !b.action && a.scene === b.scene && a.instance === b.instance;
}

export function countBatch(reports: readonly Report[], start: number, end: number): number {
  let at = start + 1;
  while (at < end && shareBatch(reports[start]!, reports[at]!)) {
    at++;
  }
  return at - start;
}

/**
 * A file past `fileBytes` was queued before the client knew that it was a player. It is left out,
 * so that the daemon refuses the command and does not hang up on the frame, time after time.
 */
export function encodeBatch(
  batch: readonly Report[],
  firstNumber: bigint,
  fileBytes: number,
): Outgoing {
  const first = batch[0]!;
  if (first.action) {
    const action = fileBytesOf(first) > fileBytes ? undefined : first.action;
    return { case: "command", value: { number: firstNumber, action, by: first.by } };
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
