const SHEET = /^(?:https?:\/\/)?docs\.google\.com\/spreadsheets\/(?:u\/\d+\/)?d\/(e\/)?([\w-]+)(\/gviz\/)?/i;
const DRIVE_FILE = /^(?:https?:\/\/)?drive\.google\.com\/file\/(?:u\/\d+\/)?d\/([\w-]+)/i;
const DROPBOX_PREVIEW = /^(https:\/\/(?:www\.)?dropbox\.com\/.*[?&]dl=)0/i;

/** Where a shared or published Google Sheet can be downloaded: the tab that the link names, or else the workbook. */
export function googleSheetExport(link: string): string | undefined {
  const [, published, id, isQuery] = SHEET.exec(link.trim()) ?? [];
  if (!id) return undefined;
  if (isQuery) return link;
  const tab = /[#?&]gid=(\d+)/.exec(link)?.[1];
  const format = tab ? `csv&gid=${tab}` : 'xlsx';
  const path = published ? `e/${id}/pub?output=${format}` : `${id}/export?format=${format}`;
  return `https://docs.google.com/spreadsheets/d/${path}`;
}

/** The file behind a Google Drive or Dropbox link, which by itself opens a preview page. */
export function sharedFileUrl(link: string): string {
  const id = DRIVE_FILE.exec(link.trim())?.[1];
  return id
    ? `https://drive.google.com/uc?export=download&id=${id}`
    : link.trim().replace(DROPBOX_PREVIEW, (_, start: string) => `${start}1`);
}
