import 'bundled:prettier';
import 'bundled:prettier-babel';
import 'bundled:prettier-estree';

declare const prettier: { format(text: string, options: object): Promise<string> };
declare const prettierPlugins: Record<string, object>;

const parsers: [RegExp, string][] = [
  [/(?<!\.min)\.([cm]?js|jsx)$/, 'babel'],
  [/\.tsx?$/, 'babel-ts'],
  [/\.json$/, 'json'],
];

AssistantTool.registerExecuteTool(async (_, editor) => {
  if (!editor) return { success: false, message: 'This tool needs the editor.' };
  const plugins = Object.values(prettierPlugins);
  let changed = 0;

  for (const path of editor.getAllFiles()) {
    const parser = parsers.find(([ending]) => ending.test(path))?.[1];
    const text = parser && (await editor.getFileContent(path));
    if (!text) continue;
    AssistantTool.report(`Formatting ${path}`, 'file');
    try {
      const formatted = await prettier.format(text, { parser, plugins, singleQuote: true, printWidth: 100 });
      if (formatted !== text && (await editor.updateFileContent(path, formatted))) changed++;
    } catch (error) {
      return {
        success: false,
        message: `Nothing was changed, as ${path} cannot be read. ${String(error).split('\n')[0]}`,
      };
    }
  }
  return { success: true, message: `Files formatted: ${changed}.` };
});
