// For a binary column, PostgreSQL reads '\x00ff' as two bytes, and Spark as the six of its text.
import { DeltaError, quote } from '@siltlake/core/internal'
import { guarded, type OpenSession, type ParsedStatement, StatementContext, textOf } from '@siltlake/sql/internal'
import { visitPlaces } from './marker-types.ts'

/** Refuses a change that would take the text for the bytes. */
export async function refuseBareBytea(
  { state }: OpenSession,
  parsed: ParsedStatement,
  options: { readonly params: readonly unknown[]; readonly signal: AbortSignal },
): Promise<void> {
  if (!textOf(parsed.source).includes('\\x')) return
  const context = new StatementContext(state, parsed, options)
  await guarded(context, () =>
    visitPlaces(context, (expr, { kind }) => {
      const text = kind === 'binary' && expr.kind === 'literal' ? expr.value : undefined
      if (typeof text === 'string' && text.startsWith('\\x'))
        throw new DeltaError('INVALID_VALUE', `${quote(text)} is text here; for the bytes, write ::bytea after it`)
    }),
  )
}
