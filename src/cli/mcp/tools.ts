import type { McpServer, ServerContext, StandardSchemaWithJSON, ToolAnnotations } from '@modelcontextprotocol/server';
import { clientApis } from '../../core/api/client-apis.ts';
import * as z from '../../core/zod.ts';
import { asMeant } from './as-meant.ts';
import { envelopeSchema, type ToolName, toFailure, toReply, withinLimit } from './envelope.ts';
import type { CallExtension } from './extension-link.ts';

const annotations: Record<ToolName, ToolAnnotations> = {
  recall_cloud_skill: { title: 'Find and read skills', readOnlyHint: true, idempotentHint: true, openWorldHint: false },
  save_cloud_skill: { title: 'Save a skill', destructiveHint: false },
  execute_cloud_skill: { title: 'Run a script of a skill' },
};

/** Keeps a client that waits on progress from giving up while a prompt is open or a quiet script runs. */
const heartbeatMs = 15_000;

export function registerTools(server: McpServer, call: CallExtension): void {
  for (const name of Object.keys(annotations) as ToolName[]) {
    const { summary: description, input } = clientApis[name];
    const config = {
      description,
      inputSchema: unchecked(withJsonSchema(input)),
      outputSchema: withJsonSchema(envelopeSchema),
      annotations: annotations[name],
    };
    server.registerTool(name, config, async (given, context) => {
      const onProgress = reporterFor(context);
      const heartbeat = setInterval(onProgress, heartbeatMs);
      return call(name, asMeant(input, given), { signal: context.mcpReq.signal, onProgress })
        .then((output) => withinLimit(toReply(output)))
        .catch(toFailure)
        .finally(() => clearInterval(heartbeat));
    });
  }
}

/** The server publishes a schema's JSON form, which zod's mini build does not attach. */
function withJsonSchema(schema: z.ZodMiniType): StandardSchemaWithJSON {
  const jsonSchema: StandardSchemaWithJSON['~standard']['jsonSchema'] = {
    input: ({ target }) => z.toJSONSchema(schema, { target, io: 'input' }),
    output: ({ target }) => z.toJSONSchema(schema, { target, io: 'output' }),
  };
  return { '~standard': { ...schema['~standard'], jsonSchema } };
}

/** The extension checks the input, so that a mistake is answered with an envelope too. */
function unchecked(schema: StandardSchemaWithJSON): StandardSchemaWithJSON<object> {
  const { version, vendor, jsonSchema } = schema['~standard'];
  return { '~standard': { version, vendor, jsonSchema, validate: (value) => ({ value: Object(value) }) } };
}

function reporterFor({ mcpReq }: ServerContext): (text?: string) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (text) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message: text };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
