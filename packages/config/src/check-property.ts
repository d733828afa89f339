import { DeltaError, didYouMean, getOwn, quote } from '@siltlake/core/internal'
import { afterPrefix, type PropertyDefinition } from './definition.ts'
import { UNSUPPORTED_PREFIX, UNSUPPORTED_PROPERTIES } from './other-keys.ts'
import { FEATURE_PREFIX, PROPERTIES, PROTOCOL_KEYS } from './properties.ts'
import { checkValue, configError, integer, oneOf } from './value-types.ts'

/**
 * The text to store for a canonical `delta.` key, or undefined when the key is unknown.
 * Messages name `shown`, which differs from `key` for a global default.
 */
export function checkProperty(key: string, text: string, shown: string): string | undefined {
  if (key.startsWith(FEATURE_PREFIX)) return checkValue(shown, oneOf(['supported', 'enabled']), text).stored
  if (PROTOCOL_KEYS.includes(key))
    return checkValue(shown, integer(1, key === 'delta.minReaderVersion' ? 3 : 7), text).stored
  const definition = getOwn<PropertyDefinition>(PROPERTIES, key)
  if (!definition) return checkUnsupported(key, text, shown)
  if (definition.internal) throw configError(shown, `${shown} is maintained by the table itself and cannot be set`)
  const { type, least } = definition
  const { value, stored } = checkValue(shown, type, text)
  if (least !== undefined && Number(value) < Number(type.read(least))) {
    const reason = 'running readers and writers may still need the files'
    throw configError(shown, `${shown} must be at least ${least}, not ${quote(text)}: ${reason}`, text)
  }
  return stored
}

function checkUnsupported(key: string, text: string, shown: string): string | undefined {
  const harmless = getOwn(UNSUPPORTED_PROPERTIES, key)
  if (harmless === undefined && afterPrefix(key, UNSUPPORTED_PREFIX) === undefined) return undefined
  if (text.trim().toLowerCase() === harmless) return harmless
  const message = `Siltlake does not support ${quote(shown)} set to ${quote(text)}. Leave it unset`
  throw new DeltaError('UNSUPPORTED_FEATURE', message, { key: shown, value: text })
}

export function unknownKey(kind: string, key: string, candidates: Iterable<string>): DeltaError {
  return configError(key, `There is no ${kind} ${quote(key)}.${didYouMean(key, candidates)}`)
}
