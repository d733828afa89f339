import { checkOptions, DeltaError, messageOf, quote } from '@siltlake/core/internal'
import { withoutSecrets } from '../paths.ts'
import { REQUEST_OPTIONS } from '../remote/requests.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/**
 * Explains a failed `import()` of an SDK. Written as `import(name).catch(…)`, it also tells a bundler that the package
 * may be absent.
 */
export function sdkMissing(name: string, purpose: string): (cause: unknown) => never {
  return (cause) => {
    const isAbsent = /MODULE_NOT_FOUND/.test(String((cause as { code?: unknown } | null)?.code))
    const problem = isAbsent ? 'is not installed' : `cannot be loaded (${messageOf(cause).split('\n', 1)[0]})`
    const message = `${purpose} needs the package ${name}, which ${problem}. Run: npm install ${name}`
    throw new DeltaError('UNSUPPORTED_STORE', message, { cause })
  }
}

export interface RootSyntax {
  /** The function, for messages. */
  readonly name: string
  /** The first is given to a bare name. */
  readonly schemes: readonly string[]
  readonly host: RegExp
  readonly example: string
}

/** Checks the arguments of a cloud store: its root, as a name or a URL with no path, and its options. */
export function parseRoot(syntax: RootSyntax, root: string, options: object): { url: string; host: string } {
  checkOptions(syntax.name, options, ['client', ...REQUEST_OPTIONS])
  const [, scheme = syntax.schemes[0], host = ''] = /^(?:([a-z\d]+):\/\/)?([^/]*)\/?$/.exec(root) ?? []
  if (typeof root === 'string' && syntax.schemes.includes(scheme) && syntax.host.test(host))
    return { url: `${scheme}://${host}/`, host }
  const message = `${quote(withoutSecrets(String(root)))} does not name a bucket or container, as ${syntax.example} does`
  throw new DeltaError('INVALID_ARGUMENT', message)
}

/** An endpoint without what could be secret in it. */
export function bareEndpoint(endpoint: string): string {
  return withoutSecrets(endpoint).replace(/\/+$/, '')
}
