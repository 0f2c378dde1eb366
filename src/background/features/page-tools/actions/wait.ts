import { HostError } from '../../../../core/errors.ts';
import { excerpt } from '../../../../core/lines.ts';
import { locatorOf } from '../../../../core/page/step.ts';
import { delay } from '../../../platform/abortable.ts';
import { keepTrying, look } from '../find.ts';
import { readLines } from '../read.ts';
import { type Done, fail, type StepContext, textOf } from '../step-context.ts';

const longestPauseMs = 60_000;

/** Links and fields cut a sentence into lines. */
const squeezed = (text: string): string => text.replace(/\s/g, '').toLowerCase();

export async function wait({ turn, step, timeoutMs }: StepContext): Promise<Done> {
  const locator = locatorOf(step);
  const { value } = step;
  if (!locator && typeof value === 'number')
    return delay(Math.min(value, longestPauseMs), turn.signal).then(() => ({}));
  const isToGo = value === false;
  const text = typeof value === 'boolean' ? '' : textOf(step);
  if (!locator && !text) fail('Give a ref or target to wait for, or a text as its value.');
  const late = (what: string): HostError => new HostError('timeout', `After ${timeoutMs} ms, ${what}.`);

  return keepTrying<Done>(turn, timeoutMs, async (asks) => {
    const { matches = [], top } = locator
      ? await look(turn, locator, false, asks && !isToGo)
      : { top: await turn.readFrames(asks) };
    const found = matches[(locator?.nth ?? 1) - 1];
    const done = async (): Promise<Done> =>
      locator?.ref && found ? { facts: await found.frame.call('describe', found.ref) } : {};
    if (isToGo) return found ? late('it is still there') : {};
    if (locator && !found) return late('it is not visible');
    if (!text) return done();
    const frame = found?.frame ?? top;
    const lines = frame ? await readLines(turn, frame, { ref: found?.ref }) : [];
    const shown = squeezed(lines.map(({ name = '', value: said = '' }) => name + said).join(''));
    return shown.includes(squeezed(text)) ? done() : late(`the text "${excerpt(text)}" is not there`);
  });
}
