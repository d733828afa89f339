import type { Warning } from '@siltlake/core'
import type { Option } from 'commander'
import { escapeControls } from './escape.ts'

/** A command line that is wrong in itself, whatever state any table is in. */
export class UsageError extends Error {
  readonly code = 'USAGE'
  readonly retryable = false

  constructor(problem: string, command?: string) {
    super(
      `${problem.replace(/\.$/, '')}${problem.endsWith('?') ? '' : '.'} See silt ${command ? `${command} ` : ''}--help`,
    )
  }
}

/** The errors that Siltlake raises on purpose. Told by shape, so that wrong usage is reported without loading it. */
function isExpected(error: unknown): error is Error & { code: string } {
  return error instanceof Error && 'retryable' in error && 'code' in error
}

export function formatError(error: unknown, asJson: boolean): string {
  const cause = error instanceof Error ? error.message : String(error)
  const fields = isExpected(error)
    ? { code: error.code, message: cause, ...Object.fromEntries(Object.entries(error)), name: undefined }
    : { code: 'UNEXPECTED', message: `Unexpected failure: ${cause}`, retryable: false }
  return formatMessage('error', fields, asJson)
}

export function formatWarning({ code, message }: Warning, asJson: boolean): string {
  return formatMessage('warning', { code, message }, asJson)
}

function formatMessage(kind: string, fields: Warning, asJson: boolean): string {
  return `${escapeControls(asJson ? JSON.stringify({ [kind]: fields }, exactly) : `${kind}: ${fields.message}`)}\n`
}

/** The values of an offending row that `JSON.stringify` would refuse or lose. */
function exactly(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key]
  if (original instanceof Uint8Array) return Buffer.from(original).toString('base64')
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value)
  return value instanceof Map ? [...value] : value
}

/** Quoted text, which is the user's; or an option as the API spells it, with or without its flag in brackets. */
const OPTION_NAME = /(?<!\w)'.*?'(?!\w)|(?<=^|\s)(?:\w+ \((--[a-z-]+)\)|[a-z]+[A-Z]\w*(?![\w/]|\.\w))/g

/** Makes an error's advice name this command's flags in place of the API's options. */
export function withFlagNames(error: unknown, options: readonly Option[]): unknown {
  if (!isExpected(error)) return error
  error.message = error.message.replace(
    OPTION_NAME,
    (text, flag?: string) =>
      options.find((option) => [option.long, option.attributeName()].includes(flag ?? text))?.long ?? text,
  )
  return error
}
