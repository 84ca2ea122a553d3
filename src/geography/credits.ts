/** Overture's contributors ask for this wherever their data goes. The page lists them, with their licences. */
export const OVERTURE_CREDIT = 'Overture Maps Foundation and contributors, https://docs.overturemaps.org/attribution/';
