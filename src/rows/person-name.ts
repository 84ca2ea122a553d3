import humanparser from 'humanparser';

/** The library takes off one title and one suffix, and knows few of either. */
const TITLES = /^(?:(?:prof|dr|dra|med|dent|vet|dipl|ing|mag|herr|frau|mr|mrs|ms|mme|atty)\b\.?[ -]+)+(?=\S)/i;
const CREDENTIALS =
  /(?:,? +(?:(?:D\.?D\.?S|D\.?M\.?D|M\.?D|D\.?V\.?M|Ph\.?D|Esq|CPA|MBA|FAGD|MSD|RN|NP|JD|Jr|Sr)\.?))+$|(?<=\S \S+),(?: ?[A-Z][A-Z.-]{1,6},?)+$/;
const NAME_OPTIONS = { extraCompound: ['le', 'dos', 'das', 'zu'], ignoreSuffix: ['ma', 'pe', 'apr'] };

export function splitName(name: string): { firstName?: string; lastName?: string } {
  const untitled = name.slice(0, 200).replace(CREDENTIALS, '').trim();
  const plain = untitled.replace(TITLES, '');
  // "Dr. Roe" has no first name.
  if (plain !== untitled && !plain.includes(' ')) return { lastName: plain };
  const { firstName, lastName } = humanparser.parseName(plain, NAME_OPTIONS);
  return { firstName, lastName };
}
