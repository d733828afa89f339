// Stands between a client and a store on loopback, to count, delay or break its requests.
import { once } from 'node:events'
import { Agent, createServer, request as send } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
/** @import { IncomingMessage, ServerResponse } from 'node:http' */

/**
 * Runs in place of a request, and may change its headers. `forward` makes the real one, and gives a reply that is
 * passed on if it is returned. Otherwise the interceptor answers, or destroys the response.
 *
 * @callback Interceptor
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {() => Promise<IncomingMessage>} forward
 * @returns {Promise<IncomingMessage | void> | void}
 */

/**
 * @param {string} target The server's endpoint.
 * @param {{ delay?: number, tls?: { cert: string, key: string } }} options `delay` is in milliseconds.
 */
export async function startProxy(target, { delay = 0, tls } = {}) {
  const agent = new Agent({ keepAlive: true })
  const { hostname, port } = new URL(target)

  /**
   * @param {IncomingMessage} request
   * @returns {Promise<IncomingMessage>}
   */
  const forward = (request) =>
    new Promise((resolve, reject) => {
      const { method, headers, url: path } = request
      request.pipe(send({ hostname, port, agent, method, headers, path }, resolve).on('error', reject))
    })

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async function handle(request, response) {
    proxy.requests.push(`${request.method} ${request.url}`)
    if (delay > 0) await sleep(delay)
    const reply = await (proxy.intercept
      ? proxy.intercept(request, response, () => forward(request))
      : forward(request))
    if (reply) await pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers))
  }

  const server = tls ? createTlsServer(tls) : createServer()
  server.on('request', (request, response) => void handle(request, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const proxy = {
    endpoint: `http${tls ? 's' : ''}://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    /** @type {string[]} Each as its method and path. */
    requests: [],
    /** @type {Interceptor | undefined} */
    intercept: undefined,
    async stop() {
      agent.destroy()
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
  return proxy
}
