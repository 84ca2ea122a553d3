import { anyOf, fold } from '../../wording.js';

/** How surely a title makes its holder the one who decides. `answerable` is whoever a legal notice names. */
export const Rank = { staff: 0, practitioner: 1, answerable: 2, partner: 3, founder: 4, chief: 5, owner: 6 } as const;

// All of these are matched against folded text, and "_" stands for a space or a hyphen.
const OWNER = anyOf(`
  owners?(?:[-/]operator)? propriet(?:or|ress|aire|ari[oa]) (?:praxis|kanzlei|firmen|betriebs|geschae?fts|studio|salon|laden|agentur|allein|mit)?inhaber(?:in)?(?:nen)?
  inh\\. eigentue?mer(?:in)? einzelunternehmer(?:in)? sole_trader entrepreneure?_individuel(?:le)? (?:auto|micro)_entrepreneu(?:re?|se)
  propietari[oa]s? duen[oa]s? titular titolar[ei] (?:mede)?eigena(?:ar|resse|ren) praktijkhoud(?:st)?er (?:wspol)?wlasciciel(?:ka)?`);
const CHIEF = anyOf(`
  ceo chief_executive(?:_officer)? president(?:e|a)? (?:managing|executive)_director managing_(?:partner|member|attorney|broker)
  principal(?:_(?:dentist|attorney|solicitor|lawyer|architect|broker|surgeon))?(?!_[a-z]+(?:er|ant|ist)\\b) head_?teacher
  geschae?ftsfue?hr(?:er(?:in)?(?:nen)?|ung|ender?_gesellschafter(?:in)?) geschae?ftsleit(?:ung|er(?:in)?) gf
  gerante?s? pdg dirigeante? direct(?:eur|rice)_generale? chef_d.entreprise directora?_general gerente(?:_general)?
  administradora?_unic[oa] amministrat(?:ore|rice)_(?:unic|delegat)[oa] diretora?_geral algemeen_directeur zaakvoerder prezes(?:_zarzadu)?`);
const FOUNDER = anyOf(`
  (?:co)?founders? founding_(?:partner|attorney|director|member|principal) (?:mit|firmen|kanzlei|praxis)?grue?nder(?:in)?
  (?:co)?fondat(?:eur|rice|ore) (?:co)?fundadora? (?:mede)?opricht(?:st)?er (?:wspol)?zalozyciel(?:ka)?`);
const PARTNER = anyOf(`
  partner(?:in)? shareholder (?:clinical_|medical_)?director (?:directors|partners)(?=_?:) general_manager chair(?:man|woman) gesellschafter(?:in)?
  (?:praxis|studio|kanzlei)leit(?:ung|er(?:in)?) (?:zahn)?ae?rztliche(?:r_leiter|_leit(?:ung|erin)) vorsitzender? vorstand associee? direct(?:eur|rice) directora soci[oa] direttore direttrice diretora? vennoot wspolnik
  (?:legale_rappresentante|rappresentante_legale|representante?_legale?)`);
const ANSWERABLE = anyOf(`
  (?:direct(?:eur|rice|ion)|responsable)_(?:(?:de_)?(?:la_)?(?:publication|redaction)|editorial|du_site) edit(?:eur|rice)(?:_du_site)?
  (?:inhaltlich|redaktionell)_verantwortlich(?:er?)? verantwortlich(?:er?)?(?:_fue?r_den_inhalt)? v\\.?i\\.?s\\.?d\\.?p\\.?
  (?:dienste|seiten)?(?:anbieter|betreiber)(?:in)? herausgeber(?:in)? titolare_del_trattamento responsable(?=_?:)`);
const PRACTITIONER = anyOf(`
  (?:ortho|perio|endo|prostho)dontiste? (?:chirurgien(?:ne)?_)?dentist[ea]? (?:dental_|oral_)?surgeon physician doctor attorney(?:_at_law)?
  lawyer solicitor barrister notary chiropractor optometrist veterinarian podiatrist psychologist psychiatrist psychotherapist
  osteopath[e]? physiotherapist architect[e]? accountant [a-z]{0,12}ae?rzt(?:in)? [a-z]{0,8}anwae?lt(?:in)? notar(?:in|io|ia)?
  kieferorthopae?d(?:e|in) steuerberater(?:in)? heilpraktiker(?:in)? architekt(?:in)? psychotherapeut(?:in)? avocate? notaire medecin
  psychologue kinesitherapeute expert_comptable abogad[oa] odontolog[oa] psicolog[oa] avvocat[oa] notaio commercialista odontoiatra
  engenheir[oa] ingenier[oa] ingegnere arquitec?t[oa] architetto contadora? fisioterapeuta veterinari[oa] advogad[oa] tandarts advocaat notaris huisarts adwokat radca_prawny stomatolog lekarz`);
const STAFF = anyOf(`
  manager(?:in)? director president partner officer assistant[e]? associate coordinator receptionist hygienist nurse [a-z]{0,10}therapist
  technician stylist barber coach trainer instructor teacher chef paralegal secretary administrator consultant specialist engineer
  designer developer agent broker realtor advis[eo]r counsell?or plumber electrician contractor carpenter builder mechanic photographer artist baker estimator foreman supervisor c[ftom]o
  [a-z]{0,16}(?:leiter|meister|berater|therapeut|assistent|helfer|techniker|designer|manager)(?:in)? [a-z]{0,16}angestellter?
  [a-z]{3,12}(?:ician|ologist) secretaire collaborat(?:eur|rice) juriste auxiliar higienista recepcionista segretaria assistente medewerker asystentka`);

const PLAIN_MODIFIER = anyOf(`
  co sole proud experienced current senior equity lead head general family cosmetic practice clinic salon studio shop store firm company
  restaurant agency chef broker dentist alleiniger? vertretungsberechtigter? avocate? soci[oa]`);
const titled = (titles: string): RegExp =>
  new RegExp(`^(?:${PLAIN_MODIFIER}[ -]){0,2}${titles}(?![a-z]|-(?:[a-z]+ed|run|led)\\b)`);
const RANKED: [number, RegExp][] = [
  [Rank.answerable, titled(ANSWERABLE)],
  [Rank.owner, titled(OWNER)],
  [Rank.founder, titled(FOUNDER)],
  [Rank.chief, titled(CHIEF)],
  [Rank.partner, titled(PARTNER)],
  [
    Rank.staff,
    new RegExp(`^(?:associate|angestellter?|assistenz|trainee|junior|locum|eleve)[ -]?${PRACTITIONER}(?![a-z])`),
  ],
  [Rank.practitioner, new RegExp(`^(?:[a-z]+ ){0,2}${PRACTITIONER}(?![a-z])(?! (?:assist|collab))`)],
  [Rank.staff, new RegExp(`^(?:[a-z-]+ ){0,2}${STAFF}(?![a-z])`)],
];

/** Finds the places in a text, as it is written, that are worth a closer look. Staff count only at the end of a line. */
export const TITLE_CUE = new RegExp(
  `${anyOf(`
    own(?:s|ed|ers?)\\b i_own trading_as \\bt/a took_over leadership_of einzelunternehmer sole_trader entrepreneu f[uü]hrt [uü]bernahm directors: partners: raz[oó]n_social denominaci propri[eé]t inhaber inh\\. eigent[uü]m titola titular eigena houd(?:st)?er due[nñ][oa] łaścic \\bceo\\b chief_ex pr[eé]sident[ea]?\\b managing principal
    gesch[aä]e?fts[fl] g[eé]r(?:ant|ée?s?_par|ente) dirig dire[ck]?t+(?:or|eur|rice)\\b founde[rd] founding gr[uü]e?nde[rt] fond(?:at|é) fund(?:ad|ó) opricht opgericht założ
    prezes zaakv (?:run|led|headed)_by (?:opened|established|started|launched|set_up)_ vertret(?:en_durch|ungsb) repr[eé]sent(?:ed_by|ée?_par|ante?_l)
    rappresentante verantwortlich responsable [eé]dit(?:eur|rice|é_par) betreiber anbieter:? herausgeber leitung vorsitzende p\\.?_?iva impressum angaben_gem
    \\b(?:dra?|dott|avv|dds|dmd|dvm|esq|cpa|m\\.?d|o\\.?d|d\\.c)\\b ma[iî]tre attorney lawyer solicitor law_(?:office|firm) anw[aä]lt a[dv]+o[ckg]at abogad advogad engenheir ingenier[oa] ingegnere arquite architetto contador fisioterapeuta notai?r
    dentist dontist [aä]rzt(?:in)?\\b praxis kanzlei steuerberat heilprakt tandarts psycholog chiropractor veterinarian ost[eé]opath optometrist
    (?:partner(?:in)?|manager|assistante?|[a-z]ist|[a-z]ian|coordinator|associée?|soci[oa]|architec?k?te?|accountant|surgeon|vorstand|gesellschafter(?:in)?|coach|plumber|teacher)$`)}`,
  'gim',
);
const TITLE_WORD = new RegExp(`^(?:${[OWNER, CHIEF, FOUNDER, PARTNER, PRACTITIONER, STAFF].join('|')})$`);
const SEPARATOR = /( ?[,/|&+·•] ?| [-–—] | (?:and|und|et|y|e|en|i) )/i;
const SMALL_WORD =
  /^(?:the|a[ns]?|our|your|my|to|for|with|by|find|ask|meet|former|late|der|die|ihre?|unsere?|votre|notre|le|la|su) /;
// "Director of Marketing" and "Partner Success Manager" head nothing.
const NARROWED =
  /^ (?:(?:of|de|des|du|di|for|fur) )?(?:la |the )?(?:market|sales|operat|financ|human|hr\b|communic|client|customer|patient|business|develop|educat|nursing|techn|commerc|art|creativ|vente|success|relation|program|servic|admin|adjoint|emerit)/;

export interface Role {
  /** As the page words it, unless it is implied. It may then be empty. */
  label: string;
  rank: number;
  /** By a degree, or by a phrase such as "founded by". */
  isImplied?: boolean;
}

export interface Title extends Role {
  /** What follows it. */
  rest: string;
}

export function isTitleWord(folded: string): boolean {
  return TITLE_WORD.test(folded);
}

/** The title that a text starts with, which may have several parts, as "Master Plumber & Owner" has. */
export function titleAt(text: string): Title | undefined {
  const pieces = text.slice(0, 120).split(SEPARATOR);
  let rank = -1;
  let end = 0;
  for (let index = 0, start = 0; index < pieces.length; start += pieces[index++]?.length ?? 0) {
    if (index % 2) continue;
    const part = fold(pieces[index] ?? '');
    if (SMALL_WORD.test(part)) break;
    const found = firstTitleOf(part);
    if (
      !found &&
      (index > 0 || pieces[1]?.includes(',') || !/^(?:[a-z.-]+ ?){1,2}$/.test(part.slice(0, 24)) || part.length > 24)
    )
      break;
    if (!found) continue;
    rank = Math.max(rank, found.rank);
    end = start + found.length;
    if (found.length < part.length) break;
  }
  return rank < 0 ? undefined : { label: text.slice(0, end), rank, rest: text.slice(end) };
}

function firstTitleOf(part: string): { rank: number; length: number } | undefined {
  for (const [rank, pattern] of RANKED) {
    const length = pattern.exec(part)?.[0].length;
    if (!length) continue;
    const isNarrowed = rank === Rank.partner && NARROWED.test(part.slice(length));
    return isNarrowed ? { rank: Rank.staff, length: part.length } : { rank, length };
  }
  return undefined;
}
