interface Params {
  search: string;
  replacement?: string;
}

AssistantTool.registerExecuteTool<Params>(async ({ search, replacement = '' }, editor) => {
  if (!editor) return { success: false, message: 'This tool needs the editor.' };
  if (search === '') return { success: false, message: 'The search is empty. Give the text to find.' };
  let occurrences = 0;
  let changed = 0;

  for (const path of editor.getAllFiles()) {
    const parts = (await editor.getFileContent(path))?.split(search) ?? [];
    if (parts.length < 2 || search === replacement) continue;
    await editor.updateFileContent(path, parts.join(replacement));
    occurrences += parts.length - 1;
    changed++;
  }
  return { success: true, message: `Files changed: ${changed}. Occurrences replaced: ${occurrences}.` };
});
