// ==SkillScript==
// @name        click
// @description Click an element as a person would, and report navigation, new tabs, dialogs and new text
// @param       selector string [required] A CSS selector
// @param       tabId number The tab. The default is the active one
// @grant       CAT.agent.dom
// @timeout     30
// ==/SkillScript==
const { dom } = CAT.agent;
const { selector, tabId } = args;

await dom.waitFor(selector, { tabId, timeout: 3000 });
await dom.startMonitor(tabId);
const { success, ...outcome } = await dom.click(selector, { tabId, trusted: true });
const { dialogs, addedNodes } = await dom.stopMonitor(tabId);
return { ...outcome, dialogs, newText: outcome.navigated ? [] : addedNodes.map(({ text }) => text) };
