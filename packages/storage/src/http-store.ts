import { checkOptions, DeltaError, quote } from '@siltlake/core/internal'
import { decodePath, withoutSecrets } from './paths.ts'
import { chunksOf, download } from './remote/body.ts'
import { type Attempt, bareTag, encodeKey, rangeHeader, type ReadDriver } from './remote/driver.ts'
import { Fault } from './remote/fault.ts'
import { RemoteReader } from './remote/reader.ts'
import { REQUEST_OPTIONS, type RequestOptions, Requests } from './remote/requests.ts'
import type { RemoteAccess, Store } from './store.ts'

export interface HttpStoreOptions extends RequestOptions {
  /** Sent with every request, and never to another origin. */
  readonly headers?: Readonly<Record<string, string>>
  /** Used in place of the global `fetch`. */
  readonly fetch?: typeof fetch
  /** For a server that answers 403 for a missing file, as a bucket does that may be read but not listed. */
  readonly forbiddenIsMissing?: boolean
}

/**
 * The files under an `http:` or `https:` URL, read-only and without listing. The URL's query, such as a signature, and
 * its user and password go with every request, and are left out of the store's `url`.
 */
export function httpStore(baseUrl: string, options: HttpStoreOptions = {}): Store & RemoteAccess {
  checkOptions('httpStore', options, ['headers', 'fetch', 'forbiddenIsMissing', ...REQUEST_OPTIONS])
  const base = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined
  if (!base || !/^https?:$/.test(base.protocol))
    throw new DeltaError('INVALID_ARGUMENT', `${quote(withoutSecrets(String(baseUrl)))} is not an HTTP URL`)
  const url = base.origin + base.pathname.replace(/\/?$/, '/')
  const driver = httpDriver(url, base, options)
  const requests = new Requests(url, {
    ...options,
    concurrency: options.concurrency ?? 32,
    retries: options.retries ?? 4,
  })
  const reader = new RemoteReader(url, requests, () => Promise.resolve(driver))
  const refuse = (verb: string, path: string): Promise<never> => {
    const message = `Cannot ${verb} ${url}${path}: over HTTP, files can only be read by name`
    return Promise.reject(new DeltaError('UNSUPPORTED_STORE', message, { path: url + path }))
  }
  return {
    url,
    remote: {
      concurrency: requests.concurrency,
      canList: false,
      identity: () => Promise.resolve(url),
      readTagged: (path, range) => reader.read(path, range),
    },
    read: async (path, range) => (await reader.read(path, range)).bytes,
    stat: (path, call) => reader.stat(path, call),
    list: (folder) => ({ [Symbol.asyncIterator]: () => ({ next: () => refuse('list', folder) }) }),
    put: (path) => refuse('write', path),
    delete: (path) => refuse('delete', path),
  }
}

function httpDriver(url: string, base: URL, options: HttpStoreOptions): ReadDriver {
  const common = toHeaders(base, options.headers)
  // On a redirect to another origin, fetch drops Authorization but would pass on any other header.
  const redirect = [...common.keys()].every((name) => name === 'authorization') ? 'follow' : 'manual'

  async function request(
    method: string,
    key: string,
    range: string | undefined,
    { signal }: Attempt,
  ): Promise<Response> {
    const headers = new Headers(common)
    if (range) headers.set('range', range)
    // Sizes and ranges count the bytes as stored. Browsers ignore this, and decide for themselves.
    headers.set('accept-encoding', 'identity')
    // A cached "not found" would hide a new commit.
    const init = { method, headers, signal, redirect, cache: 'no-store' } as const
    const response = await (options.fetch ?? fetch)(url + encodeKey(key) + base.search, init).catch(
      (error: unknown) => {
        // A browser does not say why.
        const isBare = error instanceof TypeError && error.cause === undefined
        throw isBare
          ? new Fault('NetworkError', 'the request failed: the server is down, or does not allow CORS')
          : error
      },
    )
    if (response.ok) return response
    await response.body?.cancel().catch(() => {})
    const { statusText } = response
    const status = response.status === 403 && options.forbiddenIsMissing ? 404 : response.status
    const reason = status < 400 ? 'it redirects, which is not followed with custom headers' : statusText
    throw new Fault('', reason || 'the request failed', status, response.headers.get('retry-after'))
  }

  const driver: ReadDriver = {
    identity: url,
    async get(key, start, end, attempt) {
      const { headers, body, status } = await request('GET', key, rangeHeader(start, end), attempt)
      const contentLength = lengthOf(headers)
      // Across origins, a browser shows Content-Range only if the server exposes it.
      const assumed = status === 206 && contentLength ? `bytes ${start}-${start + contentLength - 1}/*` : undefined
      const contentRange = headers.get('content-range') ?? assumed
      const reply = { ...versionOf(headers), chunks: chunksOf(body), contentLength, contentRange }
      const fetched = await download(reply, start, end, attempt)
      if (status !== 206 || /\/\d+$/.test(contentRange ?? '')) return fetched
      // The file may go on past a range that came back full.
      const isFull = fetched.bytes.length === (end ?? Infinity) - start
      return isFull ? { ...fetched, info: await driver.head(key, attempt) } : fetched
    },
    async head(key, attempt) {
      const response = await request('HEAD', key, undefined, attempt).catch((error: unknown) => {
        if (error instanceof Fault && (error.status === 405 || error.status === 501)) return undefined
        throw error
      })
      const size = response && lengthOf(response.headers)
      if (response && size !== undefined) return { ...versionOf(response.headers), size }
      return (await driver.get(key, 0, undefined, attempt)).info
    },
  }
  return driver
}

function toHeaders({ username, password }: URL, given: HttpStoreOptions['headers']): Headers {
  try {
    const headers = new Headers(given)
    const user = new TextEncoder().encode(`${decodePath(username)}:${decodePath(password)}`)
    if (username || password) headers.set('authorization', `Basic ${btoa(String.fromCharCode(...user))}`)
    return headers
  } catch {
    // The error would quote the value.
    throw new DeltaError('INVALID_ARGUMENT', 'headers must be an object of valid HTTP header names and values')
  }
}

/** Unknown for a body that is compressed on its way. */
function lengthOf(headers: Headers): number | undefined {
  const length = headers.get('content-length')
  return length === null || (headers.get('content-encoding') ?? 'identity') !== 'identity' ? undefined : Number(length)
}

function versionOf(headers: Headers): { tag: string; modifiedAt: number } {
  const modified = headers.get('last-modified') ?? ''
  return { tag: bareTag(headers.get('etag')) || modified, modifiedAt: Date.parse(modified) || 0 }
}
