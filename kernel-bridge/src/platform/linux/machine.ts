/** Single facts about the machine. */
import { statfsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

import type { Facts } from '../../protocol/facts';
import { readText } from '../../system/files';
import { list } from '../common/folders';
import type { ITicks } from '../interface';

export function cpuTicks(file = '/proc/stat'): ITicks | null {
  const line = /^cpu +(\d[\d ]+)$/m.exec(readText(file))?.[1];
  // The columns after these repeat time that they have counted.
  const ticks = line?.trim().split(/ +/).slice(0, 8).map(Number) ?? [];
  return ticks.length < 5
    ? null
    : { all: ticks.reduce((a, b) => a + b), idle: ticks[3] + ticks[4] };
}

export function cpuFlags(): string[] {
  const flags = /^(?:flags|Features)\s*:(.*)$/m.exec(readText('/proc/cpuinfo'));
  return flags?.[1].trim().split(' ') ?? [];
}

export function sharedMemory(): Facts {
  try {
    const { blocks, bfree, bsize } = statfsSync('/dev/shm');
    return {
      sharedMemory: { total: blocks * bsize, used: (blocks - bfree) * bsize }
    };
  } catch {
    return {};
  }
}

/**
 * A text for each GPU that tells it from any other, read without loading anything.
 *
 * @param driver Where NVIDIA's driver describes itself.
 */
export function gpuDescriptions(driver = '/proc/driver/nvidia'): string[] {
  const folder = join(driver, 'gpus');
  return list(folder).map(name => readText(join(folder, name, 'information')));
}

/** The user's own. */
export function cacheFolder(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}
