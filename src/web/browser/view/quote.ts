import type { ErrorInfo } from '../../../base/errors.js';
import type { Cost, Reply } from '../../../base/reply.js';
import { button, fill, h, notice } from '../dom.js';
import { plainError, plainNotes } from '../plain-words.js';
import { mostUsd, priceWords, totalUsd } from './cost.js';
import { ask, type Host, type ToolCall } from './host.js';

/** The price of a call, and the check that no call is made for more than its user has been shown. */
export class ShownPrice {
  readonly price = h('span', { class: 'price', 'aria-live': 'polite' });
  /** Why the call was not made. */
  readonly objection = h('div');
  /** What the estimate has to say besides its price and the data's credit, which the results carry. */
  remarks: string[] = [];
  private shown: { call: string; cost: Cost } | undefined;
  private turn = 0;

  constructor(private readonly host: Host) {}

  clear(): void {
    this.turn++;
    this.shown = undefined;
    this.remarks = [];
    fill(this.price);
    fill(this.objection);
  }

  /** Shows the price. It gives nothing if the call has changed meanwhile, and rejects if the call could not be made. */
  async show(call: ToolCall): Promise<Reply | undefined> {
    const turn = ++this.turn;
    const reply = await ask(this.host, call.tool, { ...call.args, dryRun: true });
    if (turn !== this.turn || !reply.cost) return undefined;
    const refusal = reply.refusal as ErrorInfo | undefined;
    // The amounts of a call that would be refused are cut to the budget, and are not its price.
    this.shown = refusal ? undefined : { call: JSON.stringify(call), cost: reply.cost };
    this.remarks = refusal ? [] : plainNotes(reply.notes).filter((note) => !/^(Nothing was started|Data: )/.test(note));
    const reason = refusal && (refusal.code === 'no_token' ? 'Needs a token' : 'Over the budget');
    fill(this.price, reason ?? priceWords(reply.cost));
    return reply;
  }

  /** Asks the price again. True if the call is free, or costs no more than was on show. */
  async allows(call: ToolCall): Promise<boolean> {
    const seen = this.shown?.call === JSON.stringify(call) ? this.shown.cost : undefined;
    fill(this.objection);
    try {
      const { cost, refusal }: Partial<Reply> = (await this.show(call)) ?? {};
      if (refusal) throw new Error((refusal as ErrorInfo).message);
      if (!cost) return false;
      if (!mostUsd(cost) || (seen && mostUsd(cost) <= mostUsd(seen) && totalUsd(cost) <= totalUsd(seen))) return true;
      const price = `${seen ? 'The price has changed' : 'This is not free'}: ${priceWords(cost).toLowerCase()}.`;
      fill(this.objection, notice('warn', `${price} Nothing was spent. Press again to go ahead.`));
    } catch (error) {
      fill(this.objection, notice('bad', plainError(error)));
    }
    return false;
  }
}

/** A button with its price. It appears once the price is known, so a call that cannot be priced has none. */
export function pricedButton(host: Host, label: string, call: ToolCall, run: (call: ToolCall) => void): HTMLElement {
  const quote = new ShownPrice(host);
  const element = h('div', { class: 'offer' });
  const press = async (): Promise<void> => {
    if (await quote.allows(call)) run(call);
  };
  quote.show(call).then(
    () => fill(element, button({ 'data-key': label }, press, label, quote.price), quote.objection),
    () => {},
  );
  return element;
}
