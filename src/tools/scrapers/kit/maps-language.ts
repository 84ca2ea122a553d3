import { phrase, readAs } from './inputs.js';
import { languageAmong } from './language.js';

const CODES =
  'en af az id ms bs ca cs da de et es es-419 eu fil fr gl hr zu is it sw lv lt hu nl no uz pl pt-BR pt-PT ro sq sk sl fi sv vi tr el bg ky kk mk mn ru sr uk ka hy iw ur ar fa am ne hi mr bn pa gu ta te kn ml si th lo my km ko ja zh-CN zh-TW';

/** The `language` argument of the Maps tools. */
export const mapsLanguage = readAs(
  languageAmong(CODES),
  'a language that Google Maps offers; give a code such as en, de or pt-BR',
  phrase.default('en'),
);
