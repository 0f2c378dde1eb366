// ==SkillScript==
// @name        read_excel
// @description The rows of one sheet of a spreadsheet
// @param       attachmentId string The name of an uploaded file
// @param       path string Or the path of a file in the workspace
// @param       sheet string The name of the sheet. The default is the first visible one
// @param       offset number How many rows to skip
// @param       limit number The most rows to give. The default is 1000
// @grant       CAT.agent.opfs
// @require     bundled:xlsx
// @timeout     120
// ==/SkillScript==
const { opfs } = CAT.agent;
if (!args.attachmentId === !args.path) throw new Error('Give either attachmentId or path.');
const { data } = await (args.path ? opfs.read(args.path, 'blob') : opfs.readAttachment(args.attachmentId));
const { offset = 0, limit = 1000 } = args;

// The library would take any other file for CSV, and guess at its values.
const bytes = await data.bytes();
if (!/^(504b|d0cf)/.test(bytes.subarray(0, 2).toHex()))
  throw new Error('This is no .xlsx, .xls or .ods file. For text, use read_csv.');
const book = XLSX.read(bytes, { cellNF: true });
const { SheetNames: sheets } = book;
const sheet = args.sheet ?? sheets.find((_, index) => !book.Workbook?.Sheets?.[index]?.Hidden);
if (!sheets.includes(sheet)) throw new Error(`There is no sheet "${sheet}". The sheets are: ${sheets.join(', ')}.`);

/** From its parts, so that no time zone shifts it. */
function toIsoText(serial) {
  const parts = XLSX.SSF.parse_date_code(serial, { date1904: book.Workbook?.WBProps?.date1904 });
  if (!parts) return serial;
  const pad = (...numbers) => numbers.map((number) => String(number).padStart(2, '0'));
  const [date, time] = [pad(parts.y, parts.m, parts.d).join('-'), pad(parts.H, parts.M, parts.S).join(':')];
  if (serial < 1) return time;
  return time === '00:00:00' ? date : `${date}T${time}`;
}

function toValue({ t: type, v: value, w: shown, z: format = '' }) {
  // An error such as #DIV/0!, a duration such as [h]:mm, and a code with leading zeros are given as they are shown.
  if (type === 'e' || (type === 'n' && /\[[hms]+\]|^00+$/i.test(format))) return shown;
  return type === 'n' && XLSX.SSF.is_date(format) ? toIsoText(value) : value;
}

// By its cells, as a sheet may claim a range of a million empty rows.
const grid = [];
for (const [address, cell] of Object.entries(book.Sheets[sheet])) {
  if (address.startsWith('!')) continue;
  const { r, c } = XLSX.utils.decode_cell(address);
  grid[r] ??= [];
  grid[r][c] = toValue(cell);
}
const filled = Object.values(grid);
const width = filled.reduce((widest, { length }) => Math.max(widest, length), 0);
const rows = filled
  .slice(offset, offset + limit)
  .map((cells) => Array.from({ length: width }, (_, column) => cells[column] ?? null));
return { sheets, sheet, rowCount: filled.length, rows, truncated: offset + limit < filled.length };
