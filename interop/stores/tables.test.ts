import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { collect, tempFolder } from '@siltlake/testkit'
import { checkpoint, clone, deltaTable, history, scan, vacuum, write } from 'siltlake'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { CLOUDS, useCloud, useProxy } from './clouds.ts'

const MAIN = join(import.meta.dirname, '../../apps/cli/dist/main.js')
const DAY = 86_400_000
const ids = async (table: string) => (await scan(table).toArray()).map(({ id }) => Number(id)).sort((a, b) => a - b)
const isDelete = (request: string) => /^DELETE |\?delete|comp=batch|\/batch\//.test(request)

async function silt(...args: string[]): Promise<any[]> {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [MAIN, ...args, '--format', 'json'], {
    env: { ...process.env, AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: undefined },
  })
  expect(stderr).toBe('')
  return JSON.parse(stdout)
}

/** S3 then refuses a signature until the client has noticed that its clock is wrong. */
function skipAhead(days: number) {
  vi.setSystemTime(Date.now() + days * DAY)
  onTestFinished(() => void vi.useRealTimers())
}

describe.each(CLOUDS)('%s', (cloud) => {
  test('silt writes a table from a file in the store, and reads it', async () => {
    const { location, folder, open } = useCloud(cloud)
    await open().put(`${folder}/in.csv`, Buffer.from('id,part\n1,a b\n2,x=%2F/é\n'))
    await silt('write', `${location}/t`, `${location}/in.csv`, '--partition-by', 'part')
    expect(await silt('read', `${location}/t`, '--where', 'id = 2')).toEqual([{ id: 2, part: 'x=%2F/é' }])
  })

  test('a deep clone is copied by the server, and VACUUM and log clean-up delete in bulk', async () => {
    const { proxy, location, folder, open } = await useProxy(cloud)
    const [source, target] = [`${location}/source`, `${location}/target`]
    await write(
      source,
      [1, 2, 3].map((id) => ({ id, part: `a b%${id}` })),
      { partitionBy: ['part'] },
    )
    proxy.requests = []
    await clone(source, target)
    expect(
      proxy.requests.filter((request) => /^GET .*source.*\.parquet($|.*(GetObject|alt=media))/.test(request)),
    ).toEqual([])
    expect(await ids(target)).toEqual([1, 2, 3])

    await write(source, [{ id: 4, part: 'new' }], { mode: 'overwrite' })
    await write(source, [{ id: 5, part: 'new' }])
    skipAhead(40)
    proxy.requests = []
    expect((await vacuum(source)).metrics).toMatchObject({ numDeletedFiles: 3 })
    expect(proxy.requests.filter(isDelete)).toHaveLength(1)
    const left = await collect(open().list(`${folder}/source`))
    expect(left.map(({ path }) => path.split('/').at(-1))).toEqual(['_delta_log', 'part=new'])

    proxy.requests = []
    await checkpoint(source)
    expect(proxy.requests.filter(isDelete)).toHaveLength(2)
    expect(await history(source)).toHaveLength(1)
    expect(await ids(source)).toEqual([4, 5])
  })

  test("a log cannot lead to a local file or another bucket, and holds nothing of the store's credentials", async () => {
    const { proxy, location, url, folder, open, env } = await useProxy(cloud)
    const local = tempFolder()
    await write(local, [{ id: 1 }])
    const [file] = await collect((await deltaTable(local).snapshot()).files())
    const outside = [`file://${local}`, url.replace('lake', 'other'), `${proxy.endpoint}/other`, '../../../other']
    for (const [index, place] of outside.entries()) {
      await write(`${location}/${index}`, [{ id: 1 }])
      const add = {
        path: `${place}/${file.path}`,
        size: file.size,
        partitionValues: {},
        modificationTime: 1,
        dataChange: true,
      }
      await open().put(
        `${folder}/${index}/_delta_log/${'1'.padStart(20, '0')}.json`,
        Buffer.from(JSON.stringify({ add })),
      )
      await expect(ids(`${location}/${index}`)).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
    }
    expect(proxy.requests.filter((request) => request.includes('other'))).toEqual([])

    await clone(`${location}/0`, `${location}/shallow`, { shallow: true, version: 0 })
    expect(await ids(`${location}/shallow`)).toEqual([1])
    const commit = Buffer.from(await open().read(`${folder}/shallow/_delta_log/${'0'.repeat(20)}.json`)).toString()
    expect(commit).toContain(`"path":"${location}/0/`)
    for (const text of [proxy.endpoint, env.AWS_SECRET_ACCESS_KEY ?? 'AccountKey']) expect(commit).not.toContain(text)
  })
})

test('every command of silt that takes a table works on S3', async () => {
  const { location, folder, open } = useCloud('s3')
  const [table, copy, store] = [`${location}/t`, `${location.replace('s3:', 's3a:')}/copy`, open()]
  await store.put(`${folder}/in.csv`, Buffer.from('id,name\n1,a\n2,b\n3,c\n'))
  await store.put(`${folder}/more.csv`, Buffer.from('id,name\n3,C\n4,d\n'))
  const properties = ['delta.enableChangeDataFeed=true', 'delta.enableDeletionVectors=true'].flatMap((pair) => [
    '--property',
    pair,
  ])
  await silt('write', table, `${location}/in.csv`, ...properties)
  await silt('merge', table, `${location}/more.csv`, '--on', 'id')
  await silt('update', table, '--set', "name='B'", '--where', 'id = 2')
  await silt('delete', table, '--where', 'id = 1')
  await silt('revert', table, '--version', '3')
  await silt('optimize', table, '--zorder-by', 'id')
  const [rows, files, changes, commits] = await Promise.all([
    silt('read', table),
    silt('files', table),
    silt('changes', table, '--from', '3', '--to', '3'),
    silt('history', table),
    ...['describe', 'doctor', 'config', 'checkpoint', 'vacuum'].map((command) => silt(command, table)),
    silt('clone', table, copy),
  ])
  expect(rows.map(({ name }) => String(name)).sort()).toEqual(['B', 'C', 'a', 'd'])
  expect(changes).toMatchObject([{ id: 1, _change_type: 'delete' }])
  expect(commits).toHaveLength(6)
  await store.put(`${folder}/loose/a.parquet`, await store.read(`${folder}/t/${files[0].path}`))
  await Promise.all([silt('restore', table, '--version', '0'), silt('convert', `${location}/loose`)])
  expect(await Promise.all([table, copy, `${location}/loose`].map(ids))).toEqual([
    [1, 2, 3],
    [1, 2, 3, 4],
    [1, 2, 3, 4],
  ])
})
