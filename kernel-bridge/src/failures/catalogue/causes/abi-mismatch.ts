import type { IFixTemplate, ICause, IFailure } from '../cause';
import { platformOf } from '../fix-choice';
import { isOlder } from '../libraries';
import { plain } from '../prose';

const BUILT_FOR_NUMPY_1 =
  /_array_api|numpy 1\.x|expected 96.{1,30}got 88|0x2000000|multiarray failed/;

function separateNumpy1(failure: IFailure): IFixTemplate[] {
  const { message, facts } = failure;
  const isWindows = platformOf(failure) === 'win32';
  const python =
    isOlder(facts, 'python', 3, 13) || !facts.versions?.python
      ? 'python'
      : isWindows
        ? 'py -3.12'
        : 'python3.12';
  const pip = isWindows ? 'numpy1-env\\Scripts\\pip' : 'numpy1-env/bin/pip';
  const fix = {
    title:
      'If it has no build for NumPy 2, install it in a separate environment with NumPy 1 and Python 3.12 or older. NumPy 1 in this one would break jupyterlab-linalg-bridge, which needs NumPy 2.1.',
    command: {
      pip: `${python} -m venv numpy1-env && ${pip} install "numpy<2" ipykernel`,
      conda: 'conda create -n numpy1-env -c conda-forge "numpy<2" ipykernel'
    }
  };
  return BUILT_FOR_NUMPY_1.test(message) && !isOlder(facts, 'numpy', 2)
    ? [fix]
    : [];
}

export const abiMismatch: ICause = {
  id: 'abi-mismatch',
  title: 'Package built for another version',
  topic: 'host',
  summary:
    'A compiled package was built against another version of NumPy, or of another library, than the one installed.',
  signs: {
    confirmed: [
      'AttributeError: {_ARRAY_API not found}',
      'A module that was {compiled using NumPy 1.x} cannot be run in NumPy 2.1.0 as it may crash.',
      'ValueError: numpy.ndarray size changed, may indicate {binary incompatib}ility. Expected 88 from C header, got 80 from PyObject',
      'ValueError: numpy.ufunc {has the wrong size, try recompiling}',
      'RuntimeError: {module compiled against A}PI version 0x10 but this version of numpy is 0xf',
      'RuntimeError: module was {compiled against NumPy C-API} version 0x12',
      'ImportError: numpy.core.{multiarray failed to import}',
      'ImportError: numpy.core.{umath failed to import}',
      'UserWarning: {Failed to initialize NumPy}',
      'RuntimeError: {Numpy is not available}',
      'ImportError: scipy.special.cython_special {does not export expected C} function',
      'TypeError: C function scipy.linalg.cython_blas.ddot {has wrong signature (expected} double',
      {
        like: [
          'ImportError: _C.so: {undefined symbol}: _ZN3c106detail14torchCheckFailEPKcS2_jRKSs',
          'ImportError: dlopen(_C.so, 0x0002): {Symbol not found}: __ZN2at4_ops5zeros4callE'
        ],
        near: /(?:symbol|found)[^_]{0,30}_+(?:z[a-z]{1,3}\d+(?:c10|at|torch|caffe2|tensorflow|absl)|py[a-z])|symbol: py/
      },
      'AttributeError: {_UFUNC_API not found}',
      'ValueError: numpy.dtype {does not appear to be the correct type object}',
      'RuntimeError: {Mismatched PJRT plugin} PJRT API version (0.40) and framework PJRT API version 0.54).'
    ],
    likely: [
      "ModuleNotFoundError: {No module named 'numpy._core}'",
      'ImportError: {Numba needs NumPy} 2.2 or less. Got NumPy 2.3.',
      'UserWarning: A NumPy version >=1.22.4 and <2.3.0 {is required for this version of SciPy} (detected version 2.3.1)',
      'ImportError: this version of pandas {is incompatible with numpy} < 1.22.4',
      'SystemError: {initialization of _internal failed} without raising an exception',
      'ValueError: {All ufuncs must have type} `numpy.ufunc`.',
      "RuntimeError: {Couldn't load custom C++ ops}. This can happen if your PyTorch and torchvision versions are incompatible",
      'RuntimeError: {operator torch}vision::nms {does not exist}',
      'RuntimeError: jaxlib is version 0.4.1, but {this version of jax requires} version >= 0.4.6.',
      'RuntimeError: jaxlib version 0.4.30 is newer than and {incompatible with jax} version 0.4.26.',
      'RuntimeWarning: JAX plugin jax_cuda12_plugin version 0.4.30 is installed, but it is {not compatible with the installed jaxlib} version 0.5.0',
      'ValueError: module functions {cannot set METH_CLASS} or METH_STATIC',
      'ImportError: {Python version mismatch: module} was compiled for Python 3.10',
      "WARNING[XFORMERS]: xFormers {can't load C++/CUDA extensions}.",
      {
        like: [
          'ImportError: xFormers was {built for} PyTorch 2.1.0, but you have 2.4.1',
          'ImportError: torchaudio was {built with} torch 2.1.0, but you have torch 2.4.1',
          'ImportError: The extension was {compiled against} a different version of NumPy'
        ],
        near: /(?:numpy|torch|tensorflow|jaxlib).*(?:\bbut\b|different|incompatible)|different.*(?:numpy|torch)/,
        unless: ['cuda', 'cudnn']
      },
      'TypeError: {Unable to convert function return value} to a Python type! The signature was () {-> handle}',
      'TypeError: {expected np.ndarray (got numpy.ndarray)}',
      'ImportError: Module use of python39.dll {conflicts with this version of Python}.'
    ],
    possible: [
      {
        like: [
          'ImportError: torch_sparse/_spmm.so: {undefined symbol}: THPVariable_Wrap',
          'ImportError: dlopen(scipy/special/_ufuncs.so, 2): {Symbol not found}: ___addtf3',
          'OSError: [WinError 127] The specified {procedure could not be found}. Error loading "torch\\lib\\c10.dll"',
          'ImportError: {libtorch}_cpu.so: {cannot} open shared object file'
        ],
        amid: ['torch', 'numpy', 'scipy', 'jax', 'tensorflow', 'cuda']
      }
    ]
  },
  symptoms: ['blas-library-broken', 'removed-api'],
  lookalikes: ['blas-library-broken'],
  fixes: [
    {
      title:
        "Upgrade or rebuild the package whose import fails: the traceback's last frames name it.",
      needsRestart: true
    },
    separateNumpy1,
    {
      title:
        'Upgrade NumPy: the package needs a newer one. Packages that were built for NumPy 1, or that cap its version as Numba does, may then need upgrading too.',
      command: {
        of: 'numpy',
        pip: 'pip install --upgrade numpy',
        conda: 'conda update numpy'
      },
      needsRestart: true,
      when: ({ message, facts }) =>
        /api version|numpy\._core|ndarray size/.test(message) ||
        (message.includes('numpy') && isOlder(facts, 'numpy', 2))
    },
    {
      title: 'If you installed anything since this kernel started, restart it.',
      needsRestart: true,
      titleSaysRestart: true
    }
  ],
  examine: ({ facts }) => ({
    evidence: facts.versions?.numpy
      ? [{ text: `This kernel has NumPy ${plain(facts.versions.numpy)}.` }]
      : []
  })
};
