import { HostError } from './errors.ts';
import { formatBytes, limits } from './limits.ts';

const bytesPerSlot = 8;
const leafTypes = new Set(['Blob', 'File', 'Date', 'RegExp', 'DOMException', 'Number', 'Boolean', 'BigInt']);

/**
 * Refuses a value that is too large or cannot leave its process. Some that can be cloned, such as a
 * WebAssembly module or a very deep object, would otherwise vanish on the way and leave the caller waiting.
 */
export function assertSendable(root: unknown, subject: string, advice = 'Put large data in a Blob.'): void {
  const seen = new Set<unknown>();
  let bytes = 0;

  function count(added: number): void {
    bytes += added;
    if (bytes <= limits.valueBytes) return;
    const limit = formatBytes(limits.valueBytes);
    throw new HostError('limit_exceeded', `${subject} cannot be larger than ${limit}. ${advice}`);
  }

  function visit(value: unknown, depth: number): void {
    count(typeof value === 'string' ? value.length || 1 : bytesPerSlot);
    if (Object(value) !== value || seen.has(value)) return;
    seen.add(value);
    const type = typeNameOf(value);
    if (type === 'ArrayBuffer') count((value as ArrayBuffer).byteLength);
    else if (!leafTypes.has(type)) {
      const children = childrenOf(value as object, type);
      if (!children)
        throw new HostError('unsendable', `${subject} cannot be sent: a value of type ${type} cannot be copied.`);
      if (depth >= limits.valueDepth) {
        throw new HostError(
          'unsendable',
          `${subject} cannot be sent: values cannot be nested more than ${limits.valueDepth} deep.`,
        );
      }
      for (const child of children) visit(child, depth + 1);
    }
  }

  visit(root, 0);
}

/** Stored values are JSON, so a Blob is of no help to them. */
export function assertValuesSendable(write: unknown): void {
  assertSendable(write, 'The values of one write', 'Store less, or keep large data in a file with CAT.agent.opfs.');
}

export function typeNameOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

function childrenOf(value: object, type: string): Iterable<unknown> | undefined {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  switch (type) {
    case 'Array':
      // Unlike iteration, this is quick on a sparse array of huge length.
      return Object.values(value);
    case 'Object':
      return [...Object.keys(value), ...Object.values(value)];
    case 'Map':
      return [...(value as Map<unknown, unknown>)].flat();
    case 'Set':
      return value as Set<unknown>;
    case 'Error':
      return [(value as Error).message, (value as Error).cause];
    case 'String':
      return [String(value)];
    default:
      return undefined;
  }
}
