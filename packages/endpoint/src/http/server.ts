import { resolve } from 'node:path'
import fastifyStatic from '@fastify/static'
import { DeltaError, messageOf, parseJson, quote } from '@siltlake/core/internal'
import fastify, { type FastifyInstance, type FastifyReply, type FastifyServerOptions } from 'fastify'
import { shuttingDown } from '../errors.ts'
import type { ServeOptions } from '../serve.ts'
import { strictUtf8 } from '../text.ts'
import type { Warehouse } from '../warehouse.ts'
import { Api } from './api.ts'
import { consoleRoutes } from './console-routes.ts'
import { errorBody, failure } from './errors.ts'
import { loginRoutes, tokenRoutes } from './login-routes.ts'
import { OPENAPI } from './openapi.ts'
import { statementRoutes } from './statement-routes.ts'

const SAFE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
}

/** How long a request may take to arrive. */
const REQUEST_MILLIS = 60_000
/** A client keeps sockets open between its requests. */
const SOCKETS_PER_CONNECTION = 4
const LEAST_SOCKETS = 256

export async function createHttpServer(warehouse: Warehouse, options: ServeOptions): Promise<FastifyInstance> {
  const { limits } = warehouse
  const api = new Api(warehouse)
  const settings: FastifyServerOptions = {
    bodyLimit: limits.statementBytes,
    requestTimeout: REQUEST_MILLIS,
    frameworkErrors(_error, _request, reply: FastifyReply) {
      const error = errorBody(new DeltaError('INVALID_ARGUMENT', 'The URL is not valid'))
      void reply.code(400).headers(SAFE_HEADERS).send({ error })
    },
    ajv: { customOptions: { coerceTypes: false, removeAdditional: false, allowUnionTypes: true } },
    ...(options.tls && { https: options.tls }),
  }
  const app = fastify(settings)
  app.server.maxConnections = Math.max(LEAST_SOCKETS, limits.connections * SOCKETS_PER_CONNECTION)
  addConventions(app, api)
  app.get('/health', () => ({ status: 'ok' }))
  app.get('/openapi.json', () => OPENAPI)
  await app.register(async (open) => loginRoutes(open, api))
  await app.register(async (guarded) => {
    guarded.addHook('onRequest', (request) => api.authenticate(request))
    guarded.get('/metrics', (_, reply) =>
      reply.type('text/plain; version=0.0.4; charset=utf-8').send(warehouse.metrics.render(warehouse.gauges())),
    )
    tokenRoutes(guarded, api)
    statementRoutes(guarded, api)
    consoleRoutes(guarded, api)
  })
  if (options.consoleFolder !== undefined)
    await app.register(fastifyStatic, { root: resolve(options.consoleFolder), dotfiles: 'ignore', cacheControl: false })
  await app.ready()
  return app
}

/** What holds for every route: the headers, exact JSON, and the form of errors. */
function addConventions(app: FastifyInstance, api: Api): void {
  const { warehouse } = api
  app.addHook('onRequest', async (_, reply) => {
    reply.headers(SAFE_HEADERS)
    if (warehouse.isDraining) throw shuttingDown()
  })
  app.addHook('onResponse', async ({ socket }) => {
    if (warehouse.isDraining) socket.end()
  })
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, async (_: unknown, body: Buffer) => {
    try {
      return body.length === 0 ? undefined : parseJson(strictUtf8(body))
    } catch (cause) {
      // The parser quotes the body, which may hold a password.
      const problem = cause instanceof SyntaxError ? /at position \d+/.exec(cause.message)?.[0] : messageOf(cause)
      throw new DeltaError('INVALID_ARGUMENT', `The body is not JSON${problem ? ` (${problem})` : ''}`)
    }
  })
  app.setErrorHandler((thrown, request, reply) => {
    const { status, error } = failure(thrown, warehouse, request.routeOptions.bodyLimit, api.hasIdentity(request))
    if (status === 401) reply.header('www-authenticate', 'Bearer')
    if (status === 429 || status === 503) reply.header('retry-after', status === 429 ? 60 : 1)
    return reply.code(status).type('application/json').send({ error })
  })
  app.setNotFoundHandler(({ method, url }, reply) => {
    // The query may hold a token or a secret.
    const message = `There is no ${method} ${quote(url.split('?')[0])}; /openapi.json lists the routes`
    return reply.code(404).send({ error: errorBody(new DeltaError('INVALID_ARGUMENT', message)) })
  })
}
