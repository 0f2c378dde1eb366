// ==SkillScript==
// @name        screenshot
// @description Take a picture of what is in view, of one element or of the whole page
// @param       tabId number The tab. The default is the active one
// @param       selector string Only this element
// @param       fullPage boolean The whole page
// @grant       CAT.agent.dom
// @timeout     30
// ==/SkillScript==
const { dataUrl } = await CAT.agent.dom.screenshot(args);
return {
  content: 'The screenshot is attached.',
  attachments: [{ type: 'image', name: 'screenshot.jpg', mimeType: 'image/jpeg', data: dataUrl }],
};
