import { skillManifestSchema } from '../skill/model.ts';
import { userscriptMetadataSchema } from '../userscript/model.ts';
import * as z from '../zod.ts';
import type { Contracts } from './contract.ts';

const textFile = z.object({ path: z.string(), text: z.string() });
const warnings = z.array(z.string());

/** Heavy, rare work that the service worker hands to a trusted Worker, to keep its own start short. */
export const toolboxApis = {
  parsePackage: {
    summary: 'Read a skill’s files and check the syntax of its scripts.',
    input: z.array(textFile),
    output: z.object({ manifest: skillManifestSchema, warnings }),
  },
  checkLibrary: {
    summary: 'Check that a download is JavaScript.',
    input: textFile,
    output: z.void(),
  },
  parseUserscript: {
    summary: 'Read a userscript’s header and check its syntax.',
    input: textFile,
    output: z.object({ metadata: userscriptMetadataSchema, warnings }),
  },
} satisfies Contracts;

export type ToolboxApis = typeof toolboxApis;
