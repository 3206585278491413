/** Answering a kernel or the server: the pure explainer, with the evidence that it needs. */
import type { Explanation } from '../../protocol/explanation';
import type { Facts } from '../../protocol/facts';
import type {
  Answer,
  Inquiry,
  KernelFacts,
  Moment
} from '../../protocol/inquiry';
import { arraysOf, explainCall } from '../calls';
import { hintFor, trialSeconds } from '../calls/hints';
import { explain, explainKnown, topicOf } from '../catalogue';
import { explainCell } from '../catalogue/cell';
import { asBundle } from '../catalogue/formats/bundle';
import { explainPast } from '../catalogue/past';
import { ago, capital } from '../catalogue/prose';
import { deathFacts } from '../catalogue/stacks';
import { nameOf } from '../matrix/words';
import { type AskKernel, Lab } from './lab';
import { hostFacts, machineFacts } from './machine';
import { packageFacts } from './packages';

/** The paths of the programs that load native code. */
export interface IPrograms {
  examiner: string;
  listGpus: string;
}

/** These quote the name of a file, a key or a module, and so say nothing of an array. */
const QUOTING_NAMES = ['OSError', 'KeyError', 'ImportError'];

type Of<Type> = Extract<Inquiry, { type: Type }>;

export async function answer(
  inquiry: Inquiry,
  programs: IPrograms,
  ask: AskKernel
): Promise<Answer> {
  switch (inquiry.type) {
    case 'text':
      return card(explain(inquiry.text), {});
    case 'failure':
      return answerFailure(inquiry, programs, ask);
    case 'fallback':
      return answerFallback(inquiry, programs);
    case 'slow':
      return answerSlow(inquiry, programs, ask);
    case 'past':
      return answerPast(inquiry, programs);
    case 'death': {
      const facts = { ...hostFacts(), death: deathFacts(inquiry.death) };
      return card(explain(inquiry.death.stderr, facts), facts);
    }
  }
}

async function answerFailure(
  { error, output, raised, kernel, held }: Of<'failure'>,
  programs: IPrograms,
  ask: AskKernel
): Promise<Answer> {
  const said = explainCell(error, output);
  const onlyNames =
    raised.length > 0 &&
    raised.every(types => types.some(each => QUOTING_NAMES.includes(each)));
  const guess =
    onlyNames && ['matrix', 'arrays'].includes(topicOf(said?.cause ?? '') ?? '')
      ? null
      : said;
  const facts = {
    ...(guess ? await factsFor(guess, kernel, programs) : kernel.facts),
    ...(held && { arrays: arraysOf(held.call) })
  };
  const claim = guess && explainCell(error, output, facts);
  const claimed = {
    ...card(claim, facts),
    ...momentOf(claim, { error, output, causes: null, facts })
  };
  if (!held) {
    return claimed;
  }
  const lab = new Lab(held, ask, programs.examiner);
  process.once('exit', () => lab.close());
  const found = await explainCall(held.call, claim, lab)
    .catch((problem: unknown) => {
      if (!claim) {
        throw problem;
      }
      // The text still has its explanation.
      return null;
    })
    .finally(() => lab.close());
  if (!found) {
    const sound = held.call.how === 'asked' && lab.verdict;
    return sound
      ? {
          remark: [
            `${capital(nameOf(sound.subject))} is sound.`,
            ...sound.observed
          ].join(' ')
        }
      : claimed;
  }
  const { explanation, isShortOfTime } = found;
  if (!isShortOfTime || !held.token) {
    return card(explanation, facts);
  }
  const longer = {
    title: 'Give the checks that were skipped up to a minute.',
    examine: held.token,
    needsRestart: false
  };
  return {
    ...card({ ...explanation, fixes: [...explanation.fixes, longer] }, facts),
    isUnfinished: true
  };
}

async function answerSlow(
  slow: Of<'slow'>,
  { examiner }: IPrograms,
  ask: AskKernel
): Promise<Answer> {
  const lab = new Lab(slow.held, ask, examiner, trialSeconds(slow));
  process.once('exit', () => lab.close());
  return { hint: await hintFor(slow, lab).finally(() => lab.close()) };
}

/** Only a GPU that is there and fails is news. The report tells of the rest. */
async function answerFallback(
  { text, causes, kernel }: Of<'fallback'>,
  programs: IPrograms
): Promise<Answer> {
  const said = { error: text, output: '', causes };
  const guess = explainSaid(said, {});
  if (!guess || topicOf(guess.cause) !== 'gpu') {
    return {};
  }
  const facts = await factsFor(guess, kernel, programs);
  const found = explainSaid(said, facts);
  return { ...card(found, facts), ...momentOf(found, { ...said, facts }) };
}

async function answerPast(
  { moment, kernel }: Of<'past'>,
  { listGpus }: IPrograms
): Promise<Answer> {
  const { gpus } = await machineFacts('gpu', listGpus, kernel.pid);
  const found = explainPast({
    explainWith: facts => explainSaid(moment, facts),
    when: ago(Date.now() - moment.at),
    isRouted: Boolean(moment.causes?.length),
    then: moment.facts,
    now: { gpus, frameworks: kernel.facts.frameworks }
  });
  return card(found, moment.facts);
}

function explainSaid(
  { error, output, causes }: Omit<Moment, 'at' | 'facts'>,
  facts: Facts
): Explanation | null {
  if (!causes) {
    return explainCell(error, output, facts);
  }
  const known = causes.find(cause => topicOf(cause) === 'gpu');
  return withEvidence(
    causes.length > 0
      ? explainKnown(known, error, facts)
      : explain(error, facts),
    'The call fell back, and ran without the GPU.'
  );
}

/** Only what a card says of a GPU's memory goes out of date by itself. */
function momentOf(
  found: Explanation | null,
  moment: Omit<Moment, 'at'>
): Answer {
  return found && topicOf(found.cause) === 'gpu' && moment.facts.gpus
    ? { moment: { ...moment, at: Date.now() } }
    : {};
}

async function factsFor(
  guess: Explanation,
  { pid, facts, environment }: KernelFacts,
  { listGpus }: IPrograms
): Promise<Facts> {
  const topic = topicOf(guess.cause);
  const machine = await machineFacts(topic, listGpus, pid);
  const mayNeedInstall =
    environment && topic !== 'matrix' && topic !== 'arrays';
  return {
    ...machine,
    ...(mayNeedInstall && { packages: packageFacts(environment) }),
    ...facts
  };
}

function withEvidence(
  explanation: Explanation | null,
  text: string
): Explanation | null {
  return (
    explanation && {
      ...explanation,
      evidence: [{ text }, ...explanation.evidence]
    }
  );
}

function card(explanation: Explanation | null, facts: Facts): Answer {
  const { versions, platform, cpu, gpus, driver } = facts;
  const environment = Object.fromEntries(
    Object.entries({
      ...versions,
      platform,
      CPU: cpu?.name,
      GPU: gpus?.map(({ name }) => name).join(', '),
      driver: driver?.moduleVersion
    }).filter((entry): entry is [string, string] => Boolean(entry[1]))
  );
  const isKnown = Object.keys(environment).length > 0;
  return explanation
    ? { bundle: asBundle({ ...explanation, ...(isKnown && { environment }) }) }
    : {};
}
