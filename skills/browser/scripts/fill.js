// ==SkillScript==
// @name        fill
// @description Replace the value of a field as a person would. A list takes an option's label, and a checkbox true or false
// @param       selector string [required] A CSS selector
// @param       value string The new value. Without one, the field is cleared
// @param       tabId number The tab. The default is the active one
// @grant       CAT.agent.dom
// @timeout     30
// ==/SkillScript==
const { dom } = CAT.agent;
const { selector, tabId, value = '' } = args;

await dom.waitFor(selector, { tabId, timeout: 3000 });
return dom.fill(selector, value, { tabId, trusted: true });
