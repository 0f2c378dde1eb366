// ==SkillScript==
// @name        write_csv
// @description Write rows as a CSV file in UTF-8
// @param       path string [required] Where in the workspace, such as reports/orders.csv
// @param       rows array [required] Lists of cells, or objects
// @param       delimiter string The default is a comma
// @param       overwrite boolean Replace a file that is there
// @grant       CAT.agent.opfs
// @require     bundled:papaparse
// @timeout     120
// ==/SkillScript==

/** Objects get a header of all their keys. */
function toGrid(rows) {
  const isObject = (row) => typeof row === 'object' && row !== null && !Array.isArray(row);
  if (!Array.isArray(rows) || !(rows.every(Array.isArray) || rows.every(isObject)))
    throw new Error('The rows must be all lists of cells, or all objects.');
  const keys = [...new Set(rows.filter(isObject).flatMap(Object.keys))];
  const cellsOf = (row) => keys.map((key) => (Object.hasOwn(row, key) ? row[key] : null));
  const grid = keys.length > 0 ? [keys, ...rows.map(cellsOf)] : rows.filter(Array.isArray);
  // A library would take a list or an object for a formula or a link.
  const toCell = (cell) => (cell instanceof Date ? cell.toISOString() : JSON.stringify(cell));
  return grid.map((row) => row.map((cell) => (typeof cell === 'object' && cell !== null ? toCell(cell) : cell)));
}

const { opfs } = CAT.agent;
const isThere = await opfs
  .read(args.path, 'blob')
  .catch((error) => error.code !== 'not_found' && Promise.reject(error));
if (isThere && !args.overwrite) throw new Error(`${args.path} is there already. Give another path, or overwrite.`);

const { delimiter = ',' } = args;
if (!/^[,;\t|]$/.test(delimiter)) throw new Error('The delimiter must be a comma, a semicolon, a tab or |.');
// A signed number is no formula, and must stay a number.
const formula = /^(?![+-][$€£¥]?[\d ,.]*[%€]?$)\s*[=+\-@＝＋－＠]|^[\t\r]/;
// A spreadsheet in another language splits at its own delimiter, unless the cell is in quotes.
const quotes = (cell) => /[,;\t]/.test(cell);
const grid = toGrid(args.rows);
const text = Papa.unparse(grid, { delimiter, escapeFormulae: formula, quotes });
// Without the mark, Excel does not read the file as UTF-8.
return { ...(await opfs.write(args.path, `\uFEFF${text}\r\n`)), rowCount: grid.length };
