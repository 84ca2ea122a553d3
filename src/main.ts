import { once } from 'node:events';
import { parse as parseQuery } from 'node:querystring';
import { ApifyApi } from './apify/api.js';
import { NO_FEE } from './apify/fee-meter.js';
import { Platform } from './apify/platform.js';
import { explain, hideFromLogs } from './base/log.js';
import type { CommandLine } from './cli/command-line.js';
import type { CommandTerms } from './cli/whole-call.js';
import { type Config, loadDotEnv, prepareDataDir, readConfig } from './config.js';
import { greeting, listen, serveUntil, whenQuiet } from './http/listen.js';
import { readUrlOptions, refuseUnknownOptions, termsFrom } from './http/url-options.js';
import { deliveriesSettled } from './mcp/connection.js';
import { openApifyStore } from './store/apify.js';
import type { MigrationStep } from './store/format.js';
import { inCurrentFormat } from './store/migration.js';
import { openSqliteStore } from './store/sqlite.js';
import { createServices } from './tools/services.js';
import type { Services } from './tools/tool.js';

/** Apify allows an aborting run 30 s. */
const STOP_WITHIN_MS = 25_000;

/** From format 1 to format 2, in order. */
const MIGRATION_STEPS: Record<string, MigrationStep> = {
  jobs: async (store) => (await import('./jobs/migration.js')).migrateJobs(store),
  purchases: async (store) => (await import('./tools/jobs/purchase-migration.js')).migratePurchases(store),
  lists: async (store) => (await import('./leads/projects.js')).migrateLists(store),
};

const stopping = new AbortController();
const stopped = once(stopping.signal, 'abort');
const stop = (reason?: string): void => stopping.abort(reason);

async function serveHttp(config: Config, services: Services, platform?: Platform): Promise<number> {
  const server = await listen({ config, services });
  console.log(greeting(server, config));
  if (platform) whenQuiet(server, () => platform.connect());
  await serveUntil(server, stopped);
  return 0;
}

async function serveStdio(config: Config, services: Services, settings: string[]): Promise<number> {
  const query = parseQuery(settings.join('&'));
  refuseUnknownOptions(query);
  const options = readUrlOptions(query);
  const terms = { ...termsFrom(options, config.limits), token: config.token, sharesFiles: !config.onApify };
  const adapter = await import('./mcp/adapters/stdio.js');
  const answered = await adapter.serveStdio({ services, terms }, () => stop());
  await stopped;
  await answered();
  return 0;
}

async function run(command: CommandLine, config: Config, services: Services, platform?: Platform): Promise<number> {
  const terms: CommandTerms = {
    token: config.token,
    limits: config.limits,
    sharesFiles: !config.onApify,
    signal: stopping.signal,
    onProgress: ({ message }) => console.error(message),
  };
  if (command.mode === 'stdio') return serveStdio(config, services, command.options);
  if (command.mode === 'call') return (await import('./cli/call-command.js')).callCommand(services, command, terms);
  if (platform && !config.standby) return (await import('./cli/actor-run.js')).actorRun(services, platform, terms);
  return serveHttp(config, services, platform);
}

async function main(): Promise<number> {
  const command: CommandLine =
    process.argv.length > 2 ? (await import('./cli/command-line.js')).readCommandLine() : { mode: 'serve' };
  // A client starts a stdio server in whatever project it has open, whose .env is not meant for Leadline.
  if (command.mode !== 'stdio') await loadDotEnv();
  const config = readConfig();
  hideFromLogs(config.token, config.llm.apiKey);
  if (!config.onApify) prepareDataDir(config.dataDir);
  const platform = config.onApify ? new Platform(stop) : undefined;
  const store = inCurrentFormat(
    platform
      ? openApifyStore(new ApifyApi(config.endpoints, config.token), config.actorId)
      : openSqliteStore(config.dataDir),
    MIGRATION_STEPS,
  );
  const services = createServices({ ...config, store, fees: platform?.fees ?? NO_FEE });

  const isOneCall = command.mode === 'call' || (config.onApify && !config.standby);
  // Not `once`: npm repeats a signal, and a dependency of the Apify SDK kills a process that has no listener left.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, stop);
  void stopped.then(() => {
    setTimeout(() => process.exit(isOneCall ? 1 : 0), STOP_WITHIN_MS);
    return services.jobs.shutdown();
  });
  try {
    return await run(command, config, services, platform);
  } finally {
    await deliveriesSettled();
    // Again, for what the last replies left to be written.
    await services.jobs.shutdown();
  }
}

function fail(error: unknown): never {
  console.error(`leadline: ${explain(error).message}`);
  process.exit(1);
}

process.on('uncaughtException', fail);
// One stray failure must not end the calls of every other client.
process.on('unhandledRejection', (error) => explain(error));
main().then(process.exit, fail);
