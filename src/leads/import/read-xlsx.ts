import { posix } from 'node:path';
import { unreadable } from './limits.js';
import type { Tab } from './tab.js';
import { XlsxArchive } from './xlsx-archive.js';
import { CellText, idIn, readSheetRows, SharedStrings, type Workbook } from './xlsx-cells.js';
import { builtInFormat, numberWriter } from './xlsx-numbers.js';

interface Relation {
  id: string;
  type: string;
  target: string;
  /** The target as a part of the archive. */
  path: string;
}

/** A workbook's sheets, in the order of their tabs. A sheet is unpacked only when it is read. */
export async function readXlsx(bytes: Buffer): Promise<Tab[]> {
  const archive = await XlsxArchive.open(bytes);
  const main = pathOf(await relationsOf(archive, ''), 'officeDocument');
  if (!main?.endsWith('workbook.xml') || !archive.has(main)) {
    throw unreadable('The file is an archive or document, not an XLSX workbook. Save the sheet as XLSX or CSV.');
  }
  const relations = await relationsOf(archive, main);
  const tabs: Record<string, string>[] = [];
  let from1904 = false;
  await archive.visit(main, {
    open(tag, attributes) {
      if (tag === 'sheet') tabs.push(attributes);
      if (tag === 'workbookPr') from1904 ||= attributes.date1904 === '1' || attributes.date1904 === 'true';
    },
  });
  const workbook: Workbook = {
    strings: await readStrings(archive, pathOf(relations, 'sharedStrings')),
    writeNumber: await readStyles(archive, pathOf(relations, 'styles'), from1904),
  };
  return tabs.map((tab) => ({
    name: tab.name,
    hidden: tab.state === 'hidden' || tab.state === 'veryHidden',
    async read() {
      const path = relations.find((relation) => relation.id === idIn(tab))?.path;
      const targets = new Map((path ? await relationsOf(archive, path) : []).map((link) => [link.id, link.target]));
      return readSheetRows(archive, path, workbook, targets);
    },
  }));
}

function pathOf(relations: Relation[], type: string): string | undefined {
  return relations.find((relation) => relation.type.endsWith(`/${type}`))?.path;
}

async function relationsOf(archive: XlsxArchive, part: string): Promise<Relation[]> {
  const folder = posix.dirname(part);
  const relations: Relation[] = [];
  await archive.visit(posix.join(folder, '_rels', `${posix.basename(part)}.rels`), {
    open(tag, { Id: id = '', Type: type = '', Target: target = '' }) {
      if (tag === 'Relationship')
        relations.push({ id, type, target, path: posix.resolve('/', folder, target).slice(1) });
    },
  });
  return relations;
}

async function readStrings(archive: XlsxArchive, path: string | undefined): Promise<SharedStrings> {
  const strings = new SharedStrings();
  const text = new CellText();
  await archive.visit(path, {
    open: (tag) => text.open(tag),
    text: (piece) => text.add(piece),
    close(tag) {
      text.close(tag);
      if (tag === 'si') strings.add(text.take());
    },
  });
  return strings;
}

async function readStyles(
  archive: XlsxArchive,
  path: string | undefined,
  from1904: boolean,
): Promise<Workbook['writeNumber']> {
  const codes = new Map<number, string>();
  const formatIds: number[] = [];
  let section = '';
  await archive.visit(path, {
    open(tag, { numFmtId = '0', formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts') codes.set(Number(numFmtId), formatCode);
      if (tag === 'xf' && section === 'cellXfs') formatIds.push(Number(numFmtId));
    },
  });
  const writers = new Map<number, (value: number) => string>();
  return (value, style) => {
    const id = formatIds[style] ?? 0;
    const write = writers.get(id) ?? numberWriter(codes.get(id) ?? builtInFormat(id), from1904);
    writers.set(id, write);
    return write(value);
  };
}
