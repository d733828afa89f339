import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { type ApiError, post, toApiError } from '../api/client.ts'
import { beginLogin, type Login } from '../api/login.ts'
import { Form } from '../widgets/controls.tsx'
import { Failure } from '../widgets/states.tsx'

export function SignIn({ hasExpired }: { hasExpired: boolean }): VNode {
  const [state, setState] = useState<{ isBusy?: boolean; error?: ApiError }>({})
  const user = useRef<HTMLInputElement>(null)
  useEffect(() => {
    document.title = 'Sign in · Siltlake'
    if (document.activeElement === document.body) user.current?.focus()
  }, [])
  function submit(credentials: object): void {
    if (state.isBusy) return
    setState({ isBusy: true })
    post<Login>('login', credentials).then(beginLogin, (error: unknown) => setState({ error: toApiError(error) }))
  }
  return (
    <main class="sign-in">
      <Form class="card" label="Sign in" onSubmit={submit}>
        <img src="logo.svg" alt="" width={40} height={40} />
        <h1>Sign in to Siltlake</h1>
        {hasExpired && <p role="status">Your login has ended. Sign in to go on where you were.</p>}
        <label>
          User <input ref={user} name="user" autocomplete="username" autocapitalize="off" required />
        </label>
        <label>
          Password <input name="password" type="password" autocomplete="current-password" required />
        </label>
        {state.error && <Failure error={state.error} />}
        <button class="primary" aria-disabled={state.isBusy}>
          {state.isBusy ? 'Signing in…' : 'Sign in'}
        </button>
        <p class="muted">
          The first start of <code>silt serve</code> printed the password of <code>admin</code>.
        </p>
      </Form>
    </main>
  )
}
