import { anyRole, click, fill, type Policy } from './policy.ts';
import { receipt } from './product.ts';

/** What MiniWoB++ lacks. A page calls `done` with whether its job was done right. */

const done = `<!doctype html><script>done = (isRight) => navigator.sendBeacon('/done' + location.search + '&reward=' + Number(isRight))</script>`;
const inShadow = (mode: string): string => `${done}<x-form></x-form><script>
  const root = document.querySelector('x-form').attachShadow({ mode: '${mode}' });
  root.innerHTML = '<label>Code <input></label><button>Send</button>';
  root.lastChild.onclick = () => done(root.querySelector('input').value === '4242')</script>`;
const paragraphs =
  'Tea is made by <a href="/wiki/Steeping">steeping</a> dried leaves in <em>hot</em> water, and has been for a very long time. '.repeat(
    6,
  );

export const ownPages: Record<string, string> = {
  '/frames': `${done}<script>document.write('<iframe src="http://pay.test/card' + location.search + '"></iframe>')</script>`,
  '/card': `${done}<label>Code <input id=code></label><button onclick="done(code.value === '4242')">Send</button>`,
  '/open-shadow': inShadow('open'),
  '/closed-shadow': inShadow('closed'),
  '/dialog': `${done}<button onclick="done(confirm('Send it?'))">Send</button>`,
  '/upload': `${done}<input type=file id=f hidden onchange="files[0].text().then((text) => done(text === '${receipt.content}'))"><button onclick="f.click()">Attach</button>`,
  '/late': `${done}<table id=t><tr><td>Order 1<td><button onclick="done(false)">Open</button></table>
    <button onclick="setTimeout(() => t.innerHTML = '<tr><td>Order 2<td><button onclick=done(true)>Open</button>', 400)">Next</button>`,
  '/table': `<!doctype html><table>${Array.from({ length: 1000 }, (_, row) => `<tr><td>Order ${row}<td>2030-01-02<td>Paid<td>${row}.50<td><a href="/orders/${row}">Open</a>`).join('')}</table>`,
  '/article': `<!doctype html><main>${Array.from({ length: 60 }, (_, part) => `<h2>Part ${part}</h2><p>${paragraphs}</p>`).join('')}</main>`,
};

const sendCode: Policy = (view, page) =>
  page.act(fill(view.one('textbox', 'Code'), '4242'), click(view.one('button', 'Send')));

export const ownTasks: Record<string, Policy> = {
  frames: sendCode,
  'open-shadow': sendCode,
  'closed-shadow': sendCode,
  dialog: (view, page) => page.act({ ...click(view.one('button')), acceptsDialog: true }),
  upload: (view, page) => page.act({ action: 'upload', on: view.one('button'), value: receipt.name }),
  async late(view, page): Promise<void> {
    await page.act(click(view.one('button', 'Next')));
    await page.act(click((await page.read()).one(anyRole, 'Open', -1)));
  },
};

/** The first is MiniWoB++'s copy of a real site. */
export const largePages = {
  'An airline’s home page': '/flight/AA/original.html',
  'A table of 1,000 rows': '/table',
  'An article with 360 links': '/article',
};
