import type { ErrorInfo } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';

/*
 * Each attempt to start a run has one claim, the decision, and under the same key one record, the report.
 * A run is started only by the process whose `start` decision won.
 */

type NoRun = { kind: 'refused'; error: ErrorInfo } | { kind: 'cancelled' } | { kind: 'retry' };

export interface StartIntent {
  kind: 'start';
  nonce: string;
  holdNonce: string;
  capUsd: number;
  timeoutSecs: number;
  at: number;
  /** The request is never sent after this, so others know how long to look for the run. */
  sendBy: number;
}

export interface Started {
  kind: 'started';
  runId: string;
  /** Absent in format 1. */
  datasetId?: string;
  holdNonce: string;
  capUsd: number;
  at: number;
}

/** What it takes to recognise the run of a start that got no answer. */
export interface LostStart {
  actor: string;
  input: JsonObject;
  intent: StartIntent;
}

export type StartDecision = StartIntent | NoRun;
export type StartReport = Started | NoRun;
