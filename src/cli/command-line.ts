import { Command, Option } from 'commander';
import { VERSION } from '../base/version.js';
import { PRESETS } from '../leads/export/formats.js';
import { findTool, TOOLS } from '../tools/catalogue.js';
import { inputSchemaOf, signatureOf } from '../tools/input-schema.js';

export interface CallCommand {
  mode: 'call';
  tool: string;
  json?: string;
  out?: string;
  preset?: string;
}

export type CommandLine = { mode: 'serve' } | { mode: 'stdio'; options: string[] } | CallCommand;

function toolHelp(name = ''): string {
  const tool = findTool(name);
  if (!tool) {
    const lines = TOOLS.map((listed) => `${listed.name.padEnd(28)}${listed.title}`);
    return ['\nTools ("leadline call TOOL --help" gives the arguments of one):', ...lines].join('\n  ');
  }
  const schema = inputSchemaOf(tool);
  const lines = Object.keys(schema.properties).map((argument) => signatureOf(argument, schema));
  return [`\n${tool.name}: ${tool.description}`, ...lines].join('\n  ');
}

/** Prints and exits by itself for `--help`, `--version` and mistakes. */
export function readCommandLine(): CommandLine {
  let chosen: CommandLine = { mode: 'serve' };
  const program = new Command('leadline')
    .description('Lead generation and web scraping over MCP. With no command, serves http://localhost:4321/mcp.')
    .version(VERSION)
    .addHelpText(
      'after',
      '\nSettings are environment variables, such as APIFY_TOKEN, PORT and LEADLINE_MAX_DAY_USD.\nThe repository lists them in docs/configuration.md.',
    );
  program
    .command('stdio')
    .description('serve MCP on standard input and output')
    .argument('[options...]', 'as on the MCP URL, such as wait=30 tools=find_leads')
    .action((options: string[]) => {
      chosen = { mode: 'stdio', options };
    });
  program
    .command('call')
    .description('run one tool to its end, and print the reply with every row as JSON')
    .argument('<tool>', 'such as find_leads')
    .argument('[json]', `its arguments, such as '{"searchQueries":["dentists in Austin"]}', or - for standard input`)
    .option('--out <file>', 'write the rows to a .csv, .xlsx or .json file instead')
    .addOption(new Option('--preset <name>', "give that file a product's own columns").choices(PRESETS))
    .addHelpText('after', ({ command }) => toolHelp(command.args[0]))
    .action((tool: string, json: string | undefined, { out, preset }: Pick<CallCommand, 'out' | 'preset'>) => {
      if (preset && !out) program.error('error: --preset needs --out');
      chosen = { mode: 'call', tool, json, out, preset };
    });
  program.parse();
  return chosen;
}
