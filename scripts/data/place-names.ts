/** From `A = B, C; D = E` to `{A: ['B', 'C'], D: ['E']}`. */
function namesBy(text: string): Record<string, string[]> {
  const entries = text.split(';').map((entry) => entry.trim().split(' = '));
  return Object.fromEntries(entries.map(([place, names]) => [place, names.split(', ')]));
}

/** GeoNames' names that addresses do not use. */
export const RENAMED = {
  'New York City': 'New York',
  'Washington, D.C.': 'District of Columbia',
  'State of Berlin': 'Berlin',
};

/** GeoNames' divisions that are one city, whose boroughs it lists as towns. */
export const WHOLE_CITIES = {
  ...Object.fromEntries(['005', '047', '061', '081', '085'].map((county) => [`US.NY.${county}`, 'New York'])),
  'US.DC': 'Washington',
  'GB.ENG.GLA': 'London',
  'FR.11.75': 'Paris',
  'DE.16': 'Berlin',
  'DE.04': 'Hamburg',
  'AT.09': 'Vienna',
  'CZ.52': 'Prague',
  'HU.05': 'Budapest',
  'BE.BRU': 'Brussels',
  'MX.09': 'Mexico City',
  'AR.07': 'Buenos Aires',
  'IN.07': 'Delhi',
  'KR.11': 'Seoul',
  'TH.40': 'Bangkok',
  'TR.34': 'Istanbul',
  'AU.01': 'Canberra',
};

export const COUNTRY_NAMES = namesBy(`US = USA, United States of America, America; GB = UK, Great Britain, Britain;
  AE = UAE, Emirates; NL = Holland; CZ = Czech Republic; TR = Turkey; KR = Korea; CH = Suisse, Svizzera;
  BE = Belgique; CI = Ivory Coast; HK = Hong Kong; MO = Macau, Macao; MM = Myanmar, Burma; SA = KSA;
  IE = Republic of Ireland, Éire; BA = Bosnia; CD = DRC, DR Congo; PS = Palestine`);

export const REGION_NAMES = namesBy(`Alabama, US = Ala; Arizona, US = Ariz; Arkansas, US = Ark;
  California, US = Calif; Colorado, US = Colo; Connecticut, US = Conn; Florida, US = Fla; Illinois, US = Ill;
  Massachusetts, US = Mass; Michigan, US = Mich; Minnesota, US = Minn; Mississippi, US = Miss; Nebraska, US = Neb;
  Nevada, US = Nev; Oklahoma, US = Okla; Oregon, US = Ore; Pennsylvania, US = Penn; Tennessee, US = Tenn;
  Texas, US = Tex; Washington, US = Wash; Wisconsin, US = Wis, Wisc; District of Columbia, US = DC;
  Ontario, CA = Ont; Prince Edward Island, CA = PEI; Newfoundland and Labrador, CA = Newfoundland;
  North Rhine-Westphalia, DE = NRW; Catalonia, ES = Catalunya; Valencia, ES = Comunitat Valenciana;
  Castille and León, ES = Castilla y León, Castile and León, CL;
  Castille-La Mancha, ES = Castilla-La Mancha, Castile-La Mancha, CM; The Marches, IT = Marche;
  Basilicate, IT = Basilicata; New Aquitaine, FR = Nouvelle-Aquitaine, NAQ; Provence-Alpes-Côte d'Azur, FR = PACA;
  San Francisco Bay Area, US = Bay Area, SF Bay Area; Dallas-Fort Worth, US = DFW; Twin Cities, US = Minneapolis-St. Paul;
  Sicily, IT = Sicilia; Sardinia, IT = Sardegna; Apulia, IT = Puglia; Piedmont, IT = Piemonte; Navarre, ES = Navarra;
  Aosta Valley, IT = Valle d'Aosta; Normandy, FR = Normandie; Corsica, FR = Corse; Flanders, BE = Vlaanderen;
  Wallonia, BE = Wallonie; Grisons, CH = Graubünden, GR; Basel-City, CH = Basel-Stadt, BS; Basque Country, ES = Euskadi;
  México, MX = Estado de México, Edomex; Mexico City, MX = CDMX, CMX, DF`);

export const TOWN_NAMES = namesBy(`New York, US = NYC; Los Angeles, US = LA; San Francisco, US = SF, San Fran;
  Washington, US = DC, Washington DC; Philadelphia, US = Philly; Las Vegas, US = Vegas; Atlanta, US = ATL;
  New Orleans, US = NOLA; Salt Lake City, US = SLC, Salt Lake; Oklahoma City, US = OKC; Kansas City, US = KC;
  Austin, US = ATX; Portland, US = PDX; St. Louis, US = STL; Indianapolis, US = Indy; Albuquerque, US = ABQ;
  St. Petersburg, US = St Pete; Mexico City, MX = CDMX; Rio de Janeiro, BR = Rio; Kuala Lumpur, MY = KL;
  Ho Chi Minh City, VN = HCMC; Johannesburg, ZA = Joburg; Frankfurt am Main, DE = Frankfurt`);

/** GeoNames has England's local authorities, and people name the counties that they make up. */
export const ENGLISH_COUNTIES =
  namesBy(`Greater Manchester = Manchester, Salford, Bolton, Bury, Oldham, Rochdale, Stockport, Tameside, Trafford, Wigan;
  West Midlands = Birmingham, Coventry, Dudley, Sandwell, Solihull, Walsall, Wolverhampton;
  West Yorkshire = Leeds, Bradford, Calderdale, Kirklees, Wakefield;
  South Yorkshire = Sheffield, Barnsley, Doncaster, Rotherham;
  Merseyside = Liverpool, Knowsley, St. Helens, Sefton, Wirral;
  Tyne and Wear = Newcastle upon Tyne, Gateshead, North Tyneside, South Tyneside, Sunderland;
  Berkshire = Reading, Slough, Wokingham, Bracknell Forest, West Berkshire, Windsor and Maidenhead;
  Cheshire = Cheshire East, Cheshire West and Chester, Halton, Warrington;
  Bedfordshire = Bedford, Central Bedfordshire, Luton; Buckinghamshire = Milton Keynes; Cambridgeshire = Peterborough;
  Derbyshire = Derby; Devon = Plymouth, Torbay; East Sussex = Brighton and Hove; Essex = Southend-on-Sea, Thurrock;
  Hampshire = Portsmouth, Southampton; Kent = Medway; Lancashire = Blackpool, Blackburn with Darwen;
  Leicestershire = Leicester; North Yorkshire = York; Nottinghamshire = Nottingham; Wiltshire = Swindon;
  Somerset = Bath and North East Somerset, North Somerset; Staffordshire = Stoke-on-Trent;
  Northamptonshire = North Northamptonshire, West Northamptonshire; Gloucestershire = South Gloucestershire;
  Dorset = Bournemouth Christchurch and Poole Council; Shropshire = Telford and Wrekin`);

/** Groups of US counties, by their FIPS codes, that people name as one place. */
export const METROPOLITAN_AREAS = namesBy(`Long Island = US.NY.059, US.NY.103; Inland Empire = US.CA.065, US.CA.071;
  San Francisco Bay Area = US.CA.001, US.CA.013, US.CA.041, US.CA.055, US.CA.075, US.CA.081, US.CA.085, US.CA.095, US.CA.097;
  Dallas-Fort Worth = US.TX.085, US.TX.113, US.TX.121, US.TX.139, US.TX.251, US.TX.257, US.TX.367, US.TX.397, US.TX.439;
  Twin Cities = US.MN.003, US.MN.019, US.MN.037, US.MN.053, US.MN.123, US.MN.139, US.MN.163;
  South Florida = US.FL.011, US.FL.086, US.FL.099`);
