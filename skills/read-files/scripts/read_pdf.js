// ==SkillScript==
// @name        read_pdf
// @description The text of a PDF file, page by page
// @param       attachmentId string The name of an uploaded file
// @param       path string Or the path of a file in the workspace
// @param       firstPage number The default is 1
// @param       limit number The most pages to give. The default is 50
// @param       password string If the file needs one
// @grant       CAT.agent.opfs
// @require     bundled:pdfjs
// @timeout     180
// ==/SkillScript==
const { opfs } = CAT.agent;
if (!args.attachmentId === !args.path) throw new Error('Give either attachmentId or path.');
const { data } = await (args.path ? opfs.read(args.path, 'blob') : opfs.readAttachment(args.attachmentId));
const { firstPage = 1, limit = 50, password } = args;

const pdf = await pdfjsLib.getDocument({ data: await data.bytes(), password, verbosity: 0 }).promise;
try {
  const pageCount = pdf.numPages;
  if (!(firstPage >= 1 && firstPage <= pageCount)) throw new Error(`firstPage must be from 1 to ${pageCount}.`);
  const lastPage = Math.min(pageCount, firstPage + limit - 1);
  const pages = [];
  for (let page = firstPage; page <= lastPage; page++) {
    const { items } = await (await pdf.getPage(page)).getTextContent();
    pages.push({
      page,
      text: items
        .map(({ str, hasEOL }) => str + (hasEOL ? '\n' : ''))
        .join('')
        .trim(),
    });
  }
  return { pageCount, pages, truncated: lastPage < pageCount };
} finally {
  await pdf.destroy();
}
