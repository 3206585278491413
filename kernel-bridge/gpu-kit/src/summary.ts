/** The results in words, for the terminal. */
import {
  countOutcomes,
  type ICheck,
  type IPartResult,
  type IResults
} from './results';
import { AIM, type IRow, type ISpeed } from './speed';

const MOST_FAILURES = 20;
const LONGEST_DETAIL = 300;

export function partLine({ name, checks, seconds }: IPartResult): string {
  return `${name.padEnd(12)}${tally(checks)}, in ${seconds} s`;
}

/** The conclusion comes last, since some terminals keep only the end. */
export function summary(results: IResults, gpu: string | null): string {
  const checks = results.parts.flatMap(part => part.checks);
  const conclusion = {
    passed: 'PASSED',
    failed: 'FAILED',
    incomplete: 'INTERRUPTED'
  }[results.outcome];
  const where = results.simulated
    ? 'on the simulated GPU. No real GPU was tested, and no timing is shown'
    : gpu
      ? `on ${gpu}`
      : 'with no GPU tested';
  return [
    ...(results.speed ? speedSections(results.speed) : []),
    skips(checks),
    failures(checks),
    [
      `${conclusion} ${where}.`,
      tally(checks),
      ...(results.speed ? [aim(results.speed)] : [])
    ]
  ]
    .filter(lines => lines.length > 1)
    .map(lines => lines.join('\n'))
    .join('\n\n');
}

function tally(checks: ICheck[]): string {
  const { passed, failed, skipped } = countOutcomes(checks);
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

function brief(detail = ''): string {
  return detail.replaceAll(/\s+/g, ' ').slice(0, LONGEST_DETAIL);
}

function skips(checks: ICheck[]): string[] {
  const reasons = checks
    .filter(check => check.outcome === 'skipped')
    .map(check => brief(check.detail));
  const counted = [...new Set(reasons)].map(reason => {
    const count = reasons.filter(each => each === reason).length;
    return `${String(count).padStart(5)}  ${reason}`;
  });
  return ['Skipped, and so not verified:', ...counted];
}

function failures(checks: ICheck[]): string[] {
  const failed = checks.filter(check => check.outcome === 'failed');
  const more = failed.length - MOST_FAILURES;
  return [
    'Failed:',
    ...failed
      .slice(0, MOST_FAILURES)
      .map(({ name, detail }) => `  ${name}\n    ${brief(detail)}`),
    ...(more > 0 ? [`  and ${more} more, in results.json`] : [])
  ];
}

function speedSections({ rows, assumptions, jax, meshes }: ISpeed): string[][] {
  const heads = ['NumPy', 'gpu', 'CuPy', 'PyTorch', 'auto', 'auto chose'];
  return [
    table([
      ['Milliseconds', 'Type', 'n', ...heads, 'gpu/best', ''],
      ...rows.map(row => {
        const { numpy, gpu, cupy, torch, auto } = row.seconds;
        return [
          ...[row.call, row.dtype, String(row.order)],
          ...[numpy, gpu, cupy, torch, auto].map(milliseconds),
          ...[row.autoBackend, figure(row.againstPeers), flags(row)]
        ];
      })
    ]),
    table([
      [
        '3-D Poisson, milliseconds',
        'All',
        'In libraries',
        'On',
        'By',
        'Iterations'
      ],
      ...meshes.map(each => [
        `${each.unknowns} unknowns`,
        ...[each.seconds, each.librarySeconds].map(milliseconds),
        ...[each.backend, each.method, String(each.iterations ?? '')]
      ])
    ]),
    table([
      ["JAX's spsolve, milliseconds", 'Its own', 'Routed', 'On', ''],
      ...jax.map(({ unknowns, own, routed, backend, isSlower }) => [
        ...[`${unknowns} unknowns`, milliseconds(own), milliseconds(routed)],
        ...[backend, isSlower ? 'slower when routed' : '']
      ])
    ]),
    table([
      ["In auto's cost model", 'Assumed', 'Measured'],
      ...assumptions.map(each => [
        each.name,
        figure(each.assumed),
        figure(each.measured)
      ])
    ])
  ];
}

function aim({ rows }: ISpeed): string {
  const judged = rows.filter(row => row.missesAim !== null);
  const met = judged.filter(row => !row.missesAim);
  return judged.length > 0
    ? `The aim for speed was met in ${met.length} of the ${judged.length} timings that test it.`
    : `The aim for speed was not tested: that takes CuPy or PyTorch, and order ${AIM.fromOrder}.`;
}

function flags({
  errors,
  missesAim,
  autoChoseSlower,
  mayUseGpu
}: IRow): string {
  const rule = mayUseGpu ? '' : ', by rule';
  return [
    ...(missesAim ? [`misses the aim of ${AIM.ratio}`] : []),
    ...(autoChoseSlower ? [`auto chose the slower side${rule}`] : []),
    ...Object.keys(errors).map(name => `${name} failed`)
  ].join('; ');
}

function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) {
    return '-';
  }
  return value < 1e6
    ? String(Number(value.toPrecision(3)))
    : value.toPrecision(2);
}

function milliseconds(seconds: number | null | undefined): string {
  return figure(seconds && 1000 * seconds);
}

function table(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) =>
    Math.max(...rows.map(row => row[column].length))
  );
  return rows.map(row =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd()
  );
}
