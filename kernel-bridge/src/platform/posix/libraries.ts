/** Finding libraries by their names, in the usual folders. No GPU is looked for. */
import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';

import { plainDriverFacts } from '../common/defaults';
import { matchingFiles } from '../common/folders';
import type { ILibraries, ILibraryName } from '../interface';

const IS_MAC = process.platform === 'darwin';
const LOADER_VARIABLE = IS_MAC ? 'DYLD_LIBRARY_PATH' : 'LD_LIBRARY_PATH';

/** Homebrew's, MacPorts', the BSDs' and Linux's. */
const USUAL_FOLDERS = [
  // Homebrew keeps the libraries for Intel's processors in the next.
  ...(process.arch === 'arm64' ? ['/opt/homebrew/lib'] : []),
  '/usr/local/lib',
  '/opt/local/lib',
  `/usr/lib/${machine()}-linux-gnu`,
  '/usr/lib64',
  '/usr/lib'
];

export const libraries: ILibraries = {
  ADVICE: {
    driver: 'The bridge uses a GPU only on Linux and Windows.',
    openblas:
      "Dense calls stay in the kernel, on NumPy's own library. conda-forge's default build of NumPy has OpenBLAS.",
    suitesparse: `Install it with \`conda install -c conda-forge suitesparse\`${IS_MAC ? ' or `brew install suite-sparse`' : ", or from the system's packages"}.`,
    fastBlas: "conda-forge's build has a fast one."
  },
  DRIVER_FILE: 'libcuda',
  NVML_FILE: 'libnvidia-ml',
  LOADER_VARIABLE,
  libraryFolders: (_, prefixes) => [
    ...prefixes.map(prefix => join(prefix, 'lib')),
    ...(process.env[LOADER_VARIABLE] ?? '').split(':').filter(Boolean),
    ...USUAL_FOLDERS
  ],
  findLibraryIn: (name, folders) =>
    matchingFiles(filePattern(name, IS_MAC), folders).find(existsSync) ?? null,
  findDriverLibrary: () => null,
  driverFacts: plainDriverFacts,
  predatesCuda13: () => false,
  findCudaSets: () => []
};

export function filePattern(
  { stem, majors }: ILibraryName,
  isMac = false
): RegExp {
  const version = majors ? `\\.(${majors.join('|')})` : '(\\.\\d+)?';
  return new RegExp(
    isMac ? `^lib${stem}${version}\\.dylib$` : `^lib${stem}\\.so${version}$`
  );
}
