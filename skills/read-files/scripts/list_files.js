// ==SkillScript==
// @name        list_files
// @description List the uploaded files, or a folder of the workspace
// @param       path string The folder. The default is uploads, and / is the whole workspace
// @grant       CAT.agent.opfs
// @timeout     20
// ==/SkillScript==
const { opfs } = CAT.agent;
// The folder is made by the first upload.
const hasFolder = args.path || (await opfs.list()).some(({ name }) => name === 'uploads');
return hasFolder ? opfs.list(args.path || 'uploads') : [];
