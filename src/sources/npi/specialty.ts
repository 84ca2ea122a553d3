/** Everyday names that the registry's own do not hold, and the registry's names for them. */
const REGISTRY_NAMES: [RegExp, string[]][] = [
  [/^cardiology$/, ['Cardiovascular Disease', 'Cardiology', 'Cardiac Electrophysiology']],
  [/^pulmonology$/, ['Pulmonary Disease', 'Pulmonology']],
  [/^ent$/, ['Otolaryngology']],
  [/^ob[ /-]?gyns?$/, ['Obstetrics & Gynecology']],
  [/^orthopa?edi(?:cs?|sts?|c surge(?:ry|ons?))$/, ['Orthopaedic Surgery']],
  [/^neurosurge(?:ry|ons?)$/, ['Neurological Surgery']],
  [/^dentist(?:ry|s)$/, ['Dentist']],
  [/^orthodontists?$/, ['Orthodontics']],
  [/^pediatricians?$/, ['Pediatrics']],
  [/^psychiatrists?$/, ['Psychiatry']],
  [/^psycholog(?:y|ists?)$/, ['Psychologist']],
  [/^audiolog(?:y|ists?)$/, ['Audiologist']],
  [/^podiatr(?:y|ists)$/, ['Podiatrist']],
  [/^optometr(?:y|ists)$/, ['Optometrist']],
  [/^chiropract(?:ic|ors)$/, ['Chiropractor']],
  [/^physical therap(?:y|ists)$/, ['Physical Therapist']],
];
/** The one class that names two specialties, so that only what follows it says which. */
const JOINT_CLASS = /^ psychiatry neurology(?= \w)/;

export interface Specialty {
  /** What to ask the registry for. It matches any part of a name, so "Urology" also brings neurologists. */
  searches: string[];
  /** Whether a provider's taxonomy, such as "Dentist, Endodontics", is this specialty. */
  covers(taxonomy: string): boolean;
}

export function readSpecialty(typed: string): Specialty {
  const everyday = typed.toLowerCase().replace(/^(\w+olog)ists?$/, '$1y');
  const names = REGISTRY_NAMES.find(([pattern]) => pattern.test(everyday))?.[1] ?? [
    everyday === typed.toLowerCase() ? typed : everyday,
  ];
  const partsOfEach = names.map((name) => name.split(',').filter((part) => part.trim()));
  return {
    // The registry searches for the class or the specialisation, never both.
    searches: partsOfEach.map((parts) => parts.at(-1)?.trim() ?? typed),
    covers(taxonomy) {
      const whole = wordsOf(taxonomy);
      const holds = (part: string): boolean =>
        (wordsOf(part) === ' psychiatry neurology' ? whole : whole.replace(JOINT_CLASS, '')).includes(wordsOf(part));
      return partsOfEach.some((parts) => parts.every(holds));
    },
  };
}

/** Each word after a space, so that one text holds another only from the start of a word. */
function wordsOf(text: string): string {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.map((word) => (word === 'and' ? '' : ` ${word}`)).join('');
}
