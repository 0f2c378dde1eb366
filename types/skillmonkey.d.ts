// Made from the API contracts in src/core/api. To renew it: npm test -- script-types --update

/** In a SkillScript: the parameters that its `@param` lines declare. */
declare var args: Record<string, unknown>;

/** In a SkillScript: the skill's config values, over their defaults. */
declare const CAT_CONFIG: Readonly<Record<string, string | number | boolean | undefined>>;

/** What a method of `CAT.agent` rejects with. */
interface SkillmonkeyError extends Error {
  code:
    | "validation"
    | "invalid_file"
    | "not_found"
    | "not_granted"
    | "denied"
    | "disabled"
    | "config_missing"
    | "download_failed"
    | "network"
    | "limit_exceeded"
    | "unsendable"
    | "script_error"
    | "timeout"
    | "cancelled"
    | "crashed"
    | "interrupted"
    | "internal";
}

declare const CAT: {
  agent: {
    /** Needs `@grant CAT.agent.skills`. */
    skills: {
      /** List the installed skills. */
      list(): Promise<Array<{
        name: string;
        description: string;
        version?: string;
        toolNames: Array<string>;
        referenceNames: Array<string>;
        hasConfig: boolean;
        enabled: boolean;
        installUrl?: string;
        installtime: number;
        updatetime: number;
      }>>;
      /** Get a skill with its instructions and config fields, or null. */
      get(name: string): Promise<{
        name: string;
        description: string;
        version?: string;
        toolNames: Array<string>;
        referenceNames: Array<string>;
        hasConfig: boolean;
        enabled: boolean;
        installUrl?: string;
        installtime: number;
        updatetime: number;
        prompt: string;
        config: Record<string, {
          title: string;
          type: "text" | "number" | "select" | "switch";
          secret?: boolean;
          required?: boolean;
          default?: string | number | boolean;
          values?: Array<string>;
        }>;
      } | null>;
      /** Install a skill, or update the one with the same name. */
      install(skillMd: string, scripts?: Array<{
        name: string;
        code: string;
      }>, references?: Array<{
        name: string;
        content: string;
      }>): Promise<{
        name: string;
        description: string;
        version?: string;
        toolNames: Array<string>;
        referenceNames: Array<string>;
        hasConfig: boolean;
        enabled: boolean;
        installUrl?: string;
        installtime: number;
        updatetime: number;
        prompt: string;
        config: Record<string, {
          title: string;
          type: "text" | "number" | "select" | "switch";
          secret?: boolean;
          required?: boolean;
          default?: string | number | boolean;
          values?: Array<string>;
        }>;
      }>;
      /** Move a skill to the trash. False when there is none. */
      remove(name: string): Promise<boolean>;
      /** Run a script of a skill in the sandbox. */
      call(skillName: string, scriptName: string, params?: Record<string, unknown>): Promise<unknown>;
    };
  };
};
