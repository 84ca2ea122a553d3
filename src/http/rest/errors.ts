export { answerError as answerRestError, HttpError as RestError } from '../errors.js';
