import { randomUUID } from 'node:crypto';
import { readSync, writeFileSync } from 'node:fs';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';

const BATCH_CHARACTERS = 64 * 1024;

/** Lines kept on disk, so that an export can learn its columns and sort its rows without holding them. */
export class Spool {
  private readonly ends: number[] = [];
  private unwritten = '';

  private constructor(private readonly file: FileHandle) {}

  /** The file loses its name before anything is written, so a process that is killed leaves no leads behind. */
  static async using<T>(use: (spool: Spool) => Promise<T>): Promise<T> {
    const path = join(tmpdir(), `leadline-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600);
    try {
      await unlink(path);
      return await use(new Spool(file));
    } finally {
      await file.close();
    }
  }

  get bytes(): number {
    return this.ends.at(-1) ?? 0;
  }

  get length(): number {
    return this.ends.length;
  }

  append(line: string): void {
    this.ends.push(this.bytes + Buffer.byteLength(line));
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
