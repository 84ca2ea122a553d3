import { z } from 'zod';
import { compact, isObject, type JsonObject } from '../../base/json.js';
import { REUSE_BUSINESSES_MS } from '../../jobs/kind.js';
import { type Columns, derived, joined, loadPhoneReader, number, text, texts } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { ignoringCase, linkOn, listOf, readAs } from './kit/inputs.js';

const ACTOR = {
  id: 'harvestapi/linkedin-company',
  unitUsd: 0.004,
  unitSecs: 10,
  servesMs: REUSE_BUSINESSES_MS,
  queryKey: text('originalQuery.search', 'query.search'),
};
const LINKEDIN = 'https://www.linkedin.com';

function headquarters(locations: unknown): JsonObject {
  const offices = [locations].flat().filter(isObject);
  return offices.find((office) => office.headquarter) ?? offices[0] ?? {};
}

async function columns(): Promise<Columns> {
  const readPhone = await loadPhoneReader();
  return {
    name: text('name'),
    tagline: text('tagline'),
    industries: texts('industries'),
    website: text('website'),
    phone: derived(['phone.number', 'locations'], (phone, offices) => readPhone(phone, headquarters(offices).country)),
    address: derived(['locations'], (offices) => {
      const { line1, city, geographicArea, postalCode, country } = headquarters(offices);
      return joined(', ', line1, city, joined(' ', geographicArea, postalCode), country);
    }),
    employees: number('employeeCount'),
    size: derived(['employeeCountRange.start', 'employeeCountRange.end'], (from, to) =>
      to ? joined('-', from, to) : typeof from === 'number' ? `${from}+` : undefined,
    ),
    followers: number('followerCount'),
    founded: number('foundedOn.year'),
    type: text('companyType'),
    specialities: texts('specialities'),
    description: text('description'),
    url: text('linkedinUrl'),
  };
}

/** One bad link would end the Actor's whole run with no rows, so anything that looks like a link must be a company's. */
function readCompany(given: string): string | undefined {
  if (!/linkedin\.com|^https?:|^www\./i.test(given)) return given;
  const page = /^\/(company|school|showcase)\/[^/]+/.exec(linkOn(/(^|\.)linkedin\.com$/, given)?.pathname ?? '')?.[0];
  return page && `${LINKEDIN}${page}`;
}

export const linkedinCompany = defineActorTool({
  name: 'linkedin_company',
  title: 'LinkedIn companies',
  rowKind: 'company',
  description: 'Company pages on LinkedIn: size, industry, website, headquarters. No login. About $4 per 1,000.',
  example: { companies: ['linkedin.com/company/microsoft'] },
  mayLack: ['founded'],
  input: z.object({
    companies: listOf(readAs(readCompany, "a company's name or its linkedin.com/company/ link"), ignoringCase).describe(
      'LinkedIn company links, or names',
    ),
  }),
  scrape({ companies }) {
    const isName = (company: string): boolean => !company.startsWith(LINKEDIN);
    return {
      runs: runFor(ACTOR, queriesOf(companies, 1), (keys) =>
        compact({ companies: keys.filter((key) => !isName(key)), searches: keys.filter(isName) }),
      ),
      columns,
      notes: companies.some(isName)
        ? ['A name is matched by search and can find the wrong company; a link cannot.']
        : [],
    };
  },
});
