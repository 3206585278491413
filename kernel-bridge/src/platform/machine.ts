/** The host's memory, processors and folders, and the limits on them. */
import { system } from './current';

export { CpuLoad } from './common/cpu-load';

export const {
  cacheFolder,
  cpuFlags,
  cpuQuota,
  gpuDescriptions,
  sampleHost,
  sharedMemory
} = system.machine;
