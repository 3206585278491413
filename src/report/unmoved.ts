/** Linear algebra that did not leave the kernel, in words. */
import type { TranslationBundle } from '@jupyterlab/translation';

import type { Unmoved } from '../../kernel-bridge/src/protocol/report';

export function formatUnmoved(
  { kind, routine, caller }: Unmoved,
  trans: TranslationBundle
): string {
  const [by, called] = [caller, routine].map(each => each && `\`${each}\``);
  switch (kind) {
    case 'small':
      return trans.__('small calls');
    case 'lapack':
      return by ? trans.__("%1's LAPACK call", by) : trans.__('a LAPACK call');
    case 'blas':
      return by ? trans.__("%1's BLAS call", by) : trans.__('a BLAS call');
    case 'products':
      return by
        ? trans.__("%1's matrix products", by)
        : trans.__('matrix products');
  }
  const name = called ?? trans.__('other linear algebra');
  return by ? trans.__("%1's call of %2", by, name) : name;
}

export function formatMost(
  most: Unmoved,
  share: string,
  trans: TranslationBundle
): string {
  if (most.kind === 'compared') {
    return trans.__(
      '%1 of this cell was in the original that `--compare` ran',
      share
    );
  }
  const what = formatUnmoved(most, trans);
  if (most.stayed) {
    return trans.__(
      '%1 of this cell was in %2, which stayed in the kernel',
      share,
      what
    );
  }
  return most.kind === 'products'
    ? trans.__('%1 of this cell was in %2, which are not routed', share, what)
    : trans.__('%1 of this cell was in %2, which is not routed', share, what);
}
