import { HttpError } from './errors.js';

export class Refusal extends HttpError {
  constructor(status: number, _code: string, message: string) {
    super(status === 404 ? 'NOT_FOUND' : 'VALIDATION_ERROR', message);
  }
}
