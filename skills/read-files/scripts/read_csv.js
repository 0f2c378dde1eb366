// ==SkillScript==
// @name        read_csv
// @description The rows of a CSV or TSV file
// @param       attachmentId string The name of an uploaded file
// @param       path string Or the path of a file in the workspace
// @param       delimiter string The character between cells, if it is not found by itself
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
const parse = (delimiter, preview) =>
  Papa.parse(text, { delimiter, preview, newline: '\n', skipEmptyLines: 'greedy' });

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

const delimiter = args.delimiter?.replace('\\t', '\t') || named || findDelimiter();
const { data: rows, errors } = parse(delimiter);
const fault = errors.find(({ type }) => type === 'Quotes');
if (fault)
  throw new Error(`Line ${text.slice(0, fault.index).split('\n').length + (hint ? 1 : 0)}: ${fault.message}.`);
return {
  delimiter,
  rowCount: rows.length,
  rows: rows.slice(offset, offset + limit),
  truncated: offset + limit < rows.length,
};
