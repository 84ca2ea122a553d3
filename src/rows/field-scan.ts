import type { Row } from '../base/reply.js';
import { ANY_FIELD, fieldReader, type RowShape, type Scalar, scalarsOf, shownValues } from './fields.js';
import { type Convention, isAmbiguous, type Quantity, readQuantity } from './quantity.js';

/** Reads one field of row after row, and learns from them how its column writes amounts and dates. */
export class FieldScan {
  hasValues = false;
  private readonly valueIn: (row: Row) => unknown;
  private readonly hints: Record<Convention, number> = { american: 0, european: 0 };
  private ambiguous: Quantity | undefined;

  constructor(
    readonly field: string,
    shape: RowShape,
  ) {
    this.valueIn = field === ANY_FIELD ? shownValues(shape) : fieldReader(field);
  }

  /** Undefined while no value has shown it. */
  get convention(): Convention | undefined {
    const { american, european } = this.hints;
    if (american === european) return undefined;
    return american > european ? 'american' : 'european';
  }

  read(row: Row): Scalar[] {
    const values = scalarsOf(this.valueIn(row));
    this.hasValues ||= values.length > 0;
    return values;
  }

  /** Gives the first value as an amount or a date, if it is one. */
  learnFrom([value]: Scalar[]): Quantity | undefined {
    const quantity = readQuantity(value);
    if (Number.isNaN(quantity?.european)) this.hints.american++;
    if (Number.isNaN(quantity?.american)) this.hints.european++;
    return quantity;
  }

  /** Remembers that the result hangs on how one of these is read. */
  noteAmbiguous(values: Scalar[]): void {
    this.ambiguous ??= values.map(readQuantity).find((quantity) => quantity && isDoubtful(quantity));
  }

  ambiguityNote(): string | undefined {
    const { ambiguous, hints, field } = this;
    if (!ambiguous || !hints.american !== !hints.european) return undefined;
    const isEuropean = this.convention === 'european';
    const reading = ambiguous.precision
      ? `Dates such as 01/02/2026 were read with the ${isEuropean ? 'day' : 'month'} first`
      : `Amounts such as 1.250 were read with the point marking ${isEuropean ? 'thousands' : 'decimals'}`;
    return `${reading}: the values of ${JSON.stringify(field)} do not show which is meant.`;
  }
}

/** "12,500" and "12.500 €" are thousands unless their column says otherwise, which needs no remark. */
function isDoubtful(quantity: Quantity): boolean {
  const { precision, likelier, american, european } = quantity;
  return isAmbiguous(quantity) && (!!precision || (likelier === 'american' && Math.abs(american) < Math.abs(european)));
}
