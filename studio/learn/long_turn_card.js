// Counts down the time to prepare, then the talk's from the first key or the recorder's button. It cuts nobody off.
export default ({data, parentElement}) => {
  const [label, clock] = parentElement.querySelectorAll("span"), key = `talk/${data.attempt}`
  const began = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? {prepare: Date.now()}
  const keep = () => sessionStorage.setItem(key, JSON.stringify(began))
  const show = () => {
    const phase = began.speak ? "speak" : "prepare"
    const left = Math.max(Math.ceil(data[phase] - (Date.now() - began[phase]) / 1000), 0)
    const text = data.labels[phase][left ? 0 : 1]
    if (label.textContent !== text) label.textContent = text
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`
  }
  const begin = event => {
    const button = event.type === "click" && event.target.closest?.(".st-key-talk_recorder button")
    const records = button?.getAttribute("aria-label") === "Record"
    const writes = event.type === "input" && event.target.closest?.(".st-key-talk_form") && !began.speak
    if (records || writes) began.speak = Date.now()
    keep()
  }
  const ticking = setInterval(show, 250), events = ["click", "input"]
  events.forEach(name => document.addEventListener(name, begin, true))
  keep()
  show()
  return () => {
    clearInterval(ticking)
    events.forEach(name => document.removeEventListener(name, begin, true))
  }
}
