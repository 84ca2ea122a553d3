import { format, getFormatDateInfo, isDateFormat, isPercentFormat } from 'numfmt';

const DAYS_FROM_1900_TO_1904 = 1462;
const LENIENT = { throws: false, nbsp: false };

/** The formats that a workbook names only by number (ECMA-376, 18.8.30), as far as they change a cell's text. */
export function builtInFormat(id: number): string {
  if (id === 9 || id === 10) return '0%';
  if (id === 22) return 'yyyy-mm-dd hh:mm';
  if (id === 46) return '[h]:mm:ss';
  if ((id >= 18 && id <= 21) || id === 32 || id === 33 || id === 45 || id === 47) return 'hh:mm';
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'yyyy-mm-dd' : 'General';
}

/**
 * How a numeric cell becomes text. Dates are ISO, since a workbook does not say how its locale shows them. Masks for
 * postcodes and phones are applied. Other formats are not, because they round.
 */
export function numberWriter(code: string, from1904: boolean): (value: number) => string {
  if (isDateFormat(code)) {
    const { year, month, day } = getFormatDateInfo(code);
    if (!(year || month || day)) return (value) => format('[hh]:mm:ss', value, LENIENT);
    return (value) =>
      format('yyyy-mm-dd hh:mm:ss', value + (from1904 ? DAYS_FROM_1900_TO_1904 : 0), LENIENT).replace(' 00:00:00', '');
  }
  if (isPercentFormat(code)) return (value) => `${plain(value * 100)}%`;
  const placeholders = code.replace(/"[^"]*"|\\.|\[[^\]]*\]/g, '');
  const isMask = /[0#]/.test(placeholders) && !/[.,eE/?]/.test(placeholders);
  return (value) => (isMask && Number.isSafeInteger(value) ? format(code, value, LENIENT).trim() : plain(value));
}

/** A spreadsheet shows 15 digits; those after them are the noise of binary fractions. */
function plain(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}
