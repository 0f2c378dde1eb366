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
const { dom } = CAT.agent;
const { selector, maxLength = 100_000 } = args;
const { tabId } = args.url ? await dom.navigate(args.url, { tabId: args.tabId }) : args;

const page = await dom.readPage({ tabId, maxLength: 10_000_000 });
const document = new DOMParser().parseFromString(page.html, 'text/html');

// A link must still lead somewhere once it is out of its page.
const base = URL.parse(document.querySelector('base[href]')?.getAttribute('href') ?? '', page.url) ?? page.url;
for (const name of ['href', 'src']) {
  for (const element of document.querySelectorAll(`[${name}]`)) {
    const url = URL.parse(element.getAttribute(name), base);
    if (url && /^(https?|mailto):$/.test(url.protocol)) element.setAttribute(name, url.href);
    else element.removeAttribute(name);
  }
}

const article = selector
  ? undefined
  : new Readability(document, { keepClasses: true, serializer: (node) => node }).parse();
const content = selector ? document.querySelector(selector) : (article?.content ?? document.body);
if (!content) throw new Error(`Element not found: ${selector}`);

const converter = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
converter.use(turndownPluginGfm.gfm);
// Text that looks like a tag must not become one, and a cell must stay in its row and column.
converter.escape = (text) => TurndownService.prototype.escape(text).replaceAll('<', '\\<');
converter.addRule('cell', {
  filter: ['th', 'td'],
  replacement: (text, cell) =>
    `${cell.previousElementSibling ? '' : '|'} ${text
      .trim()
      .replaceAll('|', '\\|')
      .replace(/\s*\n\s*/g, ' ')} |`,
});
converter.addRule('row', { filter: 'tr', replacement: (cells) => `\n${cells}` });
converter.addRule('table', {
  filter: 'table',
  replacement(text, table) {
    const [head = '', ...rows] = text.split('\n').filter((line) => line.startsWith('|'));
    const width = Math.max(...[...table.querySelectorAll('tr')].map(({ children }) => children.length), 1);
    const missing = width - (table.querySelector('tr')?.children.length ?? 0);
    const caption = table.querySelector('caption')?.textContent ?? '';
    const lines = [head + ' |'.repeat(missing), `|${' --- |'.repeat(width)}`, ...rows];
    return `\n\n${converter.escape(caption.trim())}\n\n${lines.join('\n')}\n\n`;
  },
});

const markdown = converter.turndown(content);
return {
  title: article?.title || page.title,
  url: page.url,
  markdown: markdown.slice(0, maxLength),
  truncated: page.truncated === true || markdown.length > maxLength,
};
