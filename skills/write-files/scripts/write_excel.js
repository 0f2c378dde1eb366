// ==SkillScript==
// @name        write_excel
// @description Write rows as an Excel spreadsheet
// @param       path string [required] Where in the workspace, such as reports/orders.xlsx
// @param       rows array Lists of cells, or objects
// @param       sheets object Or several sheets: the rows of each, by its name
// @param       overwrite boolean Replace a file that is there
// @grant       CAT.agent.opfs
// @require     bundled:xlsx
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

if (!args.rows === !args.sheets) throw new Error('Give either rows or sheets.');
if (!/\.xlsx$/i.test(args.path)) throw new Error('The path must end in .xlsx, or Excel will not open the file.');

// The format reads _x0041_ as the letter A.
const escapeCell = (cell) => (typeof cell === 'string' ? cell.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_') : cell);
const book = XLSX.utils.book_new();
let rowCount = 0;
for (const [name, rows] of Object.entries(args.sheets ?? { Sheet1: args.rows })) {
  const grid = toGrid(rows).map((row) => row.map(escapeCell));
  XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(grid), name);
  rowCount += grid.length;
}
const bytes = XLSX.write(book, { type: 'array', bookType: 'xlsx', bookSST: true, compression: true });
return { ...(await opfs.write(args.path, bytes)), rowCount };
