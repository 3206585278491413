/** Explaining a kernel's death from its signal and its last words. */
import type { Explanation } from '../../protocol/explanation';
import type { DeathFacts, Facts } from '../../protocol/facts';
import type { Evidence } from './cause';
import { cpuUnsupported } from './causes/cpu-unsupported';
import { hostOutOfMemory } from './causes/host-out-of-memory';
import { nativeCrash } from './causes/native-crash';
import { sharedMemoryExhausted } from './causes/shared-memory-exhausted';
import { compose, type Grounds } from './compose';
import { isFull } from './findings/memory';
import { code, plain } from './prose';
import { rank } from './ranking';
import { scan, type ISighting } from './scanner';
import { withoutColour } from './text/decoration';

/** What was printed earlier did not end the process. */
const LAST_CHARACTERS = 8000;
const QUOTED_LINES = 8;
const QUOTED_CHARACTERS = 1200;
/** These come from outside, so nothing that the process printed accounts for them. */
const SENT = [
  'SIGKILL',
  'SIGTERM',
  'SIGHUP',
  'SIGINT',
  'SIGXCPU',
  'STATUS_CONTROL_C_EXIT'
];
const ILLEGAL = ['SIGILL', 'STATUS_ILLEGAL_INSTRUCTION'];

export function explainDeath(
  text: string,
  death: DeathFacts,
  facts: Facts
): Explanation {
  const stderr = withoutColour(whole(text.slice(-LAST_CHARACTERS))).trim();
  const sightings = SENT.includes(death.signal ?? '')
    ? []
    : scan(stderr).filter(canKill);
  const sighting = rank(sightings).at(0)?.root;
  const trail = [death.importing, death.frame, death.line?.source].filter(
    each => typeof each === 'string'
  );
  const grounds = bySignal(death, facts) ??
    sighting ?? { cause: nativeCrash, confidence: 'confirmed' };
  return compose(
    {
      ...grounds,
      message: sighting?.message ?? '',
      trail: [...(sighting?.trail ?? []), ...trail]
    },
    evidenceOf(death, stderr, sighting),
    sightings.map(({ cause }) => cause.id),
    facts
  );
}

/** A bad matrix or shape raises an exception, which a kernel survives. */
function canKill({ cause, isWarning }: ISighting): boolean {
  return (
    cause.id === 'index-overflow' ||
    cause.id === 'openmp-conflict' ||
    (!isWarning && cause.topic !== 'matrix' && cause.topic !== 'arrays')
  );
}

function bySignal(
  death: DeathFacts,
  facts: Facts
): Pick<Grounds, 'cause' | 'confidence'> | null {
  if (death.wasOutOfMemory && (death.signal ?? 'SIGKILL') === 'SIGKILL') {
    return { cause: hostOutOfMemory, confidence: 'confirmed' };
  }
  if (ILLEGAL.includes(death.signal ?? '')) {
    return { cause: cpuUnsupported, confidence: 'likely' };
  }
  if (death.signal === 'SIGBUS' && isFull(facts.sharedMemory)) {
    return { cause: sharedMemoryExhausted, confidence: 'likely' };
  }
  return null;
}

function evidenceOf(
  death: DeathFacts,
  stderr: string,
  sighting?: ISighting
): Evidence {
  const lastWords = stderr
    .split(/\r*\n/)
    .slice(-QUOTED_LINES)
    .join('\n')
    .slice(-QUOTED_CHARACTERS);
  const evidence: Evidence = [{ text: endingOf(death) }];
  if (sighting && !lastWords.includes(sighting.quote)) {
    evidence.push({ text: 'It printed:', quote: sighting.quote });
  }
  if (lastWords) {
    evidence.push({ text: 'Its last output was:', quote: whole(lastWords) });
  }
  if (death.line) {
    const { number, source, isStart } = death.line;
    evidence.push({
      text: `It was running ${isStart ? 'the statement that begins on ' : ''}line ${number} of the cell:`,
      quote: whole(source.slice(0, QUOTED_CHARACTERS))
    });
  }
  if (death.frame) {
    evidence.push({
      text: 'The innermost Python frame was:',
      quote: death.frame.slice(0, QUOTED_CHARACTERS)
    });
  }
  if (death.isFinal) {
    evidence.push({
      text: 'It has died several times in quick succession, so Jupyter has stopped restarting it.'
    });
  }
  return evidence;
}

/** Without the half of a character that a cut may leave, which no kernel can send. */
function whole(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '');
}

function endingOf({ signal, exitCode, importing }: DeathFacts): string {
  const during = importing ? ` while importing ${code(importing)}` : '';
  if (signal) {
    return `The kernel was ended by ${plain(signal)}${during}.`;
  }
  return `The kernel exited${exitCode === null ? '' : ` with status ${exitCode}`}${during}.`;
}
