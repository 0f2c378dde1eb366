// ==SkillScript==
// @name        to_markdown
// @description The main content of a page as Markdown
// @param       url string A page to open and read
// @param       tabId number The tab to read, or to open the page in
// @param       selector string Convert this element, instead of finding the main content
// @param       maxLength number The most characters to give. The default is 100000
// @grant       CAT.agent.dom
// @require     bundled:readability
// @require     bundled:turndown
// @require     bundled:turndown-gfm
// @timeout     60
// ==/SkillScript==

/** Runs in the page. Gives what is shown, shadow trees included, as plain HTML with full addresses. */
function readShown() {
  const skipped = /^(script|style|noscript|svg|template|iframe)$/;
  const asText = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

  function attributesOf(element) {
    const values = new Map([...element.attributes].map(({ name, value }) => [name, value]));
    if (values.has('data-src')) values.set('src', values.get('data-src'));
    if (element.checked) values.set('checked', '');
    else values.delete('checked');
    for (const name of ['href', 'src'].filter((one) => values.has(one))) {
      const url = URL.parse(values.get(name), document.baseURI);
      if (url && /^(https?|mailto):$/.test(url.protocol)) values.set(name, url.href);
      else values.delete(name);
    }
    return Array.from(values, ([name, value]) => (/^[\w-]+$/.test(name) ? ` ${name}="${asText(value)}"` : '')).join(
      '',
    );
  }

  function toHtml(node) {
    if (node instanceof Text) return asText(node.data);
    if (!(node instanceof Element) || skipped.test(node.localName) || getComputedStyle(node).display === 'none')
      return '';
    const slotted = node.assignedNodes?.({ flatten: true }) ?? [];
    const children = slotted.length > 0 ? slotted : [...(node.shadowRoot ?? node).childNodes];
    const end = node.localName === 'br' ? '' : `</${node.localName}>`;
    return `<${node.localName}${attributesOf(node)}>${children.map(toHtml).join('')}${end}`;
  }

  return {
    title: document.title,
    url: location.href,
    html: `<title>${asText(document.title)}</title>${toHtml(document.body)}`,
  };
}

const { dom } = CAT.agent;
const { selector, maxLength = 100_000 } = args;
const { tabId } = args.url ? await dom.navigate(args.url, { tabId: args.tabId }) : args;
const page = await dom.executeScript(`return (${readShown})()`, { tabId });
const document = new DOMParser().parseFromString(page.html, 'text/html');

const article = selector
  ? undefined
  : new Readability(document, { keepClasses: true, serializer: (node) => node }).parse();
const content = selector ? document.querySelector(selector) : (article?.content ?? document.body);
if (!content) throw new Error(`Element not found: ${selector}`);

const converter = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-' });
converter.use([turndownPluginGfm.strikethrough, turndownPluginGfm.taskListItems]);
// Text that looks like a tag must not become one.
converter.escape = (text) => TurndownService.prototype.escape(text).replaceAll('<', '\\<');
converter.addRule('raised', {
  filter: ['sup', 'sub'],
  replacement: (text, { localName }) => `<${localName}>${text}</${localName}>`,
});

converter.addRule('code', {
  filter: 'pre',
  replacement(_, pre) {
    const copy = pre.cloneNode(true);
    for (const lineBreak of copy.querySelectorAll('br')) lineBreak.replaceWith('\n');
    const code = copy.textContent.replace(/\n$/, '');
    const [, language = ''] = /language-([\w+-]+)/.exec(`${pre.className} ${pre.firstElementChild?.className}`) ?? [];
    const fence = '`'.repeat(
      (code.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length + 1), 3),
    );
    return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
  },
});

converter.addRule('table', {
  // One that only lays out the page is read as running text.
  filter: (node) => node.localName === 'table' && !node.querySelector('table, h1, h2, h3, pre'),
  replacement(_, table) {
    const rows = [...table.querySelectorAll('tr')];
    const grid = rows.map(() => []);
    for (const [top, row] of rows.entries()) {
      let left = 0;
      for (const cell of row.children) {
        while (grid[top][left] !== undefined) left++;
        const text = converter
          .turndown(cell)
          .replaceAll('|', '\\|')
          .replace(/\s*\n\s*/g, ' ');
        const spanOf = (name) => Math.min(Number(cell.getAttribute(name)) || 1, 1000);
        // Markdown has no spans, so the text is repeated in each place.
        for (const cells of grid.slice(top, top + spanOf('rowspan'))) {
          for (let x = left; x < left + spanOf('colspan'); x++) cells[x] = text;
        }
      }
    }
    const width = grid.reduce((widest, { length }) => Math.max(widest, length), 1);
    const [head = [], ...body] = grid;
    const lines = [head, Array(width).fill('---'), ...body].map(
      (cells) => `| ${Array.from({ length: width }, (_cell, x) => cells[x] ?? '').join(' | ')} |`,
    );
    const caption = table.querySelector('caption')?.textContent.trim() ?? '';
    return `\n\n${converter.escape(caption)}\n\n${lines.join('\n')}\n\n`;
  },
});

const markdown = converter.turndown(content);
return {
  title: article?.title || page.title,
  url: page.url,
  markdown: markdown.slice(0, maxLength),
  truncated: markdown.length > maxLength,
};
