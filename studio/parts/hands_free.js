// Listens whenever it is the learner's turn, and sends what they said once they stop.
const RATE = 16000, BLOCK = 2048, LEAD_IN = 4, ENOUGH_SPEECH = 0.3, END_PAUSE = 1.5, LONGEST = 110

const wavOf = blocks => {
  const size = blocks.length * BLOCK * 2, view = new DataView(new ArrayBuffer(44 + size))
  const write = (at, text) => [...text].forEach((letter, place) => view.setUint8(at + place, letter.charCodeAt(0)))
  write(0, "RIFF"); write(8, "WAVEfmt "); write(36, "data")
  const header = {4: 36 + size, 16: 16, 20: 0x10001, 24: RATE, 28: 2 * RATE, 32: 0x100002, 40: size}
  Object.entries(header).forEach(([at, value]) => view.setUint32(+at, value, true))
  blocks.forEach((block, row) => block.forEach((sample, place) =>
    view.setInt16(44 + 2 * (row * BLOCK + place), Math.max(-1, Math.min(1, sample)) * 32767, true)))
  return new Promise(done => {
    const reader = new FileReader()
    reader.onload = () => done(reader.result.split(",")[1])
    reader.readAsDataURL(new Blob([view]))
  })
}

const open = () => {
  const self = {blocks: [], spoken: 0, paused: 0, noise: 0.002, rest: 0}
  const context = new AudioContext({sampleRate: RATE}), seconds = BLOCK / RATE
  const show = state => { if (self.status.textContent !== self.labels[state]) self.status.textContent = self.labels[state] }
  const hear = block => {
    if (!self.status.isConnected && (self.gone = (self.gone ?? 0) + seconds) > 1.5) return self.close()
    const player = window.rehearsePlayer
    // Or it would record the reply. The rest bridges the gap between two of the reply's sentences.
    if (!self.ready || self.sent === self.turn || player?.busy || player?.state === "playing") self.rest = 0.5
    if ((self.rest -= seconds) > 0) {
      Object.assign(self, {blocks: [], spoken: 0, paused: 0})
      return show("waiting")
    }
    const loudness = Math.sqrt(block.reduce((sum, sample) => sum + sample * sample, 0) / BLOCK)
    const isSpeech = loudness > Math.max(3 * self.noise, 0.01)
    self.noise += (loudness - self.noise) * (loudness < self.noise ? 0.2 : 0.003)
    self.blocks.push(block)
    self.paused = isSpeech ? 0 : self.paused + seconds
    self.spoken += isSpeech ? seconds : 0
    if (self.paused > END_PAUSE && self.spoken < ENOUGH_SPEECH) self.spoken = 0  // A cough, or a door.
    if (!self.spoken) self.blocks = self.blocks.slice(-LEAD_IN)
    show(self.spoken ? "hearing" : "listening")
    if (self.spoken && (self.paused > END_PAUSE || self.blocks.length * seconds > LONGEST)) {
      self.sent = self.turn
      wavOf(self.blocks).then(wav => self.send("wav", wav))
    }
  }
  self.close = () => {
    self.stream?.getTracks().forEach(track => track.stop())
    context.close()
    window.rehearseEar = null
  }
  navigator.mediaDevices.getUserMedia({audio: {echoCancellation: true}}).then(stream => {
    const processor = context.createScriptProcessor(BLOCK, 1, 1)
    processor.onaudioprocess = event => hear(event.inputBuffer.getChannelData(0).slice())
    context.createMediaStreamSource(self.stream = stream).connect(processor)
    processor.connect(context.destination)
    context.resume()
  }).catch(() => { show("refused"); self.close() })
  return self
}

// It lives on the window, since Streamlit may mount a component again at any rerun.
export default ({data, parentElement, setTriggerValue}) => {
  Object.assign(window.rehearseEar ??= open(), data, {status: parentElement.querySelector("p"), send: setTriggerValue, gone: 0})
}
