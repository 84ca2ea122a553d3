import { heldKeys, probeKeys } from '../../leads/identity.js';
import type { Business } from '../../leads/lead.js';

export class BusinessIndex<Value> {
  private readonly values = new Map<string, Value>();

  find(business: Business): Value | undefined {
    return probeKeys(business)
      .map((key) => this.values.get(key))
      .find((value) => value !== undefined);
  }

  add(found: Business, value: Value): void {
    for (const key of heldKeys({ found })) this.values.set(key, value);
  }
}
