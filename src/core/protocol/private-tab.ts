/**
 * Only a content script can tell at once whether its tab is private. Where it is, ours cancels this event for the relay.
 * The name is known to our own worlds and to no page.
 */
export function privateTabEventName(runtime: object): string {
  return `private ${(runtime as { dynamicId: string }).dynamicId}`;
}
