// Users' names, paths and conditions as parts of a statement for Spark.
import { resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { DeltaError, quote } from '@siltlake/core/internal'
import { parseExpression, tokenize } from '@siltlake/expr/internal'
import { decodePath, isUrl, withoutSecrets } from '@siltlake/storage/internal'

export function sparkName(...parts: readonly string[]): string {
  return parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.')
}

/** A location as Hadoop spells it: not percent-encoded, and with a scheme, since a cluster's default may be HDFS. */
function sparkPath(location: string): string {
  if (location === '' || location.includes('\0'))
    throw new DeltaError('INVALID_ARGUMENT', 'A table must be a path or a URL')
  const isFile = /^file:\/(?!\/[^/])|^file:\/\/localhost\//i.test(location)
  if (isFile || !isUrl(location)) {
    const path = resolve(
      isFile ? fileURLToPath(location.replace(/[?#]|%(?![\da-f]{2})/gi, encodeURIComponent)) : location,
    )
    return `file:${path.startsWith('/') ? '' : '/'}${path.replaceAll(sep, '/')}`
  }
  const table = withoutSecrets(location)
  if (table !== location)
    throw new DeltaError(
      'INVALID_ARGUMENT',
      `Credentials in the URL of ${quote(table)} are not sent to Spark; the cluster uses its own`,
      { table },
    )
  if (/^(?:memory|https?|file):/i.test(location))
    throw new DeltaError('UNSUPPORTED_STORE', `Spark cannot reach the table at ${quote(table)}`, { table })
  return decodePath(location)
}

export function sparkTable(location: string, format = 'delta'): string {
  return `${format}.${sparkName(sparkPath(location))}`
}

/** Refuses text that is more than one expression, and so could add a clause. */
export function sparkCondition(text: string): string {
  parseExpression(text)
  const tokens = tokenize(text)
  return `(${text.slice(tokens[0].start, tokens[tokens.length - 2].end)})`
}

/** The refusal of something that only Siltlake's own engine does. */
export function notOnSpark(feature: string, advice = 'Run it without an engine'): DeltaError {
  return new DeltaError('UNSUPPORTED_FEATURE', `Spark has no ${feature}. ${advice}`, { feature })
}
