import { checkOptions, DeltaError, getOwn, isRecord, optionsOf, type Warning } from '@siltlake/core/internal'
import { checkSetting, settingKey } from './check-setting.ts'
import { type ConfigFile, parseConfFile } from './conf-file.ts'
import type { SettingDefinition } from './definition.ts'
import { FIXED_SETTINGS } from './other-keys.ts'
import { SETTINGS } from './settings.ts'
import { textOf } from './value-types.ts'

/** Settings or table properties by key. */
export type ConfigValues = Readonly<Record<string, string | number | boolean>>

/** Settings that table handles share. A change applies to the operations that start after it. */
export interface Session {
  /** Overrides the config file and the built-in value. Throws on a misspelt key or a bad value. */
  set(key: string, value: string | number | boolean | bigint): Warning[]
  /** Undoes `set`, so that the config file's value or the built-in one applies again. */
  unset(key: string): void
  /** The value in effect, as text. Undefined when the key is unset and has no built-in value. */
  get(key: string): string | undefined
  /** The warnings about the values and the file that the session was created with. */
  readonly warnings: readonly Warning[]
}

export interface SessionOptions {
  /** A file in the syntax of `spark-defaults.conf`. Bytes may be UTF-8, UTF-16 or Latin-1. */
  readonly file?: ConfigFile
}

/** A value and where it came from. */
export interface SourcedValue {
  readonly value: string
  /** `table`, `session`, a config file's `name:line`, `global default (…)` with one of those two, or `built-in`. */
  readonly source: string
}

/** Every value given for each canonical key, the one in effect first. */
type Assignments = ReadonlyMap<string, readonly SourcedValue[]>

// A registered symbol and plain data, so that any copy of this package can read any other's sessions.
const ASSIGNMENTS = Symbol.for('siltlake.Session')
const SESSION = 'session'

/** Makes a session. `values` override the file. Throws on a misspelt key or a bad value. */
export function createSession(values: ConfigValues = {}, options: SessionOptions = {}): Session {
  checkOptions('createSession', options, ['file'])
  const assignments = new Map<string, SourcedValue[]>()
  const others = (key: string): SourcedValue[] => assignments.get(key)?.filter(({ source }) => source !== SESSION) ?? []
  const assign = (given: string, text: string, source: string): { key: string; warnings: Warning[] } => {
    const { key, value, warnings } = checkSetting(given, text)
    assignments.set(key, [{ value, source }, ...others(key)])
    return { key, warnings }
  }

  // By key, because a value that a later one overrides needs no warning.
  const warningsByKey = new Map<string, Warning[]>()
  if (options.file !== undefined) {
    const { name } = checkFile(options.file)
    for (const entry of parseConfFile(options.file)) {
      const { key, warnings } = atLine(name, entry.line, () => assign(entry.key, entry.value, `${name}:${entry.line}`))
      warningsByKey.set(key, warnings)
    }
  }
  for (const [given, text] of entriesOf(values, 'Settings')) {
    const { key, warnings } = assign(given, text, SESSION)
    warningsByKey.set(key, warnings)
  }

  const session: Session = {
    warnings: [...warningsByKey.values()].flat(),
    set: (key, value) => assign(key, textOf(key, value), SESSION).warnings,
    unset(given) {
      const key = settingKey(given)
      if (others(key).length > 0) assignments.set(key, others(key))
      else assignments.delete(key)
    },
    get(given) {
      const key = settingKey(given)
      return assignments.get(key)?.[0].value ?? builtInSetting(key)
    },
  }
  return Object.assign(session, { [ASSIGNMENTS]: assignments })
}

/** The session itself, or a new one with these values. */
export function toSession(config: Session | ConfigValues | undefined): Session {
  return isSession(config) ? config : createSession(config as ConfigValues | undefined)
}

/** A session that starts with the same values, over those of `file`, and changes apart from this one. */
export function copySession(session: Session, options: SessionOptions = {}): Session {
  const copy = createSession({}, options)
  const assignments = assignmentsOf(copy) as Map<string, readonly SourcedValue[]>
  for (const [key, values] of assignmentsOf(session)) assignments.set(key, [...values, ...(assignments.get(key) ?? [])])
  return Object.assign(copy, { warnings: [...copy.warnings, ...session.warnings] })
}

/** The values that were given in code, with `--conf` or by `set`, and not in a file. */
export function ownValues(session: Session): Map<string, string> {
  const own = [...assignmentsOf(session)].filter(([, [first]]) => first.source === SESSION)
  return new Map(own.map(([key, [first]]) => [key, first.value]))
}

export function assignmentsOf(session: Session): Assignments {
  if (isSession(session)) return session[ASSIGNMENTS]
  throw new DeltaError('INVALID_ARGUMENT', 'Expected a session. Make one with createSession')
}

export function builtInSetting(key: string): string | undefined {
  return getOwn<SettingDefinition>(SETTINGS, key)?.default ?? getOwn(FIXED_SETTINGS, key)?.[0]
}

/** The keys and texts of values that came from JavaScript. */
export function entriesOf(values: ConfigValues, what: string): [key: string, text: string][] {
  if (!isRecord(values)) throw new DeltaError('INVALID_ARGUMENT', `${what} must be a plain object of keys and values`)
  return Object.entries(values).map(([key, value]) => [key, textOf(key, value)])
}

function isSession(value: unknown): value is Session & { [ASSIGNMENTS]: Assignments } {
  return typeof value === 'object' && value !== null && ASSIGNMENTS in value
}

function checkFile(file: ConfigFile): ConfigFile {
  const isValid =
    typeof file?.name === 'string' && (typeof file.content === 'string' || ArrayBuffer.isView(file.content))
  if (isValid) return file
  throw new DeltaError('INVALID_ARGUMENT', 'file must be { name, content }, with the content as a string or bytes')
}

function atLine<T>(path: string, line: number, action: () => T): T {
  try {
    return action()
  } catch (error) {
    if (!(error instanceof DeltaError)) throw error
    throw new DeltaError(error.code, `${path}, line ${line}: ${error.message}`, { ...optionsOf(error), path, line })
  }
}
