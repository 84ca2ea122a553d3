const CONFIRMATION_MS = 2000;

export async function copy(button: HTMLElement): Promise<void> {
  const code = button.parentElement?.querySelector('code');
  if (!code) return;
  try {
    await navigator.clipboard.writeText(code.textContent ?? '');
    button.textContent = 'Copied';
  } catch {
    // A page served over plain HTTP to another machine has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => button.replaceChildren('Copy'), CONFIRMATION_MS);
}
