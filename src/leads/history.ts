import type { Lead, PastVersion } from './lead.js';

/*
 * To tell the cells that a user changed in a file from those that merely went stale, an import needs the lead as it
 * was exported. So a lead remembers the versions that an export may have shown, and no others.
 */
const VERSIONS_KEPT = 50;

/** `after`, with what it takes to get back to `before`. `exports` is the project's count of exports. */
export function withHistory(before: Lead, after: Lead, exports: number): Lead {
  if (!exports) return after;
  const { version = 0, exportsAtChange = 0, past = [] } = after;
  const replaced = {
    ...(after.found !== before.found && { found: before.found ?? null }),
    ...(after.edits !== before.edits && { edits: before.edits ?? null }),
  };
  if (exportsAtChange < exports) {
    const longer = [...past, { version, ...replaced }].slice(-VERSIONS_KEPT);
    return { ...after, version: version + 1, exportsAtChange: exports, past: longer };
  }
  const last = past.at(-1);
  return last ? { ...after, past: past.with(-1, { ...replaced, ...last }) } : after;
}

/** The lead now, then each earlier version that it remembers, newest first. */
export function exportedStates(lead: Lead): Lead[] {
  let state = lead;
  const earlier = ({ version, found = state.found, edits = state.edits }: PastVersion): Lead => {
    state = { ...state, version, found: found ?? undefined, edits: edits ?? undefined };
    return state;
  };
  return [lead, ...(lead.past ?? []).toReversed().map(earlier)];
}

/** Undefined for a version that is too old, or that never was. */
export function leadAt(lead: Lead, version: number): Lead | undefined {
  return exportedStates(lead).find((state) => (state.version ?? 0) === version);
}

/** The lead as the export with this number found it, though it may have been changed while that was being written. */
export function asExported(lead: Lead, exportNumber: number): Lead {
  return (lead.exportsAtChange ?? 0) < exportNumber ? lead : (exportedStates(lead)[1] ?? lead);
}
