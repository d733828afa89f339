import type { TableFacts } from '@siltlake/endpoint/internal'
import type { ComponentChildren, VNode } from 'preact'
import { formatBytes } from '../format.ts'
import { Facts, Sheet } from '../widgets/controls.tsx'
import type { ObjectFacts, TabProps } from './tab.ts'

type Property = ObjectFacts['properties'][number]

export function PropertiesTab({ facts }: TabProps): VNode {
  const isPlain = ({ source, note }: Property): boolean => source === 'built-in' && note === undefined
  const chosen = facts.properties.filter((property) => !isPlain(property))
  const plain = facts.properties.filter(isPlain)
  return (
    <>
      <div class="card">
        <Facts facts={{ Owner: facts.owner ?? 'nobody', ...(facts.kind === 'table' && storageFacts(facts)) }} />
      </div>
      <section>
        <h2>Properties that are set</h2>
        {chosen.length > 0 ? <Properties label="Properties that are set" rows={chosen} /> : <p class="muted">None.</p>}
      </section>
      {plain.length > 0 && (
        <section>
          <h2>Built-in values</h2>
          <Properties label="Built-in values" rows={plain} />
        </section>
      )}
    </>
  )
}

function storageFacts(facts: TableFacts): Record<string, ComponentChildren> {
  return {
    Protocol: `reader ${facts.minReaderVersion}, writer ${facts.minWriterVersion}`,
    'Target file size': `${formatBytes(facts.targetFileSize.bytes)} (${facts.targetFileSize.reason})`,
    Features: facts.features.join(', ') || 'none',
    Location: facts.location && <code>{facts.location}</code>,
  }
}

function Properties({ label, rows }: { label: string; rows: readonly Property[] }): VNode {
  return (
    <Sheet label={label} headings={['Property', 'Value', 'Comes from']}>
      {rows.map(({ key, value, source, overrides, note }) => (
        <tr key={key}>
          <th scope="row">{key}</th>
          <td>{value === undefined ? <i class="null">unset</i> : <code>{value}</code>}</td>
          <td>
            <span class={source === 'built-in' ? 'badge' : 'badge accent'}>{source}</span>
            {overrides.map((lower, at) => (
              <small key={at}>
                over <code>{lower.value}</code> from {lower.source}
              </small>
            ))}
            {note && <small class="caution">{note}</small>}
          </td>
        </tr>
      ))}
    </Sheet>
  )
}
