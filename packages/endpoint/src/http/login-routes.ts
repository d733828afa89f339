import { unescape } from 'node:querystring'
import { hasCode } from '@siltlake/core/internal'
import type { Identity } from '@siltlake/sql/internal'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { type Api, bearerToken } from './api.ts'
import { LOGIN_REQUEST } from './openapi.ts'

/** What someone who has not logged in may send. */
const bodyLimit = 8192

/** The routes that give tokens. */
export function loginRoutes(app: FastifyInstance, api: Api): void {
  const { access, logins, limits } = api.warehouse

  app.post<{ Body: { user: string; password: string } }>(
    '/api/v1/login',
    { bodyLimit, schema: { body: LOGIN_REQUEST } },
    async ({ body: { user, password }, ip }) => {
      const verify = (): Promise<Identity | undefined> => access.verifyPassword(user, password)
      const identity = await logins.attempt({ name: user, address: ip, via: 'http' }, verify)
      return { ...(await access.issueToken(identity, limits.tokenSeconds)), ...(await describe(identity, api)) }
    },
  )

  app.addContentTypeParser(
    'application/x-www-form-urlencoded',
    { parseAs: 'string' },
    async (_: unknown, body: string) => new URLSearchParams(body),
  )

  // RFC 6749, sections 4.4 and 5.
  app.post('/oauth/token', { bodyLimit }, async (request, reply) => {
    const refuse = (status: number, error: string, description: string): unknown =>
      reply.code(status).send({ error, error_description: description })
    const form = request.body
    if (!(form instanceof URLSearchParams) || !form.has('grant_type'))
      return refuse(400, 'invalid_request', 'Send a form with grant_type=client_credentials')
    if (form.get('grant_type') !== 'client_credentials')
      return refuse(400, 'unsupported_grant_type', 'The one grant type is client_credentials')
    const [name, secret] = basicCredentials(request) ?? [form.get('client_id') ?? '', form.get('client_secret') ?? '']
    try {
      const verify = (): Promise<Identity | undefined> => access.verifyClient(name, secret)
      const identity = await logins.attempt({ name, address: request.ip, via: 'http' }, verify)
      const { token, expiresIn } = await access.issueToken(identity, limits.tokenSeconds)
      return { access_token: token, token_type: 'Bearer', expires_in: expiresIn }
    } catch (error) {
      if (!hasCode(error, 'UNAUTHENTICATED')) throw error
      reply.header('www-authenticate', 'Basic realm="siltlake"')
      return refuse(401, 'invalid_client', 'The client id or the secret is wrong')
    }
  })
}

/** The routes about the token that the caller has. */
export function tokenRoutes(app: FastifyInstance, api: Api): void {
  app.get('/api/v1/me', (request) => describe(api.identityOf(request), api))
  app.post('/api/v1/logout', async (request, reply) => {
    await api.warehouse.access.revokeToken(bearerToken(request))
    return reply.code(204).send()
  })
}

async function describe(identity: Identity, { warehouse }: Api): Promise<{ user: string; admin: boolean }> {
  return { user: identity.name, admin: await warehouse.access.isAdmin(identity) }
}

function basicCredentials({ headers }: FastifyRequest): string[] | undefined {
  const encoded = /^Basic +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
  const pair = encoded && /^([^:]*):(.*)$/s.exec(Buffer.from(encoded, 'base64').toString())
  return pair ? pair.slice(1).map((part) => unescape(part)) : undefined
}
