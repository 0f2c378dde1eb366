import { anyRole, click, fill, icon, lookFor, type Policy, repeat, saying, submit } from './policy.ts';
import type { Move, Page } from './product.ts';
import { labelOf, type Node, need, type View, within, wordsOf } from './view.ts';

/** The tasks of MiniWoB++ that can be done from text: one of each family, and none about shapes, colours or timing. */

const months = 'January February March April May June July August September October November December'.split(' ');
const boxes = (view: View): Node[] => view.all(/^(textbox|spinbutton)$/);
const box = (view: View, index = 0): Node => need(boxes(view).at(index), 'a field');
const answer = (view: View, page: Page, text: string | undefined): Promise<void> =>
  page.act(fill(box(view, -1), text), submit(view));
const listed = (text = ''): string[] => (text === 'nothing' ? [] : text.split(', '));
const lastOr = (found: Node | undefined, otherwise: () => Node): { moves: Move[]; isLast: boolean } => ({
  moves: [click(found ?? otherwise())],
  isLast: found !== undefined,
});

async function pickDate(page: Page, field: Node, date = ''): Promise<void> {
  const [month = 0, day, year = 0] = date.split('/').map(Number);
  await page.act(click(field));
  await repeat(await page.read(), page, (view) => {
    const [name = '', shownYear] = view.match(new RegExp(`(${months.join('|')})\\s(\\d{4})`));
    const distance = (year - Number(shownYear)) * 12 + month - 1 - months.indexOf(name);
    return lastOr(distance === 0 ? view.one('link', String(day)) : undefined, () =>
      view.one(anyRole, distance < 0 ? 'Prev' : 'Next'),
    );
  });
}

async function pickSuggestion(page: Page, field: Node, typed: string, fits: (label: string) => boolean): Promise<void> {
  await page.act(fill(field, typed));
  await page.act(click(await lookFor(page, (view) => view.all('listitem').find((item) => fits(wordsOf(item))))));
}

const findLink: Policy = (first, page) => {
  const [word = ''] = first.match(/link "(.*?)"/);
  return repeat(first, page, (view, round) => lastOr(saying(view, word), () => view.one('tab', undefined, round)));
};

export const miniwob: Record<string, Policy> = {
  async 'book-flight'(view, page): Promise<void> {
    const [order, from = '', to = '', date] = view.match(
      /Book the (\w+) one-way flight from: (.*?) to: (.*?) on (\S+)\./,
    );
    for (const [index, place] of [from, to].entries())
      await pickSuggestion(page, box(view, index), place, (label) => label.includes(place));
    await pickDate(page, box(view, 2), date);
    await page.act(click(view.one('button', 'Search')));
    const results = await page.read();
    const costs = Array.from(
      results.words.matchAll(order === 'shortest' ? /(\d+)h (\d+)m/g : /for \$()(\d+)/g),
      ([, hours, rest]) => Number(hours) * 60 + Number(rest),
    );
    await page.act(click(results.one('button', /^Book flight/, costs.indexOf(Math.min(...costs)))));
  },
  async 'choose-date'(view, page): Promise<void> {
    await pickDate(page, box(view), view.match(/Select (\S+)/)[0]);
    await page.act(submit(view));
  },
  'choose-list': (view, page) =>
    page.act({ action: 'select', on: view.one('combobox'), value: view.match(/Select (.*?) from/)[0] }, submit(view)),
  'click-button': (view, page) => page.act(click(view.one('button', view.match(/"(.*?)"/)[0]))),
  'click-button-sequence': (view, page) => page.act(click(view.one('button', 'ONE')), click(view.one('button', 'TWO'))),
  'click-checkboxes': (view, page) =>
    page.act(
      ...listed(view.match(/Select (.*?) and click/)[0]).map(
        (name): Move => ({ action: 'check', on: view.one('checkbox', name) }),
      ),
      submit(view),
    ),
  'click-collapsible': (view, page) => page.act(click(view.one('tab')), submit(view)),
  'click-collapsible-2': findLink,
  'click-dialog-2': (view, page) =>
    page.act(click(view.one('button', view.match(/labeled "(.*?)"/)[0]?.replace(/^x$/, 'Close')))),
  'click-link': findLink,
  async 'click-menu'(first, page): Promise<void> {
    const path = first.match(/Select (\S+)/)[0]?.split('>') ?? [];
    for (const [depth, name] of path.entries()) {
      const on =
        depth === 0 ? first.one('menuitem', name) : await lookFor(page, (view) => view.all('menuitem', name).at(-1));
      await page.act({ action: depth === path.length - 1 ? 'click' : 'hover', on });
    }
  },
  'click-option': (view, page) => page.act(click(view.one('radio', view.match(/Select (\S+)/)[0])), submit(view)),
  'click-scroll-list': (view, page) =>
    page.act(
      { action: 'select', on: view.one('listbox'), value: listed(view.match(/Select (.*?) from/)[0]) },
      submit(view),
    ),
  'click-tab-2': findLink,
  // A snapshot shows no space at the end of a value.
  'copy-paste': (view, page) => {
    const [empty, full] = boxes(view).toSorted((a, b) => a.text.length - b.text.length);
    return page.act(fill(need(empty, 'a field'), `${full?.text.trim()} `), submit(view));
  },
  'drag-items'(view, page): Promise<void> {
    const [name, way = ''] = view.match(/Drag (\S+) (.*?)\./);
    const items = view.all('listitem');
    const from = items.findIndex((item) => wordsOf(item) === name);
    const to = /top/.test(way)
      ? 0
      : /bottom/.test(way)
        ? items.length - 1
        : /up/.test(way)
          ? from - 1
          : /down/.test(way)
            ? from + 1
            : Number(/\d/.exec(way)) - 1;
    return page.act({ action: 'drag', on: items[from], to: items[to] });
  },
  async 'email-inbox'(view, page): Promise<void> {
    const [sender = '', task = ''] = view.match(/email by (\S+) and (.*?\."?)(?: |$)(?=Primary)/);
    const row = need(need(saying(view, sender), sender).parent, 'its row');
    const mark = /trash|star/.exec(task)?.[0];
    if (mark) return page.act(click(icon(within(row), mark)));
    const [, text, receiver] = /text "(.*)"|email to (\w+)/.exec(task) ?? [];
    await page.act(click(row));
    await page.act(click((await page.read()).one(anyRole, text ? 'Reply' : 'Forward')));
    const form = await page.read();
    await page.act(fill(box(form), text ?? receiver), click(icon(form.nodes, 'send')));
  },
  'enter-date': (view, page) =>
    answer(view, page, view.match(/Enter (\S+)/)[0]?.replace(/(..)\/(..)\/(.*)/, '$3-$1-$2')),
  'enter-password': (view, page) =>
    page.act(...boxes(view).map((field) => fill(field, view.match(/"(.*?)"/)[0])), submit(view)),
  'enter-text': (view, page) => answer(view, page, view.match(/"(.*?)"/)[0]),
  'enter-time'(view, page): Promise<void> {
    const [hour, minute, half] = view.match(/(\d+):(\d+) (AM|PM)/);
    return answer(view, page, `${String((Number(hour) % 12) + (half === 'PM' ? 12 : 0)).padStart(2, '0')}:${minute}`);
  },
  'find-word'(view, page): Promise<void> {
    const [place, text = ''] = view.match(/Find the (\w+) word.*?"Submit"\. (.*?) Submit/);
    return answer(
      view,
      page,
      text
        .split(' ')
        .at(Number.parseInt(place ?? '', 10) - 1 || (place === 'last' ? -1 : 0))
        ?.replace(/\W/g, ''),
    );
  },
  'focus-text-2': (view, page) => page.act(click(box(view, Number(view.match(/the (\d)/)[0]) - 1))),
  async 'guess-number'(first, page): Promise<void> {
    for (let [low, high] = [0, 9]; low <= high; ) {
      const guess = (low + high) >> 1;
      await answer(first, page, String(guess));
      const { words } = await page.read();
      if (words.includes(`higher than ${guess}`)) low = guess + 1;
      else if (words.includes(`lower than ${guess}`)) high = guess - 1;
      else return;
    }
  },
  'login-user': (view, page) =>
    page.act(
      ...view.match(/username "(.*?)" and the password "(.*?)"/).map((text, index) => fill(box(view, index), text)),
      click(view.one('button', 'Login')),
    ),
  'multi-orderings'(view, page): Promise<void> {
    const values = view.match(/Search for (.*?) movies directed by (.*?) from year (\d+)/);
    return page.act(
      ...['Genre', 'Director', 'Year'].map((label, index) =>
        fill(box(view.after(view.one(anyRole, label))), values[index]),
      ),
      submit(view),
    );
  },
  'navigate-tree'(first, page): Promise<void> {
    const [name = ''] = first.match(/named "(.*?)"/);
    const opened = new Set<string>();
    return repeat(first, page, (view) =>
      lastOr(saying(view, name), () => {
        const closed = need(
          view
            .all('listitem')
            .find(
              (item) =>
                !opened.has(wordsOf(item)) && within(item).some(({ states }) => /expandable/.test(states.join())),
            ),
          'a folder',
        );
        opened.add(wordsOf(closed));
        return icon(within(closed), 'expandable');
      }),
    );
  },
  'phone-book'(first, page): Promise<void> {
    const [name, what = ''] = first.match(/Find (\S+) in the contact book and click on their (\w+)/);
    return repeat(first, page, (view) =>
      lastOr(
        view.all('heading', name).length > 0
          ? view.after(view.one(anyRole, new RegExp(`^${what}:`, 'i'))).nodes[0]
          : undefined,
        () => view.one('link', '>'),
      ),
    );
  },
  'read-table'(view, page): Promise<void> {
    const [key = ''] = view.match(/value of (.*?) into/);
    const row = view
      .all('row')
      .map(wordsOf)
      .find((words) => words.startsWith(key));
    return answer(view, page, row?.slice(key.length).replace(/^[ |]+/, ''));
  },
  'scroll-text': (view, page) =>
    answer(
      view,
      page,
      box(view)
        .text.match(/\w+/g)
        ?.at(view.match(/the (first|last) word/)[0] === 'first' ? 0 : -1),
    ),
  async 'search-engine'(view, page): Promise<void> {
    const [text, place] = view.match(/enter "(.*?)".*click the (\d+)/);
    const [pageIndex, index] = [Math.floor((Number(place) - 1) / 3), (Number(place) - 1) % 3];
    await page.act(fill(box(view), text), click(view.one('button', 'Search')));
    if (pageIndex > 0) await page.act(click((await page.read()).one('link', String(pageIndex + 1))));
    await page.act(click((await page.read()).one('link', /\p{L}/u, index)));
  },
  'simple-arithmetic'(view, page): Promise<void> {
    const [left, sign, right] = view.match(/(\d+) ([-+x]) (\d+) =/);
    const [a, b] = [Number(left), Number(right)];
    return answer(view, page, String(sign === 'x' ? a * b : sign === '+' ? a + b : a - b));
  },
  async 'social-media'(view, page): Promise<void> {
    const [user = '', what = ''] = view.match(/For the user (\S+), click on the "(.*?)"/);
    const post = view.after(view.one(anyRole, new RegExp(`^(?!For the).*${user}( |$)`))).nodes;
    if (/^(Reply|Retweet|Like)$/.test(what)) return page.act(click(icon(post, what.toLowerCase())));
    await page.act(click(icon(post, 'more')));
    await page.act(click((await page.read()).one(anyRole, new RegExp(`^${what}`))));
  },
  async 'use-autocomplete'(view, page): Promise<void> {
    const [start = '', end = ''] = view.match(/starts with "(.*?)"(?: and ends with "(.*?)")?/);
    await pickSuggestion(page, box(view), start, (label) => label.startsWith(start) && label.endsWith(end));
    await page.act(submit(view));
  },
  async 'use-slider'(first, page): Promise<void> {
    await page.act(click(icon(first.nodes, 'slider')));
    const view = await page.read();
    const distance = Number(view.match(/Select (\S+)/)[0]) - Number(labelOf(view.one(anyRole, /^-?\d+$/)));
    await page.act(
      ...Array.from(
        { length: Math.abs(distance) },
        (): Move => ({ action: 'press', value: distance > 0 ? 'ArrowRight' : 'ArrowLeft' }),
      ),
      submit(view),
    );
  },
  'use-spinner': (view, page) => answer(view, page, view.match(/Select (\S+)/)[0]),
};
