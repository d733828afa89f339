// What a server needs: who a client is, and the guard for that client's session.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { DeltaError, formatPath, getOwn, quote } from '@siltlake/core/internal'
import type { Guard, Securable } from '../access.ts'
import { type CatalogState, displayName } from '../workspace/entries.ts'
import { Workspace } from '../workspace/workspace.ts'
import { audit } from './audit.ts'
import {
  accessOf,
  ADMINS,
  findPrincipal,
  hasAdmin,
  newPrincipal,
  principalById,
  type PrincipalKind,
  principalName,
  withAccess,
  withPrincipal,
} from './principals.ts'
import { Rights } from './rules.ts'
import { decoySalting, keysOf, MOST_PASSWORD_LENGTH, type Salting } from './scram.ts'
import { type Bearer, Tokens } from './tokens.ts'
import { type Credential, credentialsOf, isLive, Vault } from './vault.ts'

/** Who logged in, and by which password or secret. It ends with either. */
export interface Identity extends Bearer {
  readonly name: string
}

/** For a name that cannot log in there are no keys. A service principal has a pair for each secret. */
export interface ScramVerifier {
  readonly salt: Uint8Array
  readonly iterations: number
  readonly keys: { storedKey: Uint8Array; serverKey: Uint8Array; identity: Identity }[]
}

export interface LoginEvent {
  readonly name: string
  readonly ok: boolean
  readonly via: string
  readonly address: string
}

interface Candidates {
  readonly salting: Salting
  readonly all: readonly (Credential & { readonly identity: Identity })[]
}

const FIRST_ADMIN = 'admin'
const MOST_TOKEN_SECONDS = 24 * 60 * 60

export function accessControl(options: { readonly workspace?: string } = {}): AccessControl {
  return new AccessControl(new Workspace(options.workspace))
}

export class AccessControl {
  readonly #workspace: Workspace
  readonly #vault: Vault
  readonly #tokens: Tokens
  readonly #decoyKey = randomBytes(32).toString('base64')

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#vault = new Vault(workspace)
    this.#tokens = new Tokens(workspace)
  }

  /** Creates the user `admin`, once in the life of a workspace. Gives the password only if it made one up. */
  async bootstrap(given?: string): Promise<string | undefined> {
    const { catalog } = this.#workspace
    if (!needsFirstAdmin(await catalog.read())) return undefined
    const admin = { ...newPrincipal('user', FIRST_ADMIN), groups: [ADMINS] }
    const password = given ?? randomBytes(18).toString('base64url')
    await this.#vault.setPassword(admin.id, password)
    const isFirst = await catalog.update((state) =>
      needsFirstAdmin(state) ? withAccess(withPrincipal(state, admin), { hasStarted: true }) : undefined,
    )
    if (!isFirst) {
      await this.#vault.forget(admin.id)
      return undefined
    }
    // The password must reach the caller, whatever becomes of the record.
    await audit(this.#workspace, { event: 'CREATE USER', detail: `${FIRST_ADMIN}, the first admin` }).catch(() => {})
    return given === undefined ? password : undefined
  }

  async scramVerifier(name: string): Promise<ScramVerifier> {
    const { salting, all } = await this.#candidates(name)
    const keys = all.map(({ storedKey, serverKey, identity }) => ({
      storedKey: bytesOf(storedKey),
      serverKey: bytesOf(serverKey),
      identity,
    }))
    return { salt: bytesOf(salting.salt), iterations: salting.iterations, keys }
  }

  verifyPassword(name: string, password: string): Promise<Identity | undefined> {
    return this.#verify('user', name, password)
  }

  /** A service principal's client id is its name. */
  verifyClient(clientId: string, secret: string): Promise<Identity | undefined> {
    return this.#verify('service principal', clientId, secret)
  }

  /** The token never outlasts the secret that it was given for. */
  async issueToken(identity: Identity, lifetimeSeconds: number): Promise<{ token: string; expiresIn: number }> {
    if (!(lifetimeSeconds > 0 && lifetimeSeconds <= MOST_TOKEN_SECONDS))
      throw new DeltaError('INVALID_ARGUMENT', `A token lasts from 1 to ${MOST_TOKEN_SECONDS} seconds`)
    const credential = await this.#credentialOf(identity)
    if (!credential) throw ended()
    const now = Date.now()
    const expiresAt = Math.min(now + Math.ceil(lifetimeSeconds * 1000), credential.expiresAt ?? Infinity)
    return { token: await this.#tokens.issue(identity, expiresAt), expiresIn: Math.ceil((expiresAt - now) / 1000) }
  }

  async verifyToken(token: string): Promise<Identity | undefined> {
    const bearer = await this.#tokens.bearerOf(token)
    if (!bearer) return undefined
    const [catalog, credential] = await Promise.all([this.#workspace.catalog.read(), this.#credentialOf(bearer)])
    const principal = principalById(catalog, bearer.principal)
    return principal && credential && { name: principal.name, principal: principal.id, credential: credential.id }
  }

  revokeToken(token: string): Promise<void> {
    return this.#tokens.revoke(token)
  }

  async isAdmin(identity: Identity): Promise<boolean> {
    return rightsOf(identity, await this.#workspace.catalog.read())?.isAdmin ?? false
  }

  /** For `openSession`. It decides by the catalog that each statement sees, and so remembers nothing. */
  guard(identity: Identity): Guard {
    const refuse = async (error: DeltaError, detail = error.message): Promise<never> => {
      await audit(this.#workspace, { event: 'REFUSED', principal: identity.name, detail }).catch(() => {})
      throw error
    }
    return {
      user: identity.name,
      admit: async (catalog) => {
        if (!rightsOf(identity, catalog) || !(await this.#credentialOf(identity))) await refuse(ended())
      },
      async check(access, catalog) {
        const rights = rightsOf(identity, catalog)
        if (!rights) return refuse(ended())
        const refusal = rights.refusal(access)
        if (refusal === undefined) return undefined
        const facts = { condition: 'INSUFFICIENT_PERMISSIONS' }
        const error = new DeltaError('PERMISSION_DENIED', `Permission denied: ${refusal}`, facts)
        return refuse(error, `${access.action} ${nameOf(access.on)}: ${refusal}`)
      },
      borrows: ({ action, on }, catalog) => rightsOf(identity, catalog)?.refusal({ action, on }) !== undefined,
      restricts: (catalog) => !rightsOf(identity, catalog)?.isAdmin,
      shows: (on, catalog) => rightsOf(identity, catalog)?.shows(on) ?? false,
    }
  }

  /** A name that is nobody's is left out: it may be a password, typed in the wrong field. */
  async recordLogin({ name, ok, via, address }: LoginEvent): Promise<void> {
    const principal = findPrincipal(await this.#workspace.catalog.read(), principalName(name))?.name
    await audit(this.#workspace, { event: ok ? 'LOGIN' : 'LOGIN FAILED', principal, detail: `${via} from ${address}` })
  }

  /** Reads and hashes as much for an unknown name as for a known one. */
  async #verify(kind: PrincipalKind, name: string, secret: string): Promise<Identity | undefined> {
    if (secret.length > MOST_PASSWORD_LENGTH) return undefined
    const { salting, all } = await this.#candidates(name, kind)
    const given = bytesOf((await keysOf(secret, salting)).storedKey)
    return all.filter(({ storedKey }) => timingSafeEqual(given, bytesOf(storedKey))).at(0)?.identity
  }

  async #candidates(given: string, kind?: PrincipalKind): Promise<Candidates> {
    const name = principalName(given)
    const [catalog, vault] = await Promise.all([this.#workspace.catalog.read(), this.#vault.read()])
    const decoy = decoySalting(vault.decoyKey ?? this.#decoyKey, name)
    const principal = findPrincipal(catalog, name)
    const own = principal && principal.kind === (kind ?? principal.kind) && getOwn(vault.principals, principal.id)
    if (!principal || !own) return { salting: decoy, all: [] }
    const all = own.all
      .filter(isLive)
      .map((each) => ({ ...each, identity: { name, principal: principal.id, credential: each.id } }))
    return { salting: own, all }
  }

  async #credentialOf({ principal, credential }: Bearer): Promise<Credential | undefined> {
    return credentialsOf(await this.#vault.read(), principal).find((each) => each.id === credential && isLive(each))
  }
}

const known = new WeakMap<CatalogState, Map<string, Rights>>()

function rightsOf({ principal: id }: Identity, catalog: CatalogState): Rights | undefined {
  const principal = principalById(catalog, id)
  if (!principal) return undefined
  const all = known.get(catalog) ?? new Map<string, Rights>()
  known.set(catalog, all)
  if (!all.has(id)) all.set(id, new Rights(catalog, principal))
  return all.get(id)
}

function needsFirstAdmin(catalog: CatalogState): boolean {
  if (accessOf(catalog).hasStarted) return false
  if (!findPrincipal(catalog, FIRST_ADMIN)) return true
  if (hasAdmin(catalog)) return false
  const message = `The name ${FIRST_ADMIN} is taken, and nobody is an admin; in silt sql, run ALTER GROUP ${ADMINS} ADD USER name`
  throw new DeltaError('PRINCIPAL_EXISTS', message)
}

function nameOf(on: Securable): string {
  switch (on.kind) {
    case 'schema':
      return `schema ${formatPath([on.entry.name])}`
    case 'object':
      return `${on.entry.kind} ${displayName(on.entry)}`
    case 'path':
      return `path ${quote(on.location)}`
    default:
      return on.kind
  }
}

function ended(): DeltaError {
  return new DeltaError('UNAUTHENTICATED', 'The password or secret of this login no longer holds; log in again')
}

function bytesOf(base64: string): Uint8Array {
  return Buffer.from(base64, 'base64')
}
