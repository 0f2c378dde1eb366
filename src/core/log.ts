export const logLevels = ['debug', 'log', 'info', 'warn', 'error'] as const;

export interface LogLine {
  level: (typeof logLevels)[number];
  text: string;
}
