import { HostError } from '../../../../core/errors.ts';
import { excerpt } from '../../../../core/lines.ts';
import { ignoreLeaving } from '../../tabs/evaluate.ts';
import { type Found, keepTrying, look } from '../find.ts';
import {
  clickOn,
  type Done,
  type Element,
  fail,
  findElement,
  findTypingField,
  listOf,
  type StepContext,
  typeInto,
} from '../step-context.ts';

const mostScrolls = 60;

export async function select(context: StepContext): Promise<Done> {
  // Sites cover the browser's list with one that they draw.
  const element = await findElement(context, 'visible');
  await choose(context, element);
  return { facts: element.facts };
}

export async function choose(context: StepContext, element: Element): Promise<void> {
  const { turn, step, timeoutMs, settled } = context;
  const labels = listOf(step);
  if (element.facts.kind !== 'select') return chooseDrawn(context, element, labels);
  // Its options may still be on their way.
  await settled(() =>
    keepTrying(turn, timeoutMs, async () => {
      const { problem } = await element.frame.call('select', element.ref, labels);
      return problem && new HostError('not_found', problem);
    }),
  );
}

/** Opens a list that the page draws itself, and clicks each option. One that is not in view is typed into its search, or scrolled to. */
async function chooseDrawn(context: StepContext, element: Element, labels: string[]): Promise<void> {
  const { turn, timeoutMs, settled } = context;
  const { frame, ref, facts } = element;
  const lookFor = (role: string, name: string): ReturnType<typeof look> => look(turn, { role, name }, false, false);
  // The same words may stand anywhere in the page, so only what the opening brings counts.
  const before = new Set<string>();
  for (const name of labels)
    for (const role of facts.isOpenList ? ['text'] : ['text', 'option'])
      for (const match of (await lookFor(role, name)).matches) before.add(match.ref);

  async function findOption(name: string): Promise<Found | undefined> {
    for (const role of ['option', 'text']) {
      const fresh = (await lookFor(role, name)).matches.filter(
        (match) => !before.has(match.ref) || (role === 'option' && facts.isOpenList),
      );
      if (fresh.length > 1) fail(`${fresh.length} options are called "${excerpt(name)}". Click one by its ref.`);
      if (fresh[0]) return fresh[0];
    }
    return undefined;
  }

  async function search(name: string): Promise<Found> {
    const field = await findTypingField(turn, frame);
    if (field) await typeInto(context, field, name);
    for (
      let scrolls = 0, hasMoved = !field;
      hasMoved && scrolls < mostScrolls && !(await findOption(name));
      scrolls++
    ) {
      await settled(async () => {
        hasMoved = await frame.call('scrollList', ref, scrolls === 0);
      });
    }
    const missing = new HostError('not_found', `It shows no option "${excerpt(name)}". Its list has been left open.`);
    return keepTrying(turn, timeoutMs, async () => (await findOption(name)) ?? missing);
  }

  for (const [index, name] of labels.entries()) {
    // Some lists stay open after a choice.
    let option = index > 0 || facts.isOpenList ? await findOption(name) : undefined;
    const isOpen = index > 0 && !option ? (await frame.call('describe', ref)).isOpenList : facts.isOpenList;
    if (!option && !isOpen) await clickOn(context, element);
    option ??= (await findOption(name)) ?? (await search(name));
    await clickOn(context, { ...option, locator: { ref: option.ref } });
  }
  // It would cover the next field. Escape might close a dialog too.
  await settled(() => frame.call('leaveIfOpen', ref).catch(ignoreLeaving));
}
