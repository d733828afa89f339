import { Store } from '../store.ts'

export interface Login {
  readonly token: string
  readonly user: string
  readonly admin: boolean
}

const KEY = 'siltlake.login'

/** `expired` when the server ended it. It is kept for this browser tab only. */
export const login = new Store<Login | 'none' | 'expired'>(storedLogin())

function storedLogin(): Login | 'none' {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? '{}') as Login & { version?: number }
    return stored.version === 1 ? stored : 'none'
  } catch {
    return 'none'
  }
}

export function beginLogin({ token, user, admin }: Login): void {
  sessionStorage.setItem(KEY, JSON.stringify({ version: 1, token, user, admin }))
  login.set({ token, user, admin })
}

export function endLogin(reason: 'none' | 'expired'): void {
  // One who signs out leaves nothing behind; one whose token ran out gets the editor's text back.
  if (reason === 'none') sessionStorage.clear()
  else sessionStorage.removeItem(KEY)
  login.set(reason)
}
