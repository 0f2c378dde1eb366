// ==SkillScript==
// @name        read_word
// @description The text of a Word document
// @param       attachmentId string The name of an uploaded file
// @param       path string Or the path of a file in the workspace
// @param       format string[text,html] HTML keeps headings, lists and tables. The default is text
// @param       offset number How many characters to skip
// @param       limit number The most characters to give. The default is 100000
// @grant       CAT.agent.opfs
// @require     bundled:mammoth
// @timeout     120
// ==/SkillScript==
const { opfs } = CAT.agent;
if (!args.attachmentId === !args.path) throw new Error('Give either attachmentId or path.');
const { data } = await (args.path ? opfs.read(args.path, 'blob') : opfs.readAttachment(args.attachmentId));
const { offset = 0, limit = 100_000 } = args;

if ((await data.slice(0, 2).text()) !== 'PK') {
  throw new Error('This is no .docx file. Save a .doc, or one with a password, as a plain .docx first.');
}
const input = { arrayBuffer: await data.arrayBuffer() };
const withoutPictures = { convertImage: mammoth.images.imgElement(() => ({ src: '' })) };
const { value } = await (args.format === 'html'
  ? mammoth.convertToHtml(input, withoutPictures)
  : mammoth.extractRawText(input));
const text = value.trim();
return { length: text.length, text: text.slice(offset, offset + limit), truncated: offset + limit < text.length };
