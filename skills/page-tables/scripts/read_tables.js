// ==SkillScript==
// @name        read_tables
// @description The visible tables of a page as CSV or JSON
// @param       url string A page to open and read
// @param       tabId number The tab to read, or to open the page in
// @param       selector string Only the tables that fit this CSS selector, or are inside what does
// @param       format string[csv,json] The default is csv
// @grant       CAT.agent.dom
// @require     bundled:papaparse
// @timeout     60
// ==/SkillScript==

/** Runs in the page, which alone knows what is visible. */
function readTables(selector) {
  // Unlike checkVisibility, this takes `display: contents` for shown.
  const isShown = (element) => getComputedStyle(element).display !== 'none';

  /** A cell without text may hold a field or a picture. */
  function textOf(cell) {
    const control = cell.querySelector('select, input:not([type=hidden], [type=password]), img[alt]');
    if (control?.localName === 'select') return control.selectedOptions[0]?.label ?? '';
    const value = /^(checkbox|radio)$/.test(control?.type)
      ? String(control.checked)
      : (control?.value ?? control?.alt);
    return cell.innerText.replaceAll('\u00A0', ' ').trim() || (value ?? '');
  }

  function toGrid(table) {
    const rows = [...table.rows];
    const grid = rows.map(() => []);
    for (const [top, row] of rows.entries()) {
      let left = 0;
      for (const cell of [...row.cells].filter(isShown)) {
        while (grid[top][left] !== undefined) left++;
        const text = textOf(cell);
        // A span ends with its group of rows, and a span of zero goes that far.
        const end = top + (cell.rowSpan || rows.length);
        for (let y = top; y < end && rows[y]?.parentElement === row.parentElement; y++) {
          for (let x = left; x < left + cell.colSpan; x++) grid[y][x] = text;
        }
      }
    }
    // Only now, as a span counts hidden rows too.
    const shown = grid.filter((_, y) => isShown(rows[y]) && isShown(rows[y].parentElement));
    const width = shown.reduce((widest, { length }) => Math.max(widest, length), 0);
    return shown.map((cells) => Array.from({ length: width }, (_, x) => cells[x] ?? ''));
  }

  return [...document.querySelectorAll('table:not([role=presentation])')]
    .filter((table) => table.closest(selector) && table.checkVisibility())
    .map((table) => ({ caption: table.caption?.innerText.trim() ?? '', rows: toGrid(table) }))
    .filter(({ rows }) => rows[0]?.length > 0);
}

const { dom } = CAT.agent;
const { tabId } = args.url && args.tabId === undefined ? await dom.navigate('about:blank') : args;
// Unlike navigate, a step also waits for the rows that the page then fetches.
if (args.url) await dom.act([{ action: 'open', value: args.url }], { tabId });
const tables = await dom.executeScript(`return (${readTables})(${JSON.stringify(args.selector ?? 'table')})`, {
  tabId,
});
if (args.format === 'json') return { tables };

// A signed number is no formula, and must stay a number.
const formula = /^(?![+-][$€£¥]?[\d ,.]*[%€]?$)[=+\-@＝＋－＠\t\r]/;
const texts = tables.map(({ rows }) => Papa.unparse(rows, { escapeFormulae: formula }));
return {
  content: texts.join('\r\n\r\n') || 'The page has no such table.',
  // Without the mark, Excel does not read the file as UTF-8.
  attachments: texts.map((text, index) => ({
    type: 'file',
    name: `table-${index + 1}.csv`,
    mimeType: 'text/csv',
    data: `\uFEFF${text}`,
  })),
};
