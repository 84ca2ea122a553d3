import { listAll, type Store } from './store.js';

/** The assistant's stored outcomes, which can quote leads. */
export const TURN_PREFIX = 'turn.';

interface StoredTurn {
  /** The key of its name. Format 1 did not store it. */
  project?: string;
}

type Erasure = { project: string } | { erase<T>(value: T): T };

/** The records stay, so that a repeat of the turn is still not run. */
export async function eraseTurns(store: Store, scope: Erasure): Promise<void> {
  for await (const key of listAll(store, TURN_PREFIX)) {
    const turn = await store.get<StoredTurn>(key);
    if (!turn || ('project' in scope && (turn.project ?? scope.project) !== scope.project)) continue;
    const erased =
      'erase' in scope ? scope.erase(turn) : { ...turn, project: '', outcome: undefined, createdResources: [] };
    if (JSON.stringify(erased) !== JSON.stringify(turn)) await store.put(key, erased);
  }
}
