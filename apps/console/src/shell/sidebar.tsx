import type { Listing } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { tableHref } from '../address.ts'
import { post } from '../api/client.ts'
import { endLogin, type Login } from '../api/login.ts'
import type { Load } from '../api/use-load.ts'
import { Icon } from '../widgets/icon.tsx'
import { ThemePicker } from './theme.tsx'

export function Brand(): VNode {
  return (
    <a class="brand" href="#/">
      <img src="logo.svg" alt="" width={26} height={26} /> Siltlake
    </a>
  )
}

interface SidebarProps {
  readonly login: Login
  readonly listing: Load<Listing>
  readonly path: readonly string[]
  readonly onPick: () => void
}

export function Sidebar({ login, listing, path, onPick }: SidebarProps): VNode {
  const [search, setSearch] = useState('')
  const link = (href: string, isHere: boolean): object => ({ href, 'aria-current': isHere && 'page', onClick: onPick })
  const wanted = search.trim().toLowerCase()
  const groups = (listing.value?.schemas ?? [])
    .map(({ name: schema, objects }) => ({
      schema,
      objects: objects.filter(({ name }) => `${schema}.${name}`.includes(wanted)),
    }))
    .filter(({ objects }) => objects.length > 0)
  return (
    <aside class="sidebar">
      <nav aria-label="Pages">
        <a {...link('#/', path.length === 0)}>
          <Icon name="home" /> Tables
        </a>
        <a {...link('#/sql', path[0] === 'sql')}>
          <Icon name="sql" /> SQL editor
        </a>
      </nav>
      <input
        type="search"
        aria-label="Find a table"
        placeholder="Find a table"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <nav aria-label="Tables" class="tree">
        {groups.map(({ schema, objects }) => (
          <details key={schema} open>
            <summary>{schema}</summary>
            {objects.map(({ name, kind }) => (
              <a key={name} {...link(tableHref({ schema, name }), path[1] === schema && path[2] === name)}>
                <Icon name={kind} /> <span>{name}</span>
              </a>
            ))}
          </details>
        ))}
        {groups.length === 0 && <p class="muted">{whyEmpty(listing, wanted)}</p>}
      </nav>
      <footer>
        <p>
          <b>{login.user}</b> {login.admin && login.user !== 'admin' && <span class="badge">admin</span>}
        </p>
        <button class="quiet" onClick={() => void signOut()}>
          Sign out
        </button>
        <ThemePicker />
      </footer>
    </aside>
  )
}

function whyEmpty({ value, error }: Load<Listing>, wanted: string): string {
  if (error) return 'The tables did not load'
  if (!value) return 'Loading…'
  return wanted ? 'No name matches' : 'No tables'
}

async function signOut(): Promise<void> {
  // The page forgets the token even if the server cannot be told to revoke it.
  await post('logout', {}, AbortSignal.timeout(5000)).catch(() => undefined)
  endLogin('none')
}
