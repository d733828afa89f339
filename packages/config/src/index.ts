/**
 * Sessions of settings, config files, and the reason for each value.
 * @module @siltlake/config
 */
export type { ConfigFile } from './conf-file.ts'
export { type ConfigEntry, explainConfig } from './explain.ts'
export { type ConfigValues, createSession, type Session, type SessionOptions, type SourcedValue } from './session.ts'
