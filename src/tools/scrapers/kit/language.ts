import { phrase, readAs } from './inputs.js';

const OTHER_CODES = new Map(
  Object.entries({
    pt: 'pt-br',
    zh: 'zh-cn',
    'zh-hant': 'zh-tw',
    'zh-hk': 'zh-tw',
    he: 'iw',
    nb: 'no',
    jv: 'jw',
    tl: 'fil',
    fil: 'tl',
  }),
);

/** Finds the code that an Actor uses for a language given as `pt`, `en_US`, `he` or `German`. */
export function languageAmong(codes: string): (text: string) => string | undefined {
  const known = new Map(codes.split(' ').map((code) => [code.toLowerCase(), code]));
  const byCode = (code: string): string | undefined => known.get(code) ?? known.get(OTHER_CODES.get(code) ?? '');
  return (text) => {
    const typed = text.toLowerCase();
    const [language = '', region] = typed.split(/[-_]/);
    const found = byCode(`${language}-${region}`) ?? byCode(language);
    if (found) return found;
    const names = new Intl.DisplayNames('en', { type: 'language' });
    const named = [...OTHER_CODES.keys(), ...known.keys()].find((code) => names.of(code)?.toLowerCase() === typed);
    return named && byCode(named);
  };
}

const MAPS_CODES =
  'en af az id ms bs ca cs da de et es es-419 eu fil fr gl hr zu is it sw lv lt hu nl no uz pl pt-BR pt-PT ro sq sk sl fi sv vi tr el bg ky kk mk mn ru sr uk ka hy iw ur ar fa am ne hi mr bn pa gu ta te kn ml si th lo my km ko ja zh-CN zh-TW';

/** The `language` argument of the Maps tools. */
export const mapsLanguage = readAs(
  languageAmong(MAPS_CODES),
  'a language that Google Maps offers; give a code such as en, de or pt-BR',
  phrase.default('en'),
);
