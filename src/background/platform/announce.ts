import { changesChannel, type Topic } from '../../core/pages.ts';

const channel = new BroadcastChannel(changesChannel);

/** Tells the extension's open pages to read something again. */
export function announce(topic: Topic): void {
  channel.postMessage(topic);
}
