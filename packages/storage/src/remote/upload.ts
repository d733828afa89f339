import { concatBytes, DeltaError, throwIfAborted } from '@siltlake/core/internal'
import type { Driver, Part, Upload, Written } from './driver.ts'
import type { Call, Requests } from './requests.ts'

/** One size for all parts but the last, as Cloudflare R2 demands, and a multiple of the 256 KiB that GCS does. */
const PART_BYTES = 8 * 2 ** 20
const MOST_PARTS = 10_000
/** Over all the uploads of a store, which bounds their memory however many files are being written. */
const PARTS_IN_FLIGHT = 8

type Data = Uint8Array | AsyncIterable<Uint8Array>
type Target = Call & { readonly writeId: string }

/** Sends a small object in one request, and a large one in parts as its bytes come. */
export class Uploader {
  readonly #requests: Requests
  readonly #inFlight = new Set<Promise<void>>()

  constructor(requests: Requests) {
    this.#requests = requests
  }

  async put(driver: Driver, target: Target, data: Data): Promise<Written & { size: number }> {
    const { path, writeId, signal } = target
    const own = new Set<Promise<void>>()
    const failures: unknown[] = []
    let upload: Upload | undefined
    let size = 0
    try {
      for await (const part of partsOf(data)) {
        throwIfAborted(signal)
        size += part.bytes.length
        if (part.index === 0 && part.last) {
          const written = await this.#requests.send({ ...target, bytes: size }, (attempt) =>
            driver.put(path, part.bytes, { writeId, ifAbsent: false }, attempt),
          )
          return { ...written, size }
        }
        if (part.index === MOST_PARTS) throw tooLarge(path)
        upload ??= await this.#requests.send(target, (attempt) => driver.beginUpload(path, writeId, attempt))
        while (own.size >= upload.lanes || this.#inFlight.size >= PARTS_IN_FLIGHT)
          await Promise.race(own.size >= upload.lanes ? own : this.#inFlight)
        if (failures.length > 0) break
        this.#start(upload, target, part, own, failures)
      }
      await Promise.all(own)
      if (failures.length > 0) throw failures[0]
      return { ...(await this.#complete(driver, upload as Upload, { ...target, bytes: size })), size }
    } catch (error) {
      await Promise.all(own)
      // Parts that stay behind are billed, so this goes ahead even when the caller has cancelled.
      const abort = upload?.abort.bind(upload)
      if (abort) await this.#requests.send({ verb: 'write', path, retries: 1 }, abort).catch(() => {})
      throw error
    }
  }

  #start(upload: Upload, target: Target, part: Part, own: Set<Promise<void>>, failures: unknown[]): void {
    const sending: Promise<void> = this.#requests
      .send({ ...target, bytes: part.bytes.length }, (attempt) => upload.send(part, attempt))
      .catch((error: unknown) => void failures.push(error))
      .finally(() => [own, this.#inFlight].forEach((set) => set.delete(sending)))
    own.add(sending)
    this.#inFlight.add(sending)
  }

  async #complete(driver: Driver, upload: Upload, target: Target): Promise<Written> {
    try {
      return await this.#requests.send(target, (attempt) => upload.complete(attempt))
    } catch (error) {
      // If the reply to one try was lost, the next finds no such upload.
      const { path, signal, writeId } = target
      const found = await this.#requests
        .send({ verb: 'read', path, signal, retries: 1 }, (attempt) => driver.head(path, attempt))
        .catch(() => undefined)
      if (found?.writeId === writeId) return found
      throw error
    }
  }
}

/** Cuts data into parts, of which there is always one. A producer may refill its buffer, so what is held is a copy. */
async function* partsOf(data: Data): AsyncGenerator<Part> {
  const isWhole = data instanceof Uint8Array
  let pieces: Uint8Array[] = []
  let [index, held] = [0, 0]
  const take = (last: boolean): Part => {
    const bytes = pieces.length === 1 ? pieces[0] : concatBytes(pieces)
    pieces = []
    held = 0
    return { index, offset: index++ * PART_BYTES, bytes, last }
  }
  for await (const chunk of isWhole ? [data] : data) {
    for (let at = 0; at < chunk.length;) {
      if (held === PART_BYTES) yield take(false)
      const piece = chunk.subarray(at, at + PART_BYTES - held)
      pieces.push(isWhole ? piece : new Uint8Array(piece))
      at += piece.length
      held += piece.length
    }
  }
  yield take(true)
}

function tooLarge(path: string): DeltaError {
  const most = Math.floor((MOST_PARTS * PART_BYTES) / 2 ** 30)
  return new DeltaError('LIMIT_EXCEEDED', `Cannot write ${path}: the most that one file can hold is ${most} GiB`, {
    path,
  })
}
