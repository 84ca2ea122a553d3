import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { ENTRY, isolatedEnv, temporaryFolder } from '../support/process.js';

const csv = (rows) =>
  `Name,Remark\n${Array.from({ length: rows }, (_, row) => `Firm ${row},${'x'.repeat(500)}`).join('\n')}`;

it.skipIf(process.platform === 'win32')('gets the space back when an import fills the disk', () => {
  const folder = temporaryFolder();
  // No file may pass 4 MB, which SQLite meets as it would a full disk.
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 4096; "$@"; true', 'bash', process.execPath, ENTRY, 'call'];
  const call = (tool, args) => {
    const options = { env: isolatedEnv(folder, {}), input: JSON.stringify(args), stdio: 'pipe' };
    return JSON.parse(execFileSync('bash', [...limited, tool, '-'], options));
  };
  expect(call('import_leads', { project: 'first', text: csv(3000) }).added).toBe(3000);
  expect(call('import_leads', { project: 'large', text: csv(12_000) }).error.code).toBe('store_unavailable');
  expect(call('delete_leads', { project: 'first', confirm: true }).status).toBe('done');
  expect(call('import_leads', { project: 'next', text: csv(4500) }).added).toBe(4500);
});
