// Keeps count of the edits that are on their way to the app, so that Copy and Download can wait for them.
const LONGEST_WAIT_MS = 5000;

export const drawings = new EventTarget();
export const editors = new Map();

let lastSent = 0;
let lastReceived = 0;
let lastDrawn = 0;

// Edits are numbered by the clock, so the numbers go on rising after a reload.
export const nextNumber = () => (lastSent = Math.max(Date.now(), lastSent + 1));
export const isReceived = (number) => number <= lastReceived;
export const noteReceived = (number) => (lastReceived = Math.max(lastReceived, number));

// The whole page now shows the edits up to this one.
export const noteDrawn = (number) => {
  lastDrawn = noteReceived(number);
  drawings.dispatchEvent(new Event("drawn"));
};

export const isAllDrawn = () =>
  [...editors.values()].every((editor) => !editor.root.isConnected || (!editor.isDirty && editor.sent <= lastDrawn));

// Sends what has been typed, and resolves once the page shows it.
export const allDrawn = async () => {
  for (const editor of editors.values()) editor.report();
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  while (!isAllDrawn()) {
    await new Promise((resolve, reject) => {
      drawings.addEventListener("drawn", resolve, { once: true, signal });
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  }
};
