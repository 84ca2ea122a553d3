import type { Limits } from '../jobs/caller.js';
import type { Services } from '../tools/tool.js';

export interface ServerSettings {
  onApify: boolean;
  /** `APIFY_TOKEN`. */
  token: string | undefined;
  /** On Apify, the user and the Actor that this run belongs to. */
  ownerId: string | undefined;
  actorId: string | undefined;
  /** Unused on Apify. */
  dataDir: string;
  port: number;
  /** Undefined for all interfaces. */
  host: string | undefined;
  /** True when a server on the user's machine can be reached from beyond it. */
  exposed: boolean;
  allowedHosts: string[];
  allowedOrigins: string[];
  publicUrl: string | undefined;
  limits: Limits;
  /** `baseUrl` is undefined when no model is set up. */
  llm: { baseUrl: string | undefined; apiKey: string | undefined; model: string };
  docsMcpUrl: string | undefined;
}

/** What every router is given. */
export interface Deployment {
  config: ServerSettings;
  services: Services;
}
