import { readSync, writeFileSync } from 'node:fs';
import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';

const BATCH_CHARACTERS = 64 * 1024;

/** Runs `use` with a path for a temporary file, and then removes the file. */
export async function withTemporaryFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'leadline-'));
  try {
    return await use(join(folder, 'file'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Lines kept on disk, so that an export can learn its columns and sort its rows without holding them. */
export class Spool {
  private readonly ends: number[] = [];
  private unwritten = '';

  private constructor(private readonly file: FileHandle) {}

  static using<T>(use: (spool: Spool) => Promise<T>): Promise<T> {
    return withTemporaryFile(async (path) => {
      const file = await open(path, 'w+');
      return use(new Spool(file)).finally(() => file.close());
    });
  }

  get length(): number {
    return this.ends.length;
  }

  append(line: string): void {
    this.ends.push((this.ends.at(-1) ?? 0) + Buffer.byteLength(line));
    this.unwritten += line;
    if (this.unwritten.length >= BATCH_CHARACTERS) this.flush();
  }

  /** The lines at these positions, in small batches. */
  async *read(positions: Iterable<number>): AsyncIterable<string[]> {
    this.flush();
    let batch: string[] = [];
    let characters = 0;
    for (const position of positions) {
      const start = this.ends[position - 1] ?? 0;
      const bytes = Buffer.allocUnsafe((this.ends[position] ?? start) - start);
      // The file is fresh in the page cache, so a trip to the thread pool would cost more than the read.
      readSync(this.file.fd, bytes, { position: start });
      batch.push(bytes.toString());
      characters += bytes.length;
      if (characters < BATCH_CHARACTERS) continue;
      yield batch;
      await setImmediate();
      batch = [];
      characters = 0;
    }
    if (batch.length) yield batch;
  }

  private flush(): void {
    writeFileSync(this.file.fd, this.unwritten);
    this.unwritten = '';
  }
}
