// The socket to grasp_cert. The page never looks live unless frames are arriving.

const SILENCE = 2500; // ms without a frame, after which the link counts as lost
const PROBE_PERIOD = 1000; // ms

/** Opens the socket, and returns a function that sends a request on it. */
export function connect({ onFrame, onSilence, onClose }) {
  const socket = new WebSocket(`ws://${location.host}/page`);
  let watchdog;
  socket.onmessage = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(onSilence, SILENCE);
    onFrame(JSON.parse(event.data));
  };
  socket.onclose = () => {
    clearTimeout(watchdog);
    onClose();
    setTimeout(reloadOnceServed, PROBE_PERIOD);
  };
  return (request) => socket.send(JSON.stringify(request));
}

// Chromium delays each new socket after many have failed, so the page waits with plain requests.
// It then loads afresh, because the scene may be another one.
function reloadOnceServed() {
  fetch("link.js").then(
    () => location.reload(),
    () => setTimeout(reloadOnceServed, PROBE_PERIOD),
  );
}
