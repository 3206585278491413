/** What things are called on Linux. */
import type { IAdvice } from '../interface';

export const DRIVER_FILE = 'libcuda.so.1';
export const NVML_FILE = 'libnvidia-ml.so.1';
/** The variable that adds folders to the loader's search. */
export const LOADER_VARIABLE = 'LD_LIBRARY_PATH';

export const ADVICE: IAdvice = {
  driver:
    "If this machine has an NVIDIA GPU, install NVIDIA's driver, or start its container with `--gpus all`.",
  openblas:
    "NumPy's wheels from PyPI are, and so is conda-forge's default build.",
  suitesparse:
    'Install it with `conda install -c conda-forge suitesparse` or `apt install libsuitesparse-dev libopenblas0`.',
  fastBlas: '`apt install libopenblas0` gives it a fast one.'
};
