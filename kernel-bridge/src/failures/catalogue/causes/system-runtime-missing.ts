import type { ICause } from '../cause';
import { ABSENT } from '../complaints';
import { naming } from '../examples';

export const systemRuntimeMissing: ICause = {
  id: 'system-runtime-missing',
  title: 'System runtime missing',
  topic: 'host',
  summary:
    "A compiled package needs a runtime library, such as OpenMP's or Visual C++'s, that this system lacks or has too old.",
  signs: {
    confirmed: [
      {
        like: [
          'OSError: {libgomp.so}.1: cannot open shared object file: No such file or directory',
          'OSError: dlopen(libxgboost.dylib, 0x0006): Library not loaded: @rpath/{libomp.dylib}',
          'ImportError: {libomp.so}: cannot open shared object file: No such file or directory',
          'ImportError: Library not loaded: /usr/local/opt/gcc/lib/gcc/8/{libgomp.1.dylib}',
          'ImportError: {libc++.so}.1: cannot open shared object file: No such file or directory',
          'ImportError: {libgcc_s.so}.1: cannot open shared object file: No such file or directory',
          'ImportError: {libatomic.so}.1: cannot open shared object file: No such file or directory',
          'OSError: Error loading shared library {ld-linux-}x86-64.so.2: No such file or directory',
          "The program can't start because {api-ms-win-crt}-runtime-l1-1-0.dll is missing from your computer.",
          'The code execution cannot proceed because {libomp140}.x86_64.dll was not found.',
          'ImportError: {libstdc++.so}.6: cannot open shared object file: No such file or directory',
          "ImportError: Could not find the DLL(s) '{msvcp1}40.dll or msvcp140_1.dll'.",
          'The code execution cannot proceed because {VCOMP1}40.DLL was not found.',
          'The code execution cannot proceed because {VCRUNTIME1}40_1.dll was not found.',
          'Microsoft {Visual C++ Redistributable} is not installed, this may lead to the DLL load failure.'
        ],
        near: ABSENT,
        unless: ['symbol', 'static tls']
      },
      'XGBoostError: XGBoost Library (libxgboost.dylib) could not be loaded. Likely causes: {OpenMP runtime is not installed}',
      {
        like: naming(
          'GLIBCXX CXXABI GLIBC GOMP',
          "ImportError: /lib64/libc.so.6: version `{*_}2.29' not found"
        ),
        near: /not found|not defined/
      }
    ],
    likely: [
      'OSError: [WinError 126] The specified module could not be found. Error loading "torch\\lib\\{fbgemm.dll}" or one of its dependencies.'
    ]
  },
  symptoms: ['blas-library-broken', 'abi-mismatch'],
  lookalikes: ['abi-mismatch'],
  fixes: [
    {
      title: 'In a conda environment, get a newer C++ runtime.',
      command: 'conda install -c conda-forge libstdcxx-ng',
      needsRestart: true,
      when: ({ message, facts }) =>
        /glibcxx|cxxabi/.test(message) && (facts.isConda ?? true)
    },
    {
      title:
        "The C library is part of the system, so do not replace it. Take the package from conda-forge, build it here, or use a newer system's container.",
      about: /glibc_/
    },
    {
      title: 'Install the OpenMP runtime.',
      command: {
        pip: 'brew install libomp',
        conda: 'conda install -c conda-forge llvm-openmp'
      },
      platforms: ['darwin'],
      about: /omp/
    },
    {
      title:
        'Install the OpenMP runtime. The command is for Debian and Ubuntu, or conda.',
      command: {
        pip: 'sudo apt install libgomp1',
        conda: 'conda install -c conda-forge libgomp'
      },
      platforms: ['linux'],
      about: /libgomp\.so/
    },
    {
      title: "Install Microsoft's Visual C++ Redistributable.",
      link: 'https://learn.microsoft.com/cpp/windows/latest-supported-vc-redist',
      platforms: ['win32'],
      needsRestart: true
    },
    {
      title:
        "Install or update the library that the message names with the system's package manager, or take the package from conda-forge, which brings its own.",
      when: ({ message }) => !message.includes('glibc_')
    }
  ]
};
