/** Finding libraries. Nothing is loaded. */
import { system } from './current';

export const {
  ADVICE,
  DRIVER_FILE,
  driverFacts,
  findCudaSets,
  findDriverLibrary,
  findLibraryIn,
  libraryFolders,
  LOADER_VARIABLE,
  NVML_FILE,
  predatesCuda13
} = system.libraries;
