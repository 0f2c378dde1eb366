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
  function toGrid(table) {
    const rows = [...table.rows].filter((row) => row.checkVisibility());
    const grid = rows.map(() => []);
    for (const [top, row] of rows.entries()) {
      let left = 0;
      for (const cell of [...row.cells].filter((one) => one.checkVisibility())) {
        while (grid[top][left] !== undefined) left++;
        const text = cell.innerText.replaceAll('\u00A0', ' ').trim();
        // A span ends with its group of rows, and a span of zero goes that far.
        const end = top + (cell.rowSpan || rows.length);
        for (let y = top; y < end && rows[y]?.parentElement === row.parentElement; y++) {
          for (let x = left; x < left + cell.colSpan; x++) grid[y][x] = text;
        }
      }
    }
    const width = grid.reduce((widest, { length }) => Math.max(widest, length), 0);
    return grid.map((cells) => Array.from({ length: width }, (_, x) => cells[x] ?? ''));
  }

  return [...document.querySelectorAll('table:not([role=presentation])')]
    .filter((table) => table.closest(selector) && table.checkVisibility())
    .map((table) => ({ caption: table.caption?.innerText.trim() ?? '', rows: toGrid(table) }))
    .filter(({ rows }) => rows[0]?.length > 0);
}

const { dom } = CAT.agent;
const { tabId } = args.url ? await dom.navigate(args.url, { tabId: args.tabId }) : args;
const tables = await dom.executeScript(`return (${readTables})(${JSON.stringify(args.selector ?? 'table')})`, {
  tabId,
});
if (args.format === 'json') return { tables };

// A signed number is no formula, and must stay a number.
const formula = /^(?![+-]\d[\d,.]*%?$)[=+\-@＝＋－＠\t\r]/;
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
