/** Why NVML gives no GPUs, in words. */
import { ADVICE } from '../platform/libraries';
import type { Problem } from '../protocol/common';
import { NVML } from './nvml-declarations';

const { constants } = NVML;
const COMPARE = 'See whether `nvidia-smi` works in a terminal.';

export const NO_DRIVER: Problem = {
  cause: 'driver-missing',
  message: 'No NVIDIA driver was found.',
  fix: ADVICE.driver
};

export const NO_GPU: Problem = {
  cause: 'no-device',
  message: 'The NVIDIA driver is installed, but it lists no GPU.',
  fix: 'A container or a batch job must ask for one, as with `--gpus all`.'
};

export const NVML_HANGS: Problem = {
  cause: 'nvml-hang',
  message: "The driver's management library, NVML, does not answer.",
  fix: 'If `nvidia-smi` hangs too, the GPU needs a reset or the machine a restart.'
};

export function nvmlFailure(what: string): Problem {
  return {
    cause: 'nvml-failed',
    message: `The driver's management library, NVML, ${what}.`,
    fix: COMPARE
  };
}

export function unreadableGpus(unreadable: number, count: number): Problem {
  return {
    cause: 'gpu-unreadable',
    message: `NVML cannot read ${unreadable} of the ${count} GPUs that it counts.`,
    fix: `They may be another job's, or have failed. ${COMPARE}`
  };
}

export function problemOfInit(status: number): Problem {
  switch (status) {
    case constants.NVML_ERROR_DRIVER_NOT_LOADED:
      return {
        ...NO_DRIVER,
        message: "NVIDIA's libraries are installed, but no driver is loaded."
      };
    case constants.NVML_ERROR_LIB_RM_VERSION_MISMATCH:
      return {
        cause: 'driver-library-mismatch',
        message:
          "The driver's libraries do not match its loaded kernel module, as happens after an update.",
        fix: 'Restart the machine.'
      };
    case constants.NVML_ERROR_NO_PERMISSION:
      return nvmlFailure('may not talk to the driver as this user');
    default:
      return nvmlFailure(`did not start: nvmlInit_v2 returned ${status}`);
  }
}
