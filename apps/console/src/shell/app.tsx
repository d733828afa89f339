import type { Listing } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { useEffect, useErrorBoundary, useRef, useState } from 'preact/hooks'
import { type Address, address } from '../address.ts'
import { get, toApiError } from '../api/client.ts'
import { type Login, login } from '../api/login.ts'
import { type Load, useLoad } from '../api/use-load.ts'
import { SqlPage } from '../sql/sql-page.tsx'
import { useStore } from '../store.ts'
import { TablePage } from '../table/table-page.tsx'
import { Icon } from '../widgets/icon.tsx'
import { Empty, Failure } from '../widgets/states.tsx'
import { Overview } from './overview.tsx'
import { Brand, Sidebar } from './sidebar.tsx'
import { SignIn } from './sign-in.tsx'

export function App(): VNode {
  const current = useStore(login)
  return typeof current === 'object' ? <Workspace login={current} /> : <SignIn hasExpired={current === 'expired'} />
}

function Workspace(props: { login: Login }): VNode {
  const place = useStore(address)
  const listing = useLoad((signal) => get<Listing>('console/tables', {}, signal), [])
  const [isMenuOpen, setMenuOpen] = useState(false)
  const main = useRef<HTMLElement>(null)
  const [section, schema, name] = place.path
  useEffect(() => {
    document.title = `${name ? `${schema}.${name}` : section === 'sql' ? 'SQL editor' : 'Tables'} · Siltlake`
    setMenuOpen(false)
    if (!main.current?.contains(document.activeElement)) main.current?.focus()
  }, [section, schema, name])
  return (
    <div class={isMenuOpen ? 'shell menu-open' : 'shell'}>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top-bar">
        <Brand />
        <button class="quiet menu" aria-expanded={isMenuOpen} onClick={() => setMenuOpen(!isMenuOpen)}>
          <Icon name="menu" /> Menu
        </button>
      </header>
      <Sidebar login={props.login} listing={listing} path={place.path} onPick={() => setMenuOpen(false)} />
      <main ref={main} tabIndex={-1}>
        <Page place={place} listing={listing} user={props.login.user} />
      </main>
    </div>
  )
}

function Page({ place, listing, user }: { place: Address; listing: Load<Listing>; user: string }): VNode {
  const [section, schema, name, tab = 'data'] = place.path
  const [fault, recover] = useErrorBoundary() as [unknown, () => void]
  useEffect(recover, [place])
  if (fault)
    return (
      <div class="page-body">
        <Failure error={toApiError(fault)} />
      </div>
    )
  if (section === undefined) return <Overview listing={listing} />
  if (section === 'sql') return <SqlPage key={place.query.q} user={user} linked={place.query.q} />
  if (section === 'tables' && name !== undefined)
    return <TablePage key={`${schema}/${name}`} table={{ schema, name }} tab={tab} query={place.query} />
  return (
    <Empty title="There is no such page">
      <a href="#/">See the tables</a>
    </Empty>
  )
}
