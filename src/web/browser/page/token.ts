/** The Standby gateway takes the token off each request, so only the browser knows it. It is never put in the page. */
export const token = new URLSearchParams(location.search).get('token')?.trim();

function withToken(href: string, given = token): URL {
  const url = new URL(href, location.href);
  if (given) url.searchParams.set('token', given);
  return url;
}

export function visit(href: string): void {
  location.assign(withToken(href));
}

/** Links to this server's own pages hold no token. It is added only as one is followed. */
export function carryTokenBetweenPages(): void {
  const follow = (event: MouseEvent): void => {
    const link = event.target instanceof Element && event.target.closest<HTMLAnchorElement>('a[data-own]');
    if (!token || !link || event.button > 1) return;
    event.preventDefault();
    if (event.button === 1 || event.ctrlKey || event.metaKey) window.open(withToken(link.href), '_blank', 'noreferrer');
    else visit(link.href);
  };
  addEventListener('click', follow);
  addEventListener('auxclick', follow);
}

/** Opens the same page again with the token that is typed into the form. */
export function signInWith(form: HTMLFormElement): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    location.replace(withToken(location.href, form.querySelector('input')?.value.trim()));
  };
}
