/** Shows in the page who is driving it, with a button to stop them. */

let host: HTMLElement | undefined;

const looks = {
  host: 'all: initial; position: fixed; inset: auto 12px 12px auto; z-index: 2147483647',
  bar: 'display: flex; gap: 12px; align-items: center; max-width: 40vw; padding: 6px 6px 6px 14px; border: 1px solid #fff; border-radius: 20px; background: #0f766e; color: #fff; font: 13px system-ui, sans-serif',
  button:
    'flex: none; padding: 4px 12px; border: 0; border-radius: 14px; background: #fff; color: #134e4a; font: inherit; font-weight: 600; cursor: pointer',
};

export const isBanner = (node: Node): boolean => node === host;

export function moveBanner(): void {
  if (host) host.style.inset = host.style.top === 'auto' ? '12px 12px auto auto' : 'auto 12px 12px auto';
}

function create(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElementNS('http://www.w3.org/1999/xhtml', tag);
  element.style.cssText = style;
  element.append(...children);
  return element;
}

export function showBanner(name: string, signal: AbortSignal): Promise<void> {
  const stop = create('button', looks.button, chrome.i18n.getMessage('stop'));
  const banner = create('div', looks.host);
  banner
    .attachShadow({ mode: 'closed' })
    .append(create('div', looks.bar, chrome.i18n.getMessage('driveBy', name), stop));
  host?.remove();
  host = document.documentElement.appendChild(banner);
  signal.addEventListener('abort', () => banner.remove());
  return new Promise((resolve) => stop.addEventListener('click', () => resolve()));
}
