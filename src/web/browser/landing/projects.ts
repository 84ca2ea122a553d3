import type { Row } from '../../../base/reply.js';
import { button, failure, h, icon, labelled, refill, suggestions } from '../dom.js';
import { openDialog, projectInput, submitButton } from '../page/dialog.js';
import { fileChooser, type ImportReport, reviewAndImport } from '../page/import.js';
import { visitProject } from '../page/remembered.js';
import { host, projectUrl } from '../page/server.js';
import { plainError } from '../plain-words.js';
import { ask } from '../view/host.js';
import { counted } from '../words.js';

const NONE_YET =
  'None yet. A project is a list that you keep working on. Name one when you search, or drop a CSV or Excel file on this page.';

/** The projects, and the ways to start one. Their names are also suggested in `nameBox`. */
export function projectsCard(nameBox: HTMLInputElement): { element: HTMLElement; refresh(): Promise<void> } {
  const body = h('div');
  const actions = [
    button({ 'data-key': 'new project' }, startProject, icon('add'), 'New project'),
    fileChooser(importFiles),
  ];
  async function refresh(): Promise<void> {
    try {
      const { items = [], total = 0 } = await ask(host, 'get_project', {});
      refill(
        body,
        items.length ? h('ul', { class: 'projects' }, items.map(entry)) : h('p', { class: 'caption' }, NONE_YET),
        total > items.length && h('p', { class: 'sub' }, `And ${counted(total - items.length, 'more project')}.`),
        suggestions(
          nameBox,
          items.map(({ name }) => String(name)),
        ),
      );
    } catch (error) {
      refill(body, failure(`The projects could not be listed. ${plainError(error)}`, refresh));
    }
  }
  const top = h('div', { class: 'top' }, h('h2', {}, 'Your projects'), h('div', { class: 'controls' }, actions));
  return { element: h('section', { class: 'card stack' }, top, body), refresh };
}

function entry({ name, leads, searches }: Row): HTMLElement {
  const facts = [
    counted(Number(leads), 'lead'),
    searches && counted(Number(searches), 'saved search', 'saved searches'),
  ];
  return h(
    'li',
    {},
    h(
      'a',
      { href: projectUrl(String(name)), 'data-own': true, 'data-key': `project ${name}` },
      h('b', {}, String(name)),
      h('span', { class: 'sub' }, facts.filter(Boolean).join(' · ')),
    ),
  );
}

function startProject(): Promise<void> {
  const name = projectInput();
  const accept = async (): Promise<boolean> => {
    visitProject(name.value.trim());
    return true;
  };
  return openDialog({
    title: 'New project',
    content: labelled('Project name', name),
    submit: submitButton('Start'),
    accept,
  });
}

async function importFiles(files: File[]): Promise<void> {
  const name = projectInput(files[0]?.name.replace(/\.\w+$/, '').slice(0, 100));
  const imports: ImportReport[] = [];
  for (const file of files) {
    const report = await reviewAndImport(file, imports.length ? name.value.trim() : name);
    if (report) imports.push(report);
  }
  if (imports.length) visitProject(name.value.trim(), { imports });
}
