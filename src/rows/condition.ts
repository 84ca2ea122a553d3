import { LeadlineError } from '../base/errors.js';
import type { Scalar } from './fields.js';
import { type Convention, type Quantity, readQuantity, valueUnder, YEAR } from './quantity.js';
import { foldText, phoneSearch } from './text.js';

export interface Condition {
  field: string;
  operand: string;
  /** Whether it compares amounts or dates, so that the answer can depend on how its column writes them. */
  comparesValues: boolean;
  holds(values: Scalar[], convention: Convention | undefined): boolean;
}

type ValueTest = (value: Scalar, convention: Convention | undefined) => boolean;

const QUOTED = /^(["'])(.*)\1$/s;
const OPERATOR = /<=|>=|!=|==|=|<|>|\s(?:not contains|contains)\s|\s(?:is )?(?:missing|present)$/i;
const SECOND_OPERATOR = /^[<>=]|\s(and|or|&&|\|\|)\s+[\w.]+\s*([<>=!]|\s(contains|missing|present)\b)/i;

export function unquote(text: string): string {
  return text.trim().replace(QUOTED, '$2');
}

/** Throws `invalid_arguments`. */
export function parseCondition(condition: string): Condition {
  const unreadable = (why: string): LeadlineError =>
    new LeadlineError(
      'invalid_arguments',
      `Cannot read the condition ${JSON.stringify(condition)}: ${why}. Write one condition per entry, as FIELD then =, !=, <, <=, >, >=, contains or not contains and a value; or FIELD missing; or FIELD present.`,
    );
  const text = condition.trim();
  const quotedLength = /^(["']).*?\1/s.exec(text)?.[0].length ?? 0;
  const found = OPERATOR.exec(text.slice(quotedLength));
  const operatorAt = quotedLength + (found?.index ?? 0);
  const field = unquote(text.slice(0, operatorAt));
  if (!found || !field) throw unreadable('it has no field and operator');
  const operator = found[0].trim().toLowerCase();
  const typed = text.slice(operatorAt + found[0].length).trim();
  const operand = unquote(typed);
  const quantity = readOperand(operand);
  const some = (test: ValueTest, comparesValues: boolean, wanted = true): Condition => ({
    field,
    operand,
    comparesValues,
    holds: (values, convention) => values.some((value) => test(value, convention)) === wanted,
  });

  if (/missing|present/.test(operator)) return some(() => true, false, operator.endsWith('present'));
  if (!operand) throw unreadable('it has no value');
  if (SECOND_OPERATOR.test(typed.replace(/^(["'])(?:(?!\1).)*\1$/s, '')))
    throw unreadable('it holds more than one operator');
  if (operator.endsWith('contains')) return some(containing(operand, quantity), false, operator === 'contains');
  if (!/[<>]/.test(operator)) return some(equalTo(operand, quantity), !!quantity, operator !== '!=');
  if (!quantity) throw unreadable(`${operator} needs a number or a date such as 2026-12-31`);
  return some((value, convention) => {
    const gap = gapTo(quantity, value, convention);
    return gap === 0 ? operator.endsWith('=') : operator.startsWith('<') ? gap < 0 : gap > 0;
  }, true);
}

/** Whoever types 10,000 means ten thousand, also in a column of decimal commas. */
function readOperand(operand: string): Quantity | undefined {
  const quantity = readQuantity(operand);
  const hasThousands = quantity && !quantity.precision && Math.abs(quantity.american) > Math.abs(quantity.european);
  return hasThousands ? { ...quantity, european: quantity.american } : quantity;
}

function containing(operand: string, quantity: Quantity | undefined): ValueTest {
  const folded = foldText(operand);
  const phone = quantity?.precision ? undefined : phoneSearch(operand);
  return (value) => {
    const text = String(value);
    return foldText(text).includes(folded) || !!phone?.isIn(text) || (!!quantity && gapTo(quantity, value) === 0);
  };
}

function equalTo(operand: string, quantity: Quantity | undefined): ValueTest {
  const lowered = operand.toLowerCase().normalize();
  const phone = quantity?.precision ? undefined : phoneSearch(operand);
  // Bare digits are compared as text, so that the postcode "02138" is not "2138".
  const isCode = (text: unknown): boolean => typeof text === 'string' && /^\+?\d+$/.test(text);
  return (value, convention) =>
    String(value).trim().toLowerCase().normalize() === lowered ||
    (typeof value === 'string' && !!phone?.equals(value)) ||
    (!!quantity && !(isCode(value) && isCode(operand)) && gapTo(quantity, value, convention) === 0);
}

/** How far a value is above the operand, as finely as the operand is given. NaN when they cannot be compared. */
function gapTo(operand: Quantity, value: Scalar, convention?: Convention): number {
  const quantity = readQuantity(value);
  if (!quantity || (operand.precision && !quantity.precision)) return Number.NaN;
  const [own, wanted] = [valueUnder(quantity, convention), valueUnder(operand, convention)];
  if (!quantity.precision) return own - wanted;
  if (operand.precision) return Math.floor(own / operand.precision) - Math.floor(wanted / operand.precision);
  return /^\d{4}$/.test(String(wanted)) ? Math.floor(own / YEAR) - wanted : Number.NaN;
}
