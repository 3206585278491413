import type { ICause } from '../cause';
import { CHECK_DRIVER } from '../common-fixes';

export const nvmlFailed: ICause = {
  id: 'nvml-failed',
  title: 'GPUs cannot be listed',
  topic: 'driver',
  summary:
    "The driver's management library, NVML, failed, so the bridge cannot tell which GPUs are here.",
  signs: {
    confirmed: [
      "The driver's management library, {NVML, crashed} (SIGABRT).",
      "The driver's management library, {NVML, may not talk} to the driver as this user.",
      "The driver's management library, {NVML, gave an} unreadable answer.",
      "The driver's management library, {NVML, will not load}: file too short.",
      "The driver's management library, {NVML, cannot count} the GPUs.",
      "The driver's management library, {NVML, did not start}: nvmlInit_v2 returned 999."
    ]
  },
  fixes: [
    CHECK_DRIVER,
    {
      title: 'Make sure that your user may read and write `/dev/nvidia*`.',
      command: 'ls -l /dev/nvidia*',
      platforms: ['linux']
    },
    'If `nvidia-smi` fails too, restart the machine or reinstall the driver.'
  ]
};
