// The built `silt serve` on a workspace of its own, and browser tabs on it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Locator, Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { launchChromium } from './chromium.ts'

export const PASSWORD = 'a long enough password'
const SILT = join(import.meta.dirname, '../../apps/cli/dist/main.js')

export async function startConsole(defaults: string) {
  const workspace = mkdtempSync(join(tmpdir(), 'siltlake-test-'))
  writeFileSync(join(workspace, 'spark-defaults.conf'), defaults)
  const flags = ['--workspace', workspace, '--port', '0', '--pg-port', '0', '--format', 'jsonl']
  const env = { ...process.env, SILT_ADMIN_PASSWORD: PASSWORD }
  const server = spawn(process.execPath, [SILT, 'serve', ...flags], { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(server, 'exit')
  const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next()
  if (!line) throw new Error('silt serve did not start')
  const { url } = JSON.parse(line) as { url: string }
  const browser = await launchChromium().catch((error: unknown) => (server.kill(), Promise.reject(error)))

  async function post(route: string, body: object, token = '') {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` }
    const response = await fetch(`${url}/api/v1/${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
    return (await response.json()) as { token: string; rows: unknown[][]; error?: object }
  }
  const { token } = await post('login', { user: 'admin', password: PASSWORD })

  /** The test fails if the page throws, opens a dialog, breaks its policy or asks another origin for anything. */
  async function openTab(place: string): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
    const faults: string[] = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('dialog', (dialog) => (faults.push(dialog.message()), dialog.dismiss()))
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()))
    page.on('request', (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      expect(faults).toEqual([])
    })
    await page.goto(`${url}/#/${place}`)
    return page
  }

  return {
    workspace,
    openTab,
    go: (page: Page, place: string) => page.goto(`${url}/#/${place}`),
    async signedIn(place: string, user = 'admin'): Promise<Page> {
      const page = await openTab(place)
      await signIn(page, user)
      await page.getByRole('button', { name: 'Sign out' }).waitFor()
      return page
    },
    async sql(text: string): Promise<unknown[][]> {
      const { rows, error } = await post('statements', { sql: text }, token)
      expect(error).toBeUndefined()
      return rows
    },
    async close(): Promise<void> {
      await browser.close()
      server.kill()
      await exited
      rmSync(workspace, { recursive: true, force: true })
    },
  }
}

export async function signIn(page: Page, user: string, password = PASSWORD): Promise<void> {
  await page.getByLabel('User').fill(user)
  await page.getByLabel('Password').fill(password)
  await page.keyboard.press('Enter')
}

/** Waits until the element holds the text. */
export function sees(place: Locator | Page, text: string): Promise<void> {
  const element = 'goto' in place ? place.locator('main') : place
  return expect.poll(async () => (await element.allTextContents()).join('\n')).toContain(text)
}

/** Waits until the grid starts with these rows, of which only the first cells need be given. */
export function seesRows(page: Page, rows: readonly (readonly string[])[]): Promise<void> {
  const read = () =>
    page
      .locator('[role=rowgroup] [role=row]')
      .evaluateAll((all) =>
        all.map((row) => [...row.querySelectorAll('[role=gridcell]')].map((cell) => cell.textContent)),
      )
  return expect
    .poll(async () => (await read()).slice(0, rows.length).map((row) => row.slice(0, rows[0].length)))
    .toEqual(rows)
}

/** Presses Tab until the element has the focus. */
export async function tabTo(target: Locator): Promise<void> {
  await target.waitFor()
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element.matches(':focus-visible'))) return
    await target.page().keyboard.press('Tab')
  }
  throw new Error(`Tab never reaches ${String(target)}`)
}
