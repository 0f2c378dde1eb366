// ==SkillScript==
// @name        fill
// @description Replace the value of a field as a person would. A list takes an option's label, and a checkbox true or false
// @param       selector string [required] A CSS selector that fits one visible field
// @param       value string The new value. Without one, the field is cleared
// @param       tabId number The tab. The default is the active one
// @param       dialog string[accept,dismiss] The answer to a dialog that the change opens. The default is dismiss
// @grant       CAT.agent.dom
// @timeout     60
// ==/SkillScript==
const { selector, tabId, value = '', dialog } = args;

const { url, dialogs } = await CAT.agent.dom.act([{ action: 'fill', target: { selector }, value, dialog }], {
  tabId,
});
return { success: true, url, ...(dialogs.length > 0 && { dialogs }) };
