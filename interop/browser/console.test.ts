// The console, as the built `silt serve` shows it, in Chromium.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Route } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { PASSWORD, sees, seesRows, signIn, startConsole, tabTo } from './console-server.ts'

let silt: Awaited<ReturnType<typeof startConsole>>

beforeAll(async () => {
  silt = await startConsole('spark.databricks.delta.properties.defaults.checkpointInterval 20\n')
  await silt.sql(`
    CREATE SCHEMA shop;
    CREATE TABLE shop.orders (id BIGINT COMMENT 'The key', x INT, y INT, state STRING)
    TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.checkpointInterval = 50);
    SET spark.sql.files.maxRecordsPerFile = 256;
    INSERT INTO shop.orders SELECT id, id * 37 % 64, (id * 11 + id div 64) % 64, 'new' FROM range(4096);
    UPDATE shop.orders SET state = 'paid' WHERE id IN (7, 8);
    SET spark.sql.files.maxRecordsPerFile = 1024;
    OPTIMIZE shop.orders ZORDER BY (x, y);
    CREATE TABLE shop.empty (id INT);
    CREATE VIEW shop.paid AS SELECT id FROM shop.orders WHERE state = 'paid' ORDER BY id;
    CREATE USER ann PASSWORD '${PASSWORD}'`)
})
afterAll(() => silt?.close())

test('the keyboard alone signs in, finds a table, sorts it and scrolls to its end', async () => {
  const page = await silt.openTab('')
  const { keyboard } = page
  await page.locator('[name=user]:focus').waitFor()
  await keyboard.type('admin')
  await keyboard.press('Tab')
  await keyboard.type(`${PASSWORD}\n`)
  await tabTo(page.getByLabel('Find a table'))
  await keyboard.type('ord')
  const links = page.getByRole('navigation', { name: 'Tables' }).getByRole('link')
  await expect.poll(() => links.allInnerTexts()).toEqual(['orders'])
  await tabTo(links)
  await keyboard.press('Enter')
  await sees(page, 'The first 400 rows; scroll for more')

  await tabTo(page.getByRole('grid'))
  for (const key of ['ArrowUp', 'Enter']) await keyboard.press(key)
  await seesRows(page, [['0'], ['1']])
  await keyboard.press('Enter')
  await seesRows(page, [['4095'], ['4094']])
  for (const footer of ['The first 2,000 rows', '4,096 rows']) {
    await keyboard.press('Control+End')
    await sees(page.locator('.grid-foot'), footer)
  }
  for (const key of ['Control+End', 'Home', 'ArrowUp']) await keyboard.press(key)
  await expect.poll(() => page.getByRole('region', { name: 'Selected value' }).locator('pre').textContent()).toBe('1')
  expect(await page.getByRole('row').count()).toBeLessThan(60)

  await tabTo(page.getByLabel('Value', { exact: true }))
  await keyboard.type('7\n')
  await seesRows(page, [['7', '3', '13', 'paid']])
  await tabTo(page.getByRole('link', { name: 'Schema' }))
  await keyboard.press('Enter')
  await sees(page.getByRole('row', { name: /^id/ }), 'The key')
})

test('properties, the timeline, time travel, the change feed and views', async () => {
  const page = await silt.signedIn('tables/shop/orders/properties')
  await sees(
    page.getByRole('row', { name: 'delta.checkpointInterval' }),
    '50tableover 20 from global default (spark-defaults.conf:1)',
  )

  await page.getByRole('link', { name: 'History' }).click()
  await expect
    .poll(() => page.locator('.timeline h2').allTextContents())
    .toEqual(['OPTIMIZE', 'UPDATE', 'WRITE', 'CREATE TABLE'])
  await sees(page, '2 rows updated')
  await page.getByRole('link', { name: 'Data at version 1' }).click()
  await sees(page, 'You are looking at version 1; the newest is 3')
  await page.getByLabel('Value', { exact: true }).fill('7')
  await page.getByRole('button', { name: 'Filter' }).click()
  await seesRows(page, [['7', '3', '13', 'new']])
  await page.getByRole('link', { name: 'Back to the newest' }).click()
  await seesRows(page, [['7', '3', '13', 'paid']])
  const [[time]] = await silt.sql('SELECT timestamp FROM (DESCRIBE HISTORY shop.orders) WHERE version = 0')
  await page.getByLabel('As of').fill(String(time))
  await page.keyboard.press('Enter')
  await sees(page, 'You are looking at version 0')
  await sees(page, 'No row matches')

  await silt.go(page, 'tables/shop/orders/changes')
  await seesRows(
    page,
    ['7', '8'].flatMap((id) => [
      ['2', 'update_preimage', id],
      ['2', 'update_postimage', id],
    ]),
  )
  await page.getByLabel('From version').fill('0')
  await page.getByLabel('Kind of change').selectOption('insert')
  await page.getByRole('button', { name: 'Show' }).click()
  await seesRows(page, [['1', 'insert', '0']])

  await silt.go(page, 'tables/shop/paid')
  await seesRows(page, [['7'], ['8']])
  await page.getByRole('link', { name: 'Schema' }).click()
  await sees(page, "WHERE state = 'paid'")
})

test('the charts show what Z-order did, in light and in dark', async () => {
  const page = await silt.signedIn('tables/shop/orders/files')
  const [before, after] = [2, 3].map((version) => page.getByRole('region', { name: `Version ${version}` }))
  await sees(before, 'Ranges of x one value reads 100% of the files')
  await sees(after, 'Ranges of x one value reads 50% of the files')
  await sees(after, '4 files')
  const widths = (panel: typeof before) =>
    panel
      .locator('.ranges rect')
      .evaluateAll((bars) => bars.map((bar) => Math.round(parseFloat(bar.getAttribute('width') ?? '') / 10)))
  expect(new Set(await widths(before))).toEqual(new Set([10]))
  expect(await widths(after)).toEqual([5, 5, 5, 5])
  await page.getByLabel('Compare with').selectOption('')
  await before.waitFor({ state: 'detached' })

  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128)
  expect(await isDark()).toBe(false)
  await page.emulateMedia({ colorScheme: 'dark' })
  expect(await isDark()).toBe(true)
  await page.getByLabel('Theme').selectOption('light')
  await page.reload()
  await after.waitFor()
  expect(await isDark()).toBe(false)
})

test("doctor's findings lead to the editor, and a damaged table still gets its report", async () => {
  const location = join(silt.workspace, 'crumbs')
  await silt.sql(
    `SET spark.sql.files.maxRecordsPerFile = 1; CREATE TABLE crumbs LOCATION '${location}' AS SELECT * FROM range(12)`,
  )
  const page = await silt.signedIn('tables/default/crumbs/health')
  await sees(page, '12 files are under')
  await page.getByRole('link', { name: 'Mend in the editor' }).click()
  await sees(page.getByRole('textbox', { name: 'SQL' }), 'OPTIMIZE `default`.`crumbs`')
  expect(await silt.sql('DESCRIBE HISTORY crumbs')).toHaveLength(1)
  await page.getByRole('button', { name: 'Run' }).click()
  await sees(page, 'version 1')
  await page.goBack()
  await sees(page, 'Nothing to mend')

  for (const name of readdirSync(location)) if (name.endsWith('.parquet')) rmSync(join(location, name))
  await page.getByRole('button', { name: 'Refresh' }).click()
  await sees(page, 'MISSING_DATA_FILES')
  await page.getByRole('link', { name: 'Data' }).click()
  await sees(page.getByRole('alert'), 'FILE_NOT_FOUND')
})

test('the editor completes, runs, points at a fault and cancels', async () => {
  const page = await silt.signedIn('sql')
  const { keyboard } = page
  const editor = page.getByRole('textbox', { name: 'SQL' })
  async function run(text: string) {
    await editor.press('Control+a')
    await keyboard.insertText(text)
    await keyboard.press('Control+Enter')
  }
  await editor.pressSequentially('SELECT count(*) FROM shop.or')
  await keyboard.press('Control+Space')
  await page.getByRole('option', { name: 'shop.orders' }).click()
  await keyboard.press('Control+Enter')
  await seesRows(page, [['4096']])

  await run(
    'CREATE TABLE made AS SELECT 9007199254740993 AS id, 1.10 AS price, NULL::string AS note;\nSELECT * FROM made',
  )
  await seesRows(page, [['9007199254740993', '1.10', 'null']])
  await page.getByRole('link', { name: 'made' }).waitFor()

  await run(`SELECT ${Array.from({ length: 100 }, (_, at) => `${at} AS c${at}`).join()}`)
  await seesRows(page, [['0', '1']])
  await page.getByRole('grid').press('Control+End')
  await sees(page.getByRole('gridcell', { selected: true }), '99')
  expect(await page.getByRole('gridcell').count()).toBeLessThan(50)

  await run("SELECT 1;\nSELECT '😀' a FORM made")
  await sees(page.getByRole('alert'), 'line 2')
  expect(await page.locator('.fault').textContent()).toBe('FORM')
  await keyboard.press('Control+Home')
  await keyboard.press('Shift+End')
  await keyboard.press('Control+Enter')
  await seesRows(page, [['1']])

  await run('SELECT sum(a.id * b.id % 7) FROM range(1000000) a, range(1000000) b')
  await sees(page, 'Running…')
  await tabTo(page.getByRole('button', { name: 'Cancel' }))
  await keyboard.press('Enter')
  await sees(page, 'Cancelled')
  await page.reload()
  await sees(editor, 'range(1000000)')
})

test('loading, empty and error states', async () => {
  const page = await silt.openTab('')
  await signIn(page, 'ann', 'not the password')
  await sees(page.getByRole('alert'), 'UNAUTHENTICATED')
  await signIn(page, 'ann')
  await sees(page, 'No tables yet')
  await silt.go(page, 'tables/shop/empty')
  await sees(page.getByRole('alert'), 'PERMISSION_DENIED')
  await silt.sql('GRANT USAGE, SELECT ON SCHEMA shop TO ann')
  await page.getByRole('button', { name: 'Try again' }).click()
  await sees(page, 'No rows')
  for (const [place, text] of [
    ['tables/shop/empty/files', 'This version has no data files'],
    ['tables/shop/empty/changes', 'The change feed does not cover version 0'],
    ['tables/shop/empty/data?version=9', 'VERSION_NOT_FOUND'],
    ['tables/shop/none', 'TABLE_NOT_FOUND'],
    ['tables/shop/paid/files', 'A view has no such page'],
    ['tables/shop/orders/data?where=id&value=1)%20OR%20(1=1', 'is not a valid'],
    ['nowhere/%', 'There is no such page'],
  ]) {
    await silt.go(page, place)
    await sees(page, text)
  }

  const held: Route[] = []
  await page.route('**/statements', (route) => void held.push(route), { times: 1 })
  await silt.go(page, 'tables/shop/paid')
  await sees(page, 'Loading rows…')
  await expect.poll(() => held.length).toBe(1)
  await held[0].abort()
  await sees(page.getByRole('alert'), 'The server did not answer')

  await silt.sql("ALTER USER ann PASSWORD 'another long password'")
  await page.getByRole('button', { name: 'Try again' }).click()
  await sees(page, 'Your login has ended')
  await signIn(page, 'ann', 'another long password')
  await seesRows(page, [['7'], ['8']])
  await page.getByRole('button', { name: 'Sign out' }).click()
  await sees(page, 'Sign in to Siltlake')
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0)
})

test('markup in a cell, a column name, a comment, a property or an error stays text', async () => {
  const markup = (what: string) => `"><img src=x onerror=alert(1) class=planted>${what}`
  const column = `${markup('column')}'\``
  const quoted = `\`${column.replaceAll('`', '``')}\``
  await silt.sql(`
    CREATE SCHEMA marked COMMENT '${markup('schema')}';
    CREATE TABLE marked.t (${quoted} STRING COMMENT '${markup('remark')}') COMMENT '${markup('table')}'
    TBLPROPERTIES (delta.enableChangeDataFeed = true, '${markup('key')}' = '${markup('value')}');
    SET spark.databricks.delta.commitInfo.userMetadata = '${markup('commit')}';
    INSERT INTO marked.t VALUES ('<script class=planted>'), ('${markup('cell')}')`)
  const page = await silt.signedIn('')
  for (const [place, ...texts] of [
    ['', markup('schema')],
    ['tables/marked/t/data', markup('table'), column, markup('cell'), '<script class=planted>'],
    ['tables/marked/t/schema', column, markup('remark')],
    ['tables/marked/t/properties', markup('key'), markup('value')],
    ['tables/marked/t/history', markup('commit')],
    ['tables/marked/t/changes', column, markup('cell')],
    ['tables/marked/t/files', `Ranges of ${quoted}`, '<script class=planted>'],
    [
      `tables/marked/t/data?${new URLSearchParams({ where: quoted, value: markup('cell'), sort: column }).toString()}`,
      '1 row',
    ],
    [`tables/marked/${encodeURIComponent(markup('name'))}`, markup('name'), 'Try again'],
  ]) {
    await silt.go(page, place)
    for (const text of texts) await sees(page, text)
    expect(await page.locator('.planted, main img, main script').count(), place).toBe(0)
  }
  // Were markup ever to get in, the policy would still keep it from running.
  const policy = await page.evaluate(async () => (await fetch('.')).headers.get('content-security-policy'))
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/)
})
