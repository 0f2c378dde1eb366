// ==SkillScript==
// @name        read_csv
// @description The rows of a CSV or TSV file
// @param       attachmentId string The name of an uploaded file
// @param       path string Or the path of a file in the workspace
// @param       delimiter string The character between cells, if it is not found by itself, or none for one column
// @param       encoding string Such as windows-1252, gbk or utf-16le. The default is utf-8
// @param       offset number How many rows to skip
// @param       limit number The most rows to give. The default is 1000
// @grant       CAT.agent.opfs
// @require     bundled:papaparse
// @timeout     60
// ==/SkillScript==
const { opfs } = CAT.agent;
if (!args.attachmentId === !args.path) throw new Error('Give either attachmentId or path.');
const { data } = await (args.path ? opfs.read(args.path, 'blob') : opfs.readAttachment(args.attachmentId));
const { encoding = 'utf-8', offset = 0, limit = 1000 } = args;

const decoder = new TextDecoder(encoding, { fatal: true });
const bytes = await data.arrayBuffer();
let whole;
try {
  whole = decoder.decode(bytes);
} catch {
  throw new Error(`The file is not in ${encoding}. Give its encoding, such as windows-1252, gbk or utf-16le.`);
}
if (whole.includes('\0'))
  throw new Error('This is no text file, or its encoding is utf-16le. For a spreadsheet, use read_excel.');

// Excel takes a first line such as "sep=;" for the delimiter.
const [hint = '', named] = /^sep=(.)[\r\n]+/i.exec(whole) ?? [];
const text = whole.slice(hint.length).replace(/\r\n?/g, '\n');
// The text has no NUL, so that separates nothing.
const parse = (delimiter, preview) =>
  Papa.parse(text, {
    delimiter: delimiter === 'none' ? '\0' : delimiter,
    preview,
    newline: '\n',
    skipEmptyLines: 'greedy',
  });

/** The one that gives the most rows the same number of cells. A title line or decimal commas do not mislead it. */
function findDelimiter() {
  const scores = ['\t', ';', ',', ', ', '|'].map((delimiter) => {
    const { data: sample, errors } = parse(delimiter, 100);
    const byWidth = Map.groupBy(
      sample.filter(({ length }) => length > 1),
      ({ length }) => length,
    );
    return { delimiter, score: Math.max(0, ...[...byWidth.values()].map(({ length }) => length)) - errors.length };
  });
  const [best, next] = scores.sort((a, b) => b.score - a.score);
  if (best.score <= 0) return ',';
  if (best.score > next.score || best.delimiter === '\t' || next.delimiter.startsWith(best.delimiter))
    return best.delimiter;
  throw new Error(
    `The cells could be separated by "${best.delimiter}" or by "${next.delimiter}". Give the delimiter.`,
  );
}

// Such as 1,5 or 1.234,50 or 1,234.50, with any sign, currency, exponent or short unit.
const digits = /(\d{1,3}([.'’\s]\d{3})+|\d+),\d+|\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?/.source;
const numberWithComma = new RegExp(
  `^[-+−(]?([A-Z]{0,2}\\p{Sc}\\s?|[A-Z]{3}\\s)?[-−]?(${digits})([eE][-+]?\\d+)?(\\s?[%\\p{Sc}]|\\s[\\p{L}°/²³.]{1,5})?[-)]?$`,
  'u',
);

/** A file of one column has no delimiter, and so its writer may leave the commas in its cells without quotes. */
function isOneColumn() {
  const lines = text
    .replace(/"[^"]*"/g, '""')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[^,\s]/.test(line));
  const hasComma = (line) => line.includes(',');
  const withComma = lines.filter(hasComma);
  if (withComma.length === 0) return false;
  const doubt = (line) =>
    new Error(
      `"${line.slice(0, 60)}" could be one cell or several. Give the delimiter: "," or "none" for one column.`,
    );

  const numbers = withComma.filter((line) => numberWithComma.test(line));
  if (numbers.length * 2 <= withComma.length) {
    // Prose, in which few lines have a comma.
    const plainBelow = lines.length - lines.indexOf(withComma[0]) - withComma.length;
    if (!hasComma(lines[0]) && plainBelow >= withComma.length) throw doubt(withComma[0]);
    return false;
  }
  const start = lines.indexOf(numbers[0]);
  const above = lines[start - 1] ?? '';
  // The header "x,y" names two columns. "Price, EUR" may name one, and "about 1,5" below a header may be one cell.
  const mayBeCell = !hasComma(lines[0]) && /\p{Nd},\p{Nd}/u.test(above);
  if (/,(?! )/.test(above) && !mayBeCell) return false;
  if (hasComma(above)) throw doubt(numbers[0]);
  // In a title, a space follows each comma.
  const isTitle = (line) => !/,(?! )/.test(line);
  const allAreNumbers =
    lines.slice(0, start).every(isTitle) && lines.slice(start).filter(hasComma).length === numbers.length;
  const hasSingleCell = withComma.length < lines.length;
  // A line without a comma speaks for one column, and a comma outside a number for several.
  if (allAreNumbers !== hasSingleCell) throw doubt(numbers[0]);
  return allAreNumbers;
}

const given = args.delimiter?.replace('\\t', '\t') || named;
const found = given || findDelimiter();
const delimiter = !given && found.startsWith(',') && isOneColumn() ? 'none' : found;
const { data: rows, errors } = parse(delimiter);
const fault = errors.find(({ type }) => type === 'Quotes');
if (fault)
  throw new Error(`Line ${text.slice(0, fault.index).split('\n').length + (hint ? 1 : 0)}: ${fault.message}.`);
return {
  delimiter,
  ...(delimiter !== found && {
    note: 'Read as one column of numbers that contain commas. If the commas separate cells, give "," as the delimiter.',
  }),
  rowCount: rows.length,
  rows: rows.slice(offset, offset + limit),
  truncated: offset + limit < rows.length,
};
