import type { ICause } from '../cause';

export const suitesparseMissing: ICause = {
  id: 'suitesparse-missing',
  title: 'SuiteSparse is not installed',
  topic: 'host',
  summary:
    "One of the bridge's sparse solvers needs SuiteSparse, which is not on this machine.",
  signs: {
    confirmed: ['{SuiteSparse is not installed}.']
  },
  fixes: [
    {
      title: 'Install it.',
      command: {
        pip: 'sudo apt install libsuitesparse-dev libopenblas0',
        conda: 'conda install -c conda-forge suitesparse'
      },
      platforms: ['linux'],
      needsRestart: true
    },
    {
      title: 'Install it.',
      command: {
        pip: 'brew install suite-sparse',
        conda: 'conda install -c conda-forge suitesparse'
      },
      platforms: ['darwin'],
      needsRestart: true
    },
    {
      title: 'On Windows, and on Linux for x86-64, MKL can take its place.',
      command: {
        pip: 'pip install mkl',
        conda: 'conda install -c conda-forge mkl'
      },
      needsRestart: true
    }
  ]
};
