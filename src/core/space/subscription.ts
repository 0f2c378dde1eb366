import type { Subscription } from '../api/client-page-apis.ts';
import { HostError } from '../errors.ts';
import { toWebAddress } from '../origin.ts';
import { toSlug } from '../skill/slug.ts';
import { personalSpace } from '../skill/space.ts';
import { indexPath } from './discovery-index.ts';

/** What the user typed for a team space. `urls` are where its index may be, the likeliest first. */
export function readSubscription(typed: Subscription): { name: string; urls: URL[]; header?: [string, string] } {
  const name = toSlug(typed.name.trim());
  if (!/[a-z\d]/i.test(typed.name) || name === personalSpace) {
    throw new HostError(
      'validation',
      `A space needs a name with Latin letters or digits, other than "${personalSpace}".`,
    );
  }
  const address = toWebAddress(typed.url);
  return { name, urls: indexUrls(toRawAddress(address)), header: readHeader(typed.header.trim()) };
}

/** A page of GitHub or GitLab stands for the files that it shows. */
function toRawAddress(address: URL): URL {
  const [, repository, rest = 'HEAD'] =
    /^\/([^/]+\/[^/]+?)(?:\.git)?(?:\/(?:blob|tree|raw)\/(.+))?\/?$/.exec(address.pathname) ?? [];
  if (address.host === 'github.com' && repository)
    return new URL(`https://raw.githubusercontent.com/${repository}/${rest}`);
  return new URL(address.href.replace(/\/-\/(blob|tree)\//, '/-/raw/'));
}

function indexUrls(address: URL): URL[] {
  if (/\.json$/i.test(address.pathname)) return [address];
  const folder = new URL(address.pathname.replace(/\/?$/, '/'), address.origin);
  return [new URL(indexPath, folder), new URL('index.json', folder), address];
}

function readHeader(typed: string): [string, string] | undefined {
  if (typed === '') return undefined;
  if (/[^ -~]/.test(typed))
    throw new HostError('validation', 'The header must be one line of plain ASCII, such as "Authorization: Bearer …".');
  const [, name, value] = /^([\w-]+): *(.+)$/.exec(typed) ?? [];
  return name && value ? [name, value] : ['Authorization', typed.includes(' ') ? typed : `Bearer ${typed}`];
}
