import type { ValueType } from './value-types.ts'

export const RUNTIME_PREFIX = 'spark.databricks.delta.'
export const DEFAULTS_PREFIX = `${RUNTIME_PREFIX}properties.defaults.`
export const PROPERTY_PREFIX = 'delta.'

/** One entry of the registry: all that checking, reading, explaining and documenting a key need. */
export interface Definition<T = unknown> {
  readonly type: ValueType<T>
  /** The built-in value, as a user would write it. */
  readonly default?: string
  /** Markdown for the reference page. */
  readonly doc: string
}

export interface SettingDefinition<T = unknown> extends Definition<T> {
  /** Databricks' key for the same. */
  readonly alias?: string
  /** A value that is allowed but risky, and the warning that names the safer way. */
  readonly risk?: { readonly value: T; readonly message: string }
}

export interface PropertyDefinition<T = unknown> extends Definition<T> {
  /** It changes the protocol or the file format, so a global default reaches new tables only. */
  readonly structural?: true
  /** The table maintains it, and users may not set it. */
  readonly internal?: true
  /** An older key that means the same. */
  readonly alias?: string
  /** What holds when the stored text cannot be read, where falling back could delete something. */
  readonly whenUnreadable?: T
  /** The least that a user may set, as a user would write it. Tables that already hold less still work. */
  readonly least?: string
}

/** What reading a key gives: its type, or undefined too when it has no built-in value. */
export type ValueOf<D> =
  D extends Definition<infer T> ? (D extends { readonly default: string } ? T : T | undefined) : never

/** Finds the registry's spelling of a key given in any case. */
export function keyFinder(keys: Iterable<string>): (key: string) => string | undefined {
  const byLowerCase = new Map(Array.from(keys, (key) => [key.toLowerCase(), key]))
  return (key) => byLowerCase.get(key.toLowerCase())
}

/** What follows `prefix` in a key of any case, or undefined when the key does not start with it. */
export function afterPrefix(key: string, prefix: string): string | undefined {
  return key.slice(0, prefix.length).toLowerCase() === prefix.toLowerCase() ? key.slice(prefix.length) : undefined
}

/** The setting that holds a property's global default. */
export function globalKeyOf(property: string): string {
  return DEFAULTS_PREFIX + property.slice(property.indexOf('.') + 1)
}
