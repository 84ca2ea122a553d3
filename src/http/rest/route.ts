import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { CallOptions } from '../../tools/call.js';
import type { Deployment } from '../deployment.js';
import type { ErrorCode } from '../errors.js';

export interface RouteCall extends Deployment {
  req: Request;
  res: Response;
  options: CallOptions;
}

/** Both the router and the OpenAPI document are made from these. */
export interface Route {
  method: 'get' | 'post';
  /** In OpenAPI's notation. */
  path: string;
  operationId: string;
  summary: string;
  description: string;
  /** False only for a route that changes and spends nothing, so that a link on another site may open it. */
  acts: boolean;
  params: z.ZodObject;
  /** Any other query parameter, but for `token`, is refused. */
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: Content & { maxBytes: number };
  answer: Content;
  /** Besides those that any route can give. */
  errors: ErrorCode[];
  handle(call: RouteCall): Promise<void>;
}

export interface Content {
  description: string;
  /** By media type. */
  schemas: Record<string, z.ZodType>;
}
