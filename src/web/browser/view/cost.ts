import type { Cost, Reply } from '../../../base/reply.js';
import { sumUsd } from '../../../base/usd.js';
import { h } from '../dom.js';
import { formatCents } from '../words.js';
import { bar, chart } from './charts.js';

export function totalUsd({ scraperUsd, feeUsd }: Cost): number {
  return sumUsd([scraperUsd, feeUsd]);
}

export function mostUsd({ scraperUsd, maxUsd = 0, feeUsd }: Cost): number {
  return sumUsd([Math.max(scraperUsd, maxUsd), feeUsd]);
}

/** A ceiling is never rounded down. */
function formatCeiling(usd: number): string {
  return formatCents(Math.ceil(sumUsd([usd * 100])) / 100);
}

/** What a call that has not been made would cost. */
export function priceWords(cost: Cost): string {
  const [usual, most] = [totalUsd(cost), mostUsd(cost)];
  if (!most) return 'Free';
  if (!usual) return `At most ${formatCeiling(most)}`;
  return `About ${formatCents(usual)}${most > usual ? `, at most ${formatCeiling(most)}` : ''}`;
}

export function costChart(cost: Cost, reply: Reply): HTMLElement {
  const { dayUsd, dayLimitUsd, provisional } = cost;
  const usd = totalUsd(cost);
  const isAhead = reply.status === 'estimate';
  const isRunning = reply.status === 'running';
  const isFree = !usd && !provisional && !((isAhead || isRunning) && mostUsd(cost));
  const before = isAhead || reply.reused ? dayUsd : Math.max(0, dayUsd - usd);
  const remark = isFree ? 'Nothing to pay' : remarkOn(cost, reply);
  return chart(
    isAhead ? 'Expected cost' : isRunning && !isFree ? 'Spent so far' : 'Cost',
    h(
      'p',
      { class: 'amount' },
      h('b', {}, isFree ? 'Free' : formatCents(usd)),
      provisional && !isRunning && h('span', { class: 'badge warn' }, 'Provisional'),
      remark && h('span', { class: 'sub' }, remark),
    ),
    (dayUsd > 0 || !isFree) && [
      h('div', { class: 'budget' }, bar(before / dayLimitUsd, (isAhead ? usd : dayUsd - before) / dayLimitUsd)),
      h(
        'p',
        { class: 'sub' },
        `${formatCents(dayUsd)} of the day's ${formatCents(dayLimitUsd)} used${isRunning ? ' or set aside' : ''}`,
      ),
    ],
  );
}

function remarkOn(cost: Cost, { status, reused }: Reply): string | false {
  const { scraperUsd, feeUsd, maxUsd, provisional } = cost;
  if (status === 'estimate') return !!maxUsd && `At most ${formatCeiling(mostUsd(cost))}`;
  // A fee is known only once the job has given rows.
  if (status === 'running') return !!maxUsd && `At most ${formatCeiling(maxUsd)} for scraping`;
  if (reused) return 'Paid earlier, not again';
  if (provisional) return 'Apify is still adding up the bill';
  return (
    feeUsd > 0 && (scraperUsd ? `${formatCents(scraperUsd)} scraper + ${formatCents(feeUsd)} fee` : "Leadline's fee")
  );
}
