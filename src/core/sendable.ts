import { HostError } from './errors.ts';
import { formatBytes, limits } from './limits.ts';

const bytesPerSlot = 8;
const leafTypes = new Set(['Blob', 'File', 'Date', 'RegExp', 'DOMException', 'Number', 'Boolean', 'BigInt']);

/**
 * Refuses a value that is too large or cannot leave its process. Some that can be cloned, such as a
 * WebAssembly module, would otherwise vanish on the way and leave the caller waiting.
 */
export function assertSendable(value: unknown, subject: string): void {
  const seen = new Set<object>();
  const pending = [value];
  let bytes = 0;

  const count = (added: number): void => {
    bytes += added;
    if (bytes <= limits.valueBytes) return;
    const limit = formatBytes(limits.valueBytes);
    throw new HostError('limit_exceeded', `${subject} cannot be larger than ${limit}. Put large data in a Blob.`);
  };
  const visit = (child: unknown): void => {
    if (typeof child === 'string') count(child.length || 1);
    else {
      count(bytesPerSlot);
      if (typeof child === 'object' || typeof child === 'function') pending.push(child);
    }
  };

  if (typeof value === 'string') count(value.length);
  while (pending.length > 0) {
    const item = pending.pop();
    if (Object(item) !== item || seen.has(item as object)) continue;
    seen.add(item as object);
    const type = Object.prototype.toString.call(item).slice('[object '.length, -1);

    if (ArrayBuffer.isView(item)) pending.push(item.buffer);
    else if (type === 'ArrayBuffer') count((item as ArrayBuffer).byteLength);
    else if (type === 'String') visit(String(item));
    else if (type === 'Error') visit((item as Error).message);
    else if (type === 'Array' || type === 'Set') (item as unknown[]).forEach(visit);
    else if (type === 'Map' || type === 'Object') {
      for (const [key, child] of type === 'Map' ? (item as Map<unknown, unknown>) : Object.entries(item as object)) {
        visit(key);
        visit(child);
      }
    } else if (!leafTypes.has(type)) {
      throw new HostError('unsendable', `${subject} cannot be sent: a value of type ${type} cannot be copied.`);
    }
  }
}
