import type { FileSurvey } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Rows } from '../api/client.ts'
import { amount } from '../format.ts'
import { Grid } from '../widgets/grid.tsx'
import { rangeText } from './axis.ts'

/** The numbers behind the charts. */
export function FileList({ survey }: { survey: FileSurvey }): VNode {
  const data = useMemo(() => rowsOf(survey), [survey])
  const { files, numFiles, version } = survey
  const all = amount(numFiles, 'file')
  return (
    <section class="file-list">
      <h2>Files of version {version}</h2>
      <Grid
        label="Files"
        data={data}
        footer={files.length < numFiles ? `A sample of ${files.length} of ${all}` : all}
      />
    </section>
  )
}

function rowsOf({ files, columns }: FileSurvey): Rows {
  const hasPaths = files.some(({ path }) => path !== undefined)
  return {
    columns: [
      ...['bytes', 'rows', 'deleted rows'].map((name) => ({ name, type: 'bigint' })),
      ...columns.map(({ name }) => ({ name, type: 'range' })),
      ...(hasPaths ? [{ name: 'path', type: 'string' }] : []),
    ],
    rows: files.map(({ size, numRows = null, numDeletedRows, ranges, path }) =>
      [size, numRows, numDeletedRows, ranges.map(rangeText), path ?? []].flat(),
    ),
  }
}
