import type { ColumnField } from './import-fields.js';

/*
 * The words that headers are made of: lower case, without accents, and run together where several make one term.
 */

/** `link` and `name` take their meaning from the words beside them. */
export type HeaderSubject = ColumnField | 'link';

/** What a column holds. Of two columns with one subject, that whose word comes first is preferred. */
export const SUBJECTS: Partial<Record<HeaderSubject, string>> = {
  name: 'name nom nombre nome naam who nazwa namn navn displayname',
  firstName: `firstname givenname forename fname vorname prenom voornaam imie fornamn fornavn primeironome
    nombredepila executivefirstname`,
  lastName: `lastname surname familyname lname nachname familienname nomdefamille apellido apellidos cognome achternaam
    sobrenome apelido nazwisko efternamn executivelastname`,
  contactName: 'fullname nomcomplet nombrecompleto nomecompleto',
  contactRole: `jobtitle position role designation title funktion fonction poste cargo puesto ruolo functie stanowisko
    executivetitle`,
  category: `category categories industry sector specialty speciality vertical niche businesstype branche kategorie
    categorie categoria secteur`,
  address: 'address formattedaddress adresse anschrift direccion indirizzo endereco morada adres addr location',
  street: 'street road addressline firstline secondline strasse str rue calle straat rua ulica',
  houseNumber: 'housenumber houseno streetnumber hausnummer hausnr huisnummer',
  city: 'city town village locality suburb ort stadt ville ciudad poblacion localidad citta cidade plaats woonplaats miasto',
  region:
    'state statecounty statecode usstate province provincecode stateorprovince region bundesland kanton provincia',
  postalCode: 'postalcode postcode zip zipcode ziporpostalcode pincode plz postleitzahl codepostal codigopostal cp cep',
  country: 'country countrycode countryregioncode land pays pais paese',
  latitude: 'latitude lat breitengrad latitud coordinates',
  longitude: 'longitude lng lon long langengrad longitud',
  website: `website web site homepage webpage webseite internet internetseite siteweb sitioweb sitoweb sito paginaweb
    www domain domainname`,
  link: 'url link page uri href',
  emails: 'email emailid mail courriel correo correoelectronico epost',
  phone: `phone telephone tel telefon telefono telefone telefoon rufnummer durchwahl landline festnetz contactnumber contactno
    directdial whatsapp sms tollfree ph`,
  callingCode: `callingcode countrycallingcode dialcode dialingcode diallingcode phonecode phonecountrycode phoneprefix
    countryphonecode countrydialcode mobilecountrycode isdcode landervorwahl landesvorwahl indicatif`,
  areaCode: 'areacode phoneareacode vorwahl ortsvorwahl ddd',
  rating: 'rating reviewrating reviewsrating reviewsaverage stars starrating totalscore bewertung',
  reviewCount: `reviewcount reviewscount reviews review numberofreviews totalreviews ratingcount userratingstotal
    userratingcount bewertungen`,
  placeId: 'placeid',
  npi: 'npi',
  label: 'label type',
};

export type Qualifier =
  | 'company'
  | 'account'
  | 'customer'
  | 'person'
  | 'work'
  | 'primary'
  | 'secondary'
  | 'home'
  | 'mobile'
  | 'billing'
  | 'mailing'
  | 'shipping'
  | 'number'
  | 'filler';

/** Whose it is, or which of several. */
export const QUALIFIERS: Record<Qualifier, string> = {
  company: `company business organization organisation org dealorganization practice clinic store shop restaurant firm employer firma
    firmen unternehmen unternehmens empresa entreprise societe raisonsociale razonsocial azienda ragionesociale bedrijf
    bedrijfs`,
  account: 'account',
  customer: 'customer client lead provider vendor supplier prospect kunde kunden cliente',
  person: 'person contact dealcontact kontakt ansprechpartner contacto contatto contato contactpersoon decisionmaker',
  work: `work office corporate hq headquarters registered physical direct arbeit geschaftlich dienstlich buro
    professionnel bureau travail trabajo werk`,
  primary: 'primary main first preferred default best haupt zentrale principal',
  secondary:
    'secondary second tertiary third other additional supplemental alternate alternative alt weitere weiterer autre otro',
  home: 'home personal private privat personnel domicile',
  mobile: 'mobile mob cell cellular mobil handy portable movil celular cellulare mobiel gsm',
  billing: 'billing invoice rechnungs',
  mailing: 'mailing postal',
  shipping: 'shipping delivery liefer',
  number: 'number no nr num nummer numero',
  filler: `value of de du del di the s full combined complete formatted unformatted international national associated
    profile handle username google average avg legal fixe fijo la verified valid public general allgemein`,
};

/** The column is about something else than how to reach the lead. */
export const OTHER_MEANING = new RegExp(
  `\\b(?:${`by source\\w* refer\\w* fax\\w* telefax logo\\w* image\\w* photo\\w* picture avatar thumbnail maps? notes?
    comments? remarks? status descr\\w* reason id uuid vat tax ein seen visit\\w* landing click\\w* campaign utm directory
    listing booking appointment menu orders? reviews? competitors? parent partner previous old former invalid bounced?
    spouse emergency calendar meeting sender from cc bcc ip sent tracking search query portal login creat\\w* modif\\w*
    updated assign\\w* assist\\w* asst uncertain insights reports supervisor boss salesperson rep sdr provider host\\w* extension ext`
    .split(/\s+/)
    .join('|')})\\b`,
);

/** In a CRM these are the user's colleagues; in a list of businesses, the people who run them. */
export const OWNER_OR_COLLEAGUE = /\b(?:owners?|managers?|agent|user|admin|sales|executive|inhaber|besitzer)\b/;

/** The header says nothing of what its column holds. */
export const MEANINGLESS =
  /^(?:(?:column|col|field|spalte|colonne|unnamed|value|data|info|details?|item|entry|list|untitled|custom)\b ?)*[a-z]?$/;

/** Words that hint at a contact in a header whose other words are unknown. */
export const CONTACT_HINTS: [RegExp, ColumnField][] = [
  [/mail|correo|courriel/, 'emails'],
  [
    /phone|tele[fp]|\b(?:tel|mobile?|cell|call|dial|hotline|landline|switchboard)\b|^(?:home|work|office|main|direct)(?: line| number| no)?$/,
    'phone',
  ],
  [
    /(?:\b(?:web|online|www|domain|site)|web ?(?:site|page|seite)|homepage)(?: presence| address| url| link| if \w+)?$/,
    'website',
  ],
];

export const OPT_OUT =
  /\b(?:do ?not ?(?:e ?mail|mail|call|contact|phone)|dnc|opt(?:ed)? ?out|unsub(?:scribed?)?|(?:black|block) ?listed|suppress(?:ed)?|abgemeldet)\b/;
