import { once } from 'node:events'
import { readFile, stat } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

export interface WebServer {
  /** With no slash at the end. */
  readonly url: string
  requests: IncomingMessage[]
  /** Runs in place of a request. `serve` gives the usual answer. */
  intercept: ((request: IncomingMessage, response: ServerResponse, serve: () => Promise<void>) => unknown) | undefined
}

/** Serves a folder's files on loopback, with ranges and without listings, until the running test ends. */
export async function serveFolder(folder: string): Promise<WebServer> {
  const server = createServer((request, response) => {
    web.requests.push(request)
    const serve = (): Promise<void> =>
      sendFile(folder, request, response).catch(() => void response.writeHead(404).end())
    if (web.intercept) web.intercept(request, response, serve)
    else void serve()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const web: WebServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    intercept: undefined,
  }
  return web
}

async function sendFile(
  folder: string,
  { url = '', headers }: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = join(folder, join('/', decodeURIComponent(url.split('?')[0])))
  const [bytes, { mtime, mtimeMs, ino }] = await Promise.all([readFile(path), stat(path)])
  const range = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? '')
  const start = Number(range?.[1] ?? 0)
  const body = bytes.subarray(start, range?.[2] ? Number(range[2]) + 1 : undefined)
  response.writeHead(range ? (body.length > 0 ? 206 : 416) : 200, {
    'content-length': body.length,
    'last-modified': mtime.toUTCString(),
    etag: `"${ino}-${mtimeMs}"`,
    ...(range && body.length > 0 && { 'content-range': `bytes ${start}-${start + body.length - 1}/${bytes.length}` }),
  })
  response.end(body)
}
