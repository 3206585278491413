/** What an entry of the catalogue is made of. */
import type { CauseId } from '../../protocol/causes';
import type { Confidence, Explanation, Fix } from '../../protocol/explanation';
import type { Facts } from '../../protocol/facts';
import type { Library } from './libraries';

/** Which facts are worth collecting. */
export type Topic = 'matrix' | 'arrays' | 'gpu' | 'driver' | 'host';

/**
 * Messages that show a cause, each as its vendor prints it. Braces mark the parts
 * that another message must share, in any case and wherever its lines wrap.
 *
 * The longest part is a trigger, so it must be rare in unrelated errors. It
 * matches whole words, unless its brace closes inside one. With a space inside
 * its opening brace, it needs a space on one side, and so is never a quoted name.
 */
export interface ISign {
  like: string[];
  /**
   * What must be said close to that part, in lowercase. The part is then only a
   * subject, which many programs complain of, and its example shows the form.
   */
  near?: Pick<RegExp, 'test'>;
  /** None, in the same message. */
  unless?: string[];
  /** Any one, in the text around, traceback frames included. */
  amid?: string[];
  /** None, in the text around. */
  apart?: string[];
  /** The words are everyday ones, so the message or its frames must be about arrays. */
  aboutArrays?: true;
  /** Of the traceback's frames, as `Passage.packagesBefore` gives them. */
  calledFrom?: (packages: (string | null)[], message: string) => boolean;
  /** A shell prints it of a dead process. As an exception's text it is someone's own words. */
  neverRaised?: true;
}

/** All that is known of one failure. */
export interface IFailure {
  /** The message that shows the cause, in lowercase and with single spaces. */
  message: string;
  /** The message, the lines before it and the user's failing line, in lowercase. */
  trail: string;
  /** The library that failed, where that can be told. */
  library: Library | null;
  facts: Facts;
}

/** A fix, and when to offer it. Its `code` runs anywhere, and reads and assigns no variable. */
export interface IFixTemplate extends Pick<
  Fix,
  'title' | 'code' | 'link' | 'rerun' | 'titleSaysRestart'
> {
  /** Of two, the one for the installer of the package `of`, or else of the environment. */
  command?: string | { pip: string; conda: string; of?: string };
  /** The command there, where it differs by more than `sudo` and `&&`. */
  onWindows?: string;
  needsRestart?: true;
  /** Offered only when one of these failed. */
  libraries?: Library[];
  /** Offered only on these, as `sys.platform` names them. */
  platforms?: string[];
  /** Offered only where the message matches. */
  about?: RegExp;
  /** Offered only where the trail matches, which tells the call that failed. */
  raisedIn?: RegExp;
  when?: (failure: IFailure) => boolean;
}

/** Advice in words, a fix, or what works some out from the failure. */
export type FixSource =
  string | IFixTemplate | ((failure: IFailure) => IFixTemplate[]);

export type Evidence = Explanation['evidence'];

/** What the facts and the message's details add to a cause. */
export interface IFinding {
  /** The facts show this other cause. */
  cause?: CauseId;
  summary?: string;
  confidence?: Confidence;
  evidence?: Evidence;
  /** These go before the cause's own. */
  fixes?: FixSource[];
}

export interface ICause {
  id: CauseId;
  title: string;
  topic: Topic;
  summary: string;
  /** By how sure each makes us. A bare message needs no context. */
  signs: Partial<Record<Confidence, (string | ISign)[]>>;
  /** The causes that this one brings about, and so wins over. */
  symptoms?: CauseId[];
  /** The causes that can print the same, where the sign is not conclusive. */
  lookalikes?: CauseId[];
  /** The best first. */
  fixes: FixSource[];
  examine?: (failure: IFailure) => IFinding;
}
