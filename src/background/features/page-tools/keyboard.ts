import { HostError } from '../../../core/errors.ts';
import { type Key, parseKey } from '../../../core/page/keys.ts';
import { ignoreLeaving } from '../tabs/evaluate.ts';
import type { Turn } from './drives.ts';
import type { Found } from './find.ts';
import type { Frame } from './frames.ts';
import { sendInput } from './send-input.ts';

/** On a Mac these shortcuts belong to the menus, which the debugger's keys do not reach. */
const commands: Record<string, string[]> = { a: ['selectAll'], z: ['undo'] };

async function sendKey(
  turn: Turn,
  { key, code, keyCode, text, altKey, ctrlKey, metaKey, shiftKey }: Key,
): Promise<boolean> {
  const modifiers = Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);
  const common = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const down = {
    ...common,
    type: text ? 'keyDown' : 'rawKeyDown',
    text,
    commands: (ctrlKey || metaKey) && !shiftKey ? commands[key] : undefined,
  };
  if (!(await sendInput(turn, 'Input.dispatchKeyEvent', down))) return false;
  await sendInput(turn, 'Input.dispatchKeyEvent', { ...common, type: 'keyUp' });
  return true;
}

export async function press(turn: Turn, frame: Frame, key: Key): Promise<void> {
  if (!(await sendKey(turn, key))) await frame.call('fakeKey', key);
}

/** All at once, as an editor may move the caret in between. */
export async function typeInEditor(turn: Turn, { frame, ref }: Found, text: string): Promise<void> {
  if (!text) await press(turn, frame, parseKey('Delete'));
  else if (!(await sendInput(turn, 'Input.insertText', { text }))) await frame.call('fakeTyping', ref, text);
}

export const selectAll = (turn: Turn, frame: Frame): Promise<void> =>
  press(turn, frame, parseKey(navigator.userAgent.includes('Mac') ? 'Meta+a' : 'Control+a'));

/** Replaces the text of a field that has the focus and is all selected. */
export async function type(turn: Turn, { frame, ref }: Found, text: string): Promise<void> {
  // The last character comes as a key, as searches and suggestions often wait for one.
  const last = /[a-z\d]$/i.exec(text)?.[0] ?? (text ? '' : 'Delete');
  const start = last.length === 1 ? text.slice(0, -1) : text;
  const isTyped = start ? await sendInput(turn, 'Input.insertText', { text: start }) : turn.drive.send !== undefined;
  if (!isTyped) await frame.call('fakeTyping', ref, text);
  else if (last) {
    await press(turn, frame, parseKey(last));
    // A page that swallows keys would be left with a part of the text.
    if (await frame.call('wasKeySwallowed', ref).catch(ignoreLeaving))
      await frame.call('fakeTyping', ref, text.slice(start.length));
  }
  // The last key may have sent the form.
  await frame.call('commit', ref).catch(ignoreLeaving);
}

/** Keys go to whichever frame has the focus, so its site must be approved. */
export async function findFocusedFrame(turn: Turn, asks = true): Promise<Frame> {
  let frame = await turn.readFrames();
  while (frame) {
    const slot = frame.slots.find(({ hasFocus }) => hasFocus);
    if (!slot) return frame;
    if (!slot.frame && slot.url && asks)
      return turn.access.require(slot.url, { topUrl: frame.url }).then(() => findFocusedFrame(turn, false));
    frame = slot.frame;
  }
  throw new HostError('page_error', 'The focus is not in a page that can be used.');
}
