import type { ICause } from '../cause';
import { RERUN_ON_CPU, setVariables } from '../common-fixes';
import { anyOf, FAILED } from '../complaints';
import { examineDriver, gpusSeen, settingsOf } from '../findings/driver';
import { cudaStatus } from '../statuses';

const NO_GPU = anyOf(
  /\b(?:no|0) (?:\w+ ){0,2}(?:gpu|cuda)/,
  /(?:gpus?|devices?|cuda) (?:is |are )?(?:not |un)(?:found|detected|available)/,
  /(?:not|n't|unable to|failed to) (?:find|detect|\w+ an?|\w+ any) (?:\w+ )?(?:gpu|cuda device)/
);

const HIDING = ['', '-1', 'none', 'NoDevFiles'];

const NEEDS_GPU = anyOf(
  /(?:gpu|cuda)(?: device)? (?:is required|must be available)/,
  /(?:requires? an?|only (?:be used|works?|available) (?:on|for|with)) (?:nvidia )?(?:gpu|cuda)/
);

export const noDevice: ICause = {
  id: 'no-device',
  title: 'No GPU is visible',
  topic: 'driver',
  summary:
    'CUDA sees no GPU: there is none here, or it is hidden from this process.',
  signs: {
    confirmed: [
      '{no CUDA-capable device} is detected',
      'RuntimeError: {No CUDA GPUs are available}',
      'RuntimeError: {No HIP GPUs are available}',
      "RuntimeError: Unable to initialize backend 'cuda': FAILED_PRECONDITION: {No visible GPU devices}.",
      '{The driver sees no GPU}.',
      '{No GPU is visible}: CUDA_VISIBLE_DEVICES is "".',
      'The NVIDIA driver is installed, {but it lists no GPU}.',
      'CUDA_ERROR_NO_DEVICE',
      'cudaErrorNoDevice',
      'hipErrorNoDevice',
      cudaStatus(38, 100),
      '{no ROCm-capable device} is detected'
    ],
    likely: [
      '{No devices were found}',
      'RuntimeError: Attempting to deserialize object on a CUDA device but {torch.cuda.is_available() is False}.',
      'RuntimeError: Attempting to deserialize object on CUDA device 0 but {torch.cuda.device_count() is 0}.',
      'MisconfigurationException: You requested gpu: [0] {But your machine only has: []}',
      'RuntimeError: {Torch is not able to use GPU}',
      'RuntimeError: {CUDA driver initialization failed}, you might not have a CUDA gpu.',
      'RuntimeError: {Failed to infer device type}',
      'Failed to initialize NVML: {GPU access blocked by the operating system}',
      'INTERNAL: {no supported devices found for platform} CUDA',
      "UserWarning: User provided device_type of 'cuda', but {CUDA is not available}. Disabling",
      'CUDA_ERROR_SYSTEM_NOT_READY',
      cudaStatus(802),
      {
        like: [
          'RuntimeError: ProcessGroupNCCL is only supported with GPUs, no{ GPU}s found!',
          'RuntimeError: No{ CUDA} devices available'
        ],
        near: NO_GPU,
        unless: ['cuda support', 'gpu support', 'gpu/tpu', 'kernel', 'memory']
      },
      'MisconfigurationException: `CUDAAccelerator` {can not run on your system since the accelerator} is not available.',
      'ValueError: {torch.cuda.is_available() should be True} but is False.',
      {
        like: [
          "ValueError: {Invalid CUDA '}device=0' requested.\ntorch.cuda.is_available(): False"
        ],
        amid: ['is_available(): false']
      },
      'RuntimeError: {CUDA is required but not available} for bitsandbytes.',
      'nvidia-container-cli: initialization error: WSL environment detected but {no adapters were found}: unknown.',
      'Error 802: {system not yet initialized}',
      'clGetPlatformIDs failed: {PLATFORM_NOT_FOUND_KHR}',
      'CL_DEVICE_NOT_FOUND'
    ],
    possible: [
      '{No GPU/TPU found}, falling back to CPU.',
      'InvalidArgumentError: {Cannot assign a device for operation} MatMul: Operation was explicitly assigned to /device:GPU:0 but {available devices are} [ /device:CPU:0 ]',
      {
        like: [
          'E cuda_driver.cc:271] failed call to {cuInit}: UNKNOWN ERROR (-1)',
          'RuntimeError: Unexpected error from {cudaGetDeviceCount}().'
        ],
        near: FAILED
      },
      'ggml_cuda_init: {failed to initialize CUDA}',
      {
        like: [
          'RuntimeError: A{ GPU} is required to quantize or run quantize model.',
          'AssertionError:{ CUDA} must be available in order to use Deep Daze'
        ],
        near: NEEDS_GPU,
        unless: ['tensor', 'input', 'memory', 'version', 'capability']
      },
      'Warning: {No accelerator} (CUDA, XPU, HPU) is {available}.'
    ]
  },
  symptoms: ['invalid-device-ordinal', 'handle-create-failed'],
  lookalikes: ['driver-missing', 'cpu-only-build'],
  fixes: [
    {
      title:
        'Ask for a GPU: `--gpus all` in Docker, `--gres=gpu:1` in Slurm, or a GPU runtime on a hosted service.',
      when: ({ facts }) => !facts.gpus?.length
    },
    {
      title:
        'Check that the driver lists one, and that `CUDA_VISIBLE_DEVICES` does not hide it.',
      command: 'nvidia-smi -L; echo "$CUDA_VISIBLE_DEVICES"',
      onWindows: 'nvidia-smi -L && cmd /c set CUDA_VISIBLE_DEVICES'
    },
    {
      title:
        'To load a GPU checkpoint without one, give `torch.load` the argument `map_location="cpu"`.',
      about: /deserialize/
    },
    RERUN_ON_CPU
  ],
  examine(failure) {
    const { facts } = failure;
    const finding = examineDriver(failure);
    const evidence = [
      ...(finding.evidence ?? []),
      ...gpusSeen(facts),
      ...settingsOf(facts, 'CUDA_VISIBLE_DEVICES')
    ];
    const visible = facts.variables?.CUDA_VISIBLE_DEVICES;
    if (
      finding.cause ||
      visible === undefined ||
      !HIDING.includes(visible.trim())
    ) {
      return { ...finding, evidence };
    }
    return {
      confidence: 'confirmed',
      summary: '`CUDA_VISIBLE_DEVICES` hides every GPU from this kernel.',
      evidence,
      fixes: [
        {
          title:
            'Run this before any import. In a batch job, ask the scheduler for a GPU instead.',
          code: setVariables({ CUDA_VISIBLE_DEVICES: '0' }),
          needsRestart: true
        }
      ]
    };
  }
};
