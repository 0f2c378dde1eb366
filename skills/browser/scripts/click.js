// ==SkillScript==
// @name        click
// @description Click an element as a person would, and report navigation, new tabs, dialogs and new text
// @param       selector string [required] A CSS selector that fits one visible element
// @param       tabId number The tab. The default is the active one
// @param       dialog string[accept,dismiss] The answer to a dialog that the click opens. The default is dismiss
// @grant       CAT.agent.dom
// @timeout     60
// ==/SkillScript==
const { dom } = CAT.agent;
const { selector, dialog } = args;

const { navigated, url, newTabs, dialogs, changes } = await dom.act(
  [{ action: 'click', target: { selector }, dialog }],
  { tabId: args.tabId },
);

// A line that is followed by a deeper one only says where that is.
const lines = [...changes.matchAll(/^( *)- \S+?(?: ("(?:[^"\\]|\\.)*"))?(?: \[[^\]]*\])*(?:: (.*))?$/gm)];
const newText = lines
  .filter(([, indent], index) => (lines[index + 1]?.[1].length ?? 0) <= indent.length)
  .map(([, , name, value]) => value ?? JSON.parse(name ?? '""'))
  .filter(Boolean);
return { navigated, url, ...(newTabs[0] && { newTab: newTabs[0] }), dialogs, newText: navigated ? [] : newText };
