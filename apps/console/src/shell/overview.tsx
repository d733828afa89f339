import type { ListedSchema, Listing } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { sqlHref, tableHref } from '../address.ts'
import { type Load, refreshAll } from '../api/use-load.ts'
import { Icon } from '../widgets/icon.tsx'
import { Empty, Loaded } from '../widgets/states.tsx'

const FIRST_TABLE = `CREATE TABLE stock (item STRING, count INT);
INSERT INTO stock VALUES ('bolt', 5), ('nut', 12);
SELECT * FROM stock`

export function Overview({ listing }: { listing: Load<Listing> }): VNode {
  return (
    <>
      <header class="page-head">
        <h1>Tables</h1>
        <button onClick={refreshAll}>
          <Icon name="refresh" /> Refresh
        </button>
      </header>
      <div class="page-body">
        <Loaded load={listing} what="tables">
          {({ schemas }) =>
            schemas.some(({ objects }) => objects.length > 0) ? (
              schemas.map((schema) => <SchemaSection key={schema.name} schema={schema} />)
            ) : (
              <Empty title="No tables yet" icon="table">
                <p>The tables and views that you own or have a grant on appear here.</p>
                <a class="button primary" href={sqlHref(FIRST_TABLE)}>
                  Create a table
                </a>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  )
}

function SchemaSection({ schema }: { schema: ListedSchema }): VNode {
  return (
    <section>
      <h2>{schema.name}</h2>
      {schema.comment && <p class="muted">{schema.comment}</p>}
      {schema.objects.length === 0 && <p class="muted">No tables in this schema.</p>}
      <ul class="tiles">
        {schema.objects.map(({ name, kind, owner }) => (
          <li key={name}>
            <a class="card" href={tableHref({ schema: schema.name, name })}>
              <Icon name={kind} />
              <b>{name}</b>
              <small>{owner ? `${kind}, owned by ${owner}` : kind}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  )
}
