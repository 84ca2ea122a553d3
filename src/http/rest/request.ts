import express, { type Request, type Response } from 'express';
import type { z } from 'zod';
import { bodyReader } from '../body.js';
import { HttpError } from '../errors.js';

/** Room for the largest conversation with every byte written as a six-character escape. */
export const MAX_JSON_BYTES = 1024 * 1024;
const REPORTED_ISSUES = 5;

const readJson = bodyReader(express.json, MAX_JSON_BYTES);

export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, REPORTED_ISSUES)
    .map(({ path, message }) => ({ path: path.join('.'), message: message.slice(0, 200) }));
  const listed = issues.map(({ path, message }) => (path ? `${path}: ${message}.` : `${message}.`));
  throw new HttpError('VALIDATION_ERROR', listed.join(' '), { issues });
}

export async function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
  req: Request,
  res: Response,
): Promise<z.output<Schema>> {
  const fault = await readJson(req, res);
  if (fault === 'too_large') {
    throw new HttpError('VALIDATION_ERROR', `The body is larger than the limit of ${MAX_JSON_BYTES} bytes.`);
  }
  if (fault) throw new HttpError('VALIDATION_ERROR', 'The body must be a JSON object.');
  return validated(schema, req.body);
}
