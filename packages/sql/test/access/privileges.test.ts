import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseScript, STATEMENT_KINDS } from '@siltlake/sql/internal'
import { expect, test } from 'vitest'
import { filesIn, guardedLake } from './guarded-lake.ts'
import { STATEMENTS } from './statements.ts'

const ALL = 'nothing USAGE SELECT MODIFY CREATE see'

/** Each user's grants on the schema, and what they amount to. */
const USERS: Record<string, [grants: string, holds: string]> = {
  nobody: ['', 'nothing'],
  outsider: ['SELECT, MODIFY, CREATE', 'nothing'],
  visitor: ['USAGE', 'nothing USAGE'],
  reader: ['USAGE, SELECT', 'nothing USAGE SELECT see'],
  writer: ['USAGE, MODIFY', 'nothing USAGE MODIFY see'],
  creator: ['USAGE, CREATE', 'nothing USAGE CREATE'],
  denied: ['ALL PRIVILEGES', 'nothing USAGE CREATE'],
  granted: ['ALL PRIVILEGES', ALL],
  keeper: ['', `${ALL} own`],
}

const SET_UP = `
  CREATE USER other; CREATE GROUP team WITH USER denied; CREATE SERVICE PRINCIPAL robot; CREATE SCHEMA s;
  CREATE TABLE s.t (id INT, word STRING, k STRING) PARTITIONED BY (k) TBLPROPERTIES (delta.enableChangeDataFeed = true);
  INSERT INTO s.t VALUES (1, 'classified', 'a');
  CREATE TABLE s.e LOCATION '$DIR/outside' AS VALUES (1);
  CREATE VIEW s.v AS SELECT * FROM s.t;
  ${['SCHEMA s', 'TABLE s.t', 'TABLE s.e', 'VIEW s.v'].map((on) => `ALTER ${on} OWNER TO keeper;`).join('')}
  ${['s.t', 's.e', 's.v'].map((on) => `DENY ALL PRIVILEGES ON ${on} TO team;`).join('')}
  ${Object.entries(USERS)
    .map(([name, [grants]]) => grants && `GRANT ${grants} ON SCHEMA s TO ${name};`)
    .join('')}`

const CASES = Object.entries(STATEMENTS).flatMap(([kind, byNeeds]) =>
  Object.entries(byNeeds).flatMap(([needs, texts]) => texts.map((text) => ({ kind, needs: needs.split(' '), text }))),
)

test('the table lists every kind of statement', () => {
  const listed = CASES.map(({ text }) => parseScript(text)[0].statement.kind)
  expect(listed).toEqual(CASES.map(({ kind }) => kind))
  expect(new Set(listed)).toEqual(new Set(STATEMENT_KINDS))
})

test('each statement runs for just those who hold what it needs, and a refusal changes no file', async () => {
  const { folder, connect } = await guardedLake(Object.keys(USERS), SET_UP)
  mkdirSync(join(folder, 'landing'))
  writeFileSync(join(folder, 'landing', 'a.csv'), 'id,word,k\n2,two,b\n')
  const restore = keep(folder)
  const wrong: string[] = []
  for (const [user, [, holds]] of [...Object.entries(USERS), ['admin', ['', `${ALL} own admin`]] as const]) {
    let sql = await connect(user)
    const isHeld = ({ needs }: (typeof CASES)[number]) => needs.every((need) => holds.split(' ').includes(need))
    async function attempt(text: string, expected: string) {
      const [outcome, told] = await sql(text).then(
        (rows) => ['allowed', JSON.stringify(rows)],
        (error) => [error.code, `${error.message} ${JSON.stringify(error)}`],
      )
      if (outcome !== expected) wrong.push(`${user}: ${text}: ${outcome} ${told}`)
      if (user !== 'admin' && told.includes(folder)) wrong.push(`${user}: ${text} told a path: ${told}`)
      if (!holds.includes('SELECT') && told.includes('classified')) wrong.push(`${user}: ${text} told a row`)
    }
    for (const { text } of CASES.filter((each) => !isHeld(each))) await attempt(text, 'PERMISSION_DENIED')
    if (restore()) wrong.push(`${user}: a refused statement changed files`)
    for (const { kind, text } of CASES.filter(isHeld)) {
      await attempt(text, 'allowed')
      if (/^(?:SELECT|SHOW|DESCRIBE|EXPLAIN)/.test(kind)) continue
      restore()
      sql = await connect(user)
    }
  }
  expect(wrong).toEqual([])
})

/** Gives a function that puts the folder's files back, but for the audit log, and says if any had come or gone. */
function keep(folder: string): () => boolean {
  const list = () => filesIn(folder).filter((file) => !file.endsWith('.jsonl'))
  const kept = new Map(list().map((file) => [file, readFileSync(file)]))
  return () => {
    const now = new Set(list())
    if (now.size === kept.size && [...now].every((file) => kept.has(file))) return false
    for (const file of now) if (!kept.has(file)) rmSync(file)
    for (const [file, bytes] of kept) {
      if (now.has(file) && readFileSync(file).equals(bytes)) continue
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, bytes)
    }
    return true
  }
}
