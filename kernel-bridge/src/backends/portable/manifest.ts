import { defineManifest } from '../manifest';

export const portable = defineManifest({
  name: 'portable',
  title: 'Portable',
  device: 'cpu',
  isKernelsOwn: false,
  kinds: { portable: ['sparse-solve'] },
  iteratesOn: 'portable',
  isStandIn: true,
  locate: () => process.execPath
});
