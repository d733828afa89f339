// A page's script, as an application would write it. The tests call what it puts on `window`.
import * as arrow from 'apache-arrow'
import * as siltlake from 'siltlake'

const violations = []
document.addEventListener('securitypolicyviolation', ({ blockedURI }) => violations.push(blockedURI))

const folders = {}
document.querySelector('input').addEventListener('change', ({ target }) => (folders.files = target.files))
document.addEventListener('dragover', (event) => event.preventDefault())
document.addEventListener('drop', (event) => {
  event.preventDefault()
  const [item] = event.dataTransfer.items
  folders.entry = item.webkitGetAsEntry()
  folders.handle = item.getAsFileSystemHandle()
})

/** Arrow's builders make code from text. A timer keeps the call clear of the test driver, which is exempt from the policy. */
function useBuilder() {
  return new Promise((resolve) => setTimeout(resolve)).then(
    () => arrow.vectorFromArray([1, null], new arrow.Int32()).length,
  )
}

window.app = { arrow, siltlake, folders, violations, useBuilder }
