// Runs before the page's own scripts, and lets a test watch, delay and forge what crosses the socket.
(() => {
  const wire = (window.testWire = { delay: 0, lose: "", sent: [], received: [], socket: null, lastFrameAt: 0 });
  const later = (action) => (wire.delay ? setTimeout(action, wire.delay) : action());
  const note = (frames, frame) => {
    frames.push(String(frame));
    wire.lastFrameAt = performance.now();
  };

  window.WebSocket = class extends WebSocket {
    constructor(...options) {
      super(...options);
      wire.socket = this;
    }

    send(frame) {
      note(wire.sent, frame);
      later(() => this.readyState === this.OPEN && super.send(frame));
    }

    set onmessage(listener) {
      super.onmessage = (message) =>
        later(() => {
          if (wire.lose && String(message.data).includes(wire.lose)) return void (wire.lose = "");
          note(wire.received, message.data);
          listener(message);
        });
    }
  };
})();
