import { DeltaError } from '@siltlake/core/internal'

export const MOST_SCRIPT_BYTES: number = 16 * 2 ** 20

/** The text of a SQL file: UTF-8, or UTF-16 with a byte order mark. A guess at anything else could change its values. */
export function decodeScript(bytes: Uint8Array, path: string): string {
  if (bytes.length > MOST_SCRIPT_BYTES)
    throw new DeltaError('LIMIT_EXCEEDED', `${path} is over 16 MiB, too large for a script`, { path })
  const mark = (bytes[0] << 8) | bytes[1]
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch (cause) {
    throw new DeltaError('INVALID_INPUT', `${path} is not UTF-8 text; save it as UTF-8`, { path, cause })
  }
}
