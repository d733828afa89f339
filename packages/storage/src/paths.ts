import { DeltaError, quote } from '@siltlake/core/internal'

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** Drops empty and `.` steps and resolves `..`, which may not leave the store. */
export function normalizePath(path: string): string {
  if (!/(^|\/)\.{0,2}(\/|$)/.test(path)) return path
  const steps: string[] = []
  for (const step of path.split('/')) {
    if (step === '' || step === '.') continue
    if (step !== '..') steps.push(step)
    else if (steps.pop() === undefined) {
      throw new DeltaError('INVALID_ARGUMENT', `The path ${quote(path)} leaves its store`, { path })
    }
  }
  return steps.join('/')
}

/** Undoes URI encoding once. A `%` that starts no valid escape stays, as some writers never encoded it. */
export function decodePath(uri: string): string {
  if (!uri.includes('%')) return uri
  try {
    return decodeURIComponent(uri)
  } catch {
    return uri
  }
}

export function fileNotFound(path: string, cause?: unknown): DeltaError {
  return new DeltaError('FILE_NOT_FOUND', `There is no file ${path}`, { path, cause })
}

export function replacedWhileRead(url: string): DeltaError {
  return new DeltaError('STORAGE_FAILED', `${url} was replaced while it was being read`, { path: url, retryable: true })
}

/** A URL without its query, user and password. A secret key may hold slashes, so only digits pass for a port. */
export function withoutSecrets(url: string): string {
  return url
    .replace(/\/\/[^/:@]*:(?!\d+\/)[^@]*@|\/\/[^/]*:[^/]*@/, '//')
    .replace(/^(https?:\/\/)[^/]*@/i, '$1')
    .replace(/\?.*/s, '')
}
